// The stage at one frame, in the world's metres, ready for the map.

import { leavesOf } from "#page/chart.js";
import { Form } from "#page/format.js";
import { readPoint } from "#page/presence.js";

/** @import { Reader } from "#page/bytes.js" */
/** @import { Point } from "#page/presence.js" */
/** @import { Session } from "#page/session.js" */
/** @import { Target } from "#page/trace.js" */

/**
 * @typedef {{ form: number, name: string, from: Point, to: Point, radius: number }} Figure
 * @typedef {{ parent: number, at: Point }} Joint in the target's own space
 * @typedef {object} Actor
 * @property {Target} target
 * @property {number} state the id of its first innermost one, or 0
 * @property {Point} at
 * @property {number} yaw
 * @property {{ offset: Point, size: Point, radius: number }} [shape]
 * @property {Figure[]} figures
 * @property {Joint[]} joints only for the chosen target
 * @property {number[]} touches handles
 */

/**
 * From a target's own space to the world's.
 * @param {{ at: Point, yaw: number }} actor
 * @param {Point} point
 * @returns {Point}
 */
export function inWorld({ at, yaw }, [x, y, z]) {
  const [sine, cosine] = [Math.sin(yaw), Math.cos(yaw)];
  return [at[0] + x * cosine + z * sine, at[1] + y, at[2] + z * cosine - x * sine];
}

/** @param {Reader} body */
function readJoints(body) {
  /** @type {Joint[]} */
  const joints = [];
  const metres = () => body.int() / 1000;
  while (body.at < body.size)
    joints.push({ parent: body.int(), at: [metres(), metres(), metres()] });
  return joints;
}

/**
 * @param {Session} session
 * @returns {Actor[]}
 */
export function actorsOf({ trace, census, frame, history }) {
  return trace.targets.flatMap((target) => {
    const states = census.statesOf(target);
    if (!states.length) return [];
    const [leaf] = leavesOf(states).sort((a, b) => a.slot - b.slot);
    const touching = [...(target.presence?.touching ?? [])].filter(([, spans]) => spans.at(frame));
    /** @type {Actor} */
    const actor = {
      target,
      state: leaf?.id ?? 0,
      at: [0, 0, 0],
      yaw: 0,
      figures: [],
      joints: [],
      touches: touching.map(([handle]) => handle),
    };
    for (const { form, name, body } of target.presence?.factsAt(frame) ?? []) {
      if (form === Form.POSE) {
        if (target === history?.target) actor.joints = readJoints(body);
      } else if (form === Form.PLACE) {
        Object.assign(actor, { at: readPoint(body), yaw: body.float() });
      } else {
        const [from, to, radius] = [readPoint(body), readPoint(body), body.float()];
        if (form === Form.SHAPE) actor.shape = { offset: from, size: to, radius };
        else actor.figures.push({ form, name, from, to, radius });
      }
    }
    return actor;
  });
}
