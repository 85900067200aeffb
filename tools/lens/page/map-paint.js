// Paints the stage, and the chosen target's skeleton.

import { hueOf } from "#page/dom.js";
import { Form } from "#page/format.js";
import { readTheme } from "#page/paint.js";
import { inWorld } from "#page/scene.js";
import { leftToRight } from "#page/words.js";

/** @import { Point } from "#page/presence.js" */
/** @import { Actor, Figure } from "#page/scene.js" */

/**
 * @typedef {object} Camera
 * @property {(point: Point) => [number, number]} project to pixels
 * @property {number} scale pixels in a metre
 */

const MOST_NAMED = 40;
const DOT_RADIUS = 4.5;
const HEADING_PIXELS = 14;
const LEAST_GRID_PIXELS = 36;
/** The skeleton is seen from this far round from its front, in radians. */
const PORTRAIT_TURN = 0.9;

export class MapBrush {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
    this.theme = readTheme(context);
    context.lineCap = "round";
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {string} color
   */
  line(from, to, color, width = 1, dashes = /** @type {number[]} */ ([])) {
    const { context, camera } = this;
    context.beginPath();
    context.moveTo(...camera.project(from));
    context.lineTo(...camera.project(to));
    Object.assign(context, { strokeStyle: color, lineWidth: width });
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /**
   * Outlines the path, and fills it this strongly.
   * @param {string} color
   * @param {number} strength
   */
  #finish(color, strength) {
    const { context } = this;
    Object.assign(context, { fillStyle: color, strokeStyle: color, lineWidth: 1 });
    context.stroke();
    context.globalAlpha = strength;
    context.fill();
    context.globalAlpha = 1;
  }

  /**
   * @param {{ from: Point, to: Point, radius: number }} capsule
   * @param {string} color
   * @param {number} strength
   */
  capsule({ from, to, radius }, color, strength) {
    const { context, camera } = this;
    const [[x1, y1], [x2, y2]] = [camera.project(from), camera.project(to)];
    const across = Math.atan2(y2 - y1, x2 - x1) + Math.PI / 2;
    const pixels = Math.max(1.5, radius * camera.scale);
    context.beginPath();
    context.arc(x1, y1, pixels, across, across + Math.PI);
    context.arc(x2, y2, pixels, across + Math.PI, across);
    context.closePath();
    this.#finish(color, strength);
  }

  /**
   * @param {Point} at
   * @param {number} pixels
   * @param {string} color
   */
  disc(at, pixels, color, strength = 1) {
    this.capsule({ from: at, to: at, radius: pixels / this.camera.scale }, color, strength);
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} color
   */
  text(text, x, y, color) {
    const { context } = this;
    Object.assign(context, {
      fillStyle: color,
      strokeStyle: this.theme.colors.panel,
      lineWidth: 3,
    });
    context.strokeText(leftToRight(text), x, y);
    context.fillText(leftToRight(text), x, y);
  }

  /** @param {Actor} actor */
  shape(actor) {
    if (!actor.shape) return;
    const { offset, size, radius } = actor.shape;
    const centre = inWorld(actor, offset);
    const { wire } = this.theme.colors;
    if (radius > 0) return this.capsule({ from: centre, to: centre, radius }, wire, 0.15);
    const [[left, top], [right, bottom]] = [-0.5, 0.5].map((side) =>
      this.camera.project(/** @type {Point} */ (centre.map((at, axis) => at + side * size[axis]))),
    );
    this.context.beginPath();
    this.context.rect(left, top, right - left, bottom - top);
    this.#finish(wire, 0.15);
  }

  /**
   * @param {Actor} actor
   * @param {Figure} figure
   */
  figure(actor, figure) {
    const { colors } = this.theme;
    if (figure.form === Form.HITBOX) return this.capsule(figure, colors.bad, 0.45);
    if (figure.form === Form.HURTBOX) return this.capsule(figure, colors.good, 0.1);
    this.line(actor.at, figure.to, colors.accent, 1, [3, 4]);
    this.disc(figure.to, 3, colors.accent, 0);
  }

  /** @param {Actor} actor */
  skeleton(actor) {
    const places = actor.joints.map(({ at }) => inWorld(actor, at));
    // A root stays on the ground, and a bone from it would look like a third leg.
    actor.joints.forEach(({ parent }, index) => {
      const isOnGround = actor.joints[parent]?.at.every((metres) => metres === 0);
      if (places[parent] && !isOnGround)
        this.line(places[parent], places[index], this.theme.colors.text, 1.5);
    });
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  grid(width, height) {
    const { context, camera, theme } = this;
    const power = 10 ** Math.floor(Math.log10(LEAST_GRID_PIXELS / camera.scale));
    const factor = [1, 2, 5].find((each) => each * power * camera.scale >= LEAST_GRID_PIXELS);
    const metres = power * (factor ?? 10);
    const gap = metres * camera.scale;
    const [x, y] = camera.project([0, 0, 0]).map((origin) => ((origin % gap) + gap) % gap);
    context.fillStyle = theme.colors.raised;
    for (let at = x; at < width; at += gap) context.fillRect(Math.round(at), 0, 1, height);
    for (let at = y; at < height; at += gap) context.fillRect(0, Math.round(at), width, 1);
    this.text(`grid ${Number(metres.toPrecision(1))} m`, 8, height - 10, theme.colors.quiet);
  }

  /**
   * @param {Actor} actor
   * @param {boolean} isChosen
   */
  marker(actor, isChosen) {
    const { colors, shades } = this.theme;
    const color = actor.state ? `oklch(${shades.ink} ${hueOf(actor.state)})` : colors.wire;
    if (isChosen) this.disc(actor.at, DOT_RADIUS + 4, colors.accent, 0.15);
    this.line(actor.at, inWorld(actor, [0, 0, HEADING_PIXELS / this.camera.scale]), color, 2);
    this.disc(actor.at, DOT_RADIUS, color);
  }

  /**
   * Leaves out a name that would cover another.
   * @param {Actor[]} actors the most wanted first
   */
  names(actors) {
    const { context, camera, theme } = this;
    /** @type {{ x: number, y: number, width: number }[]} */
    const written = [];
    context.textAlign = "center";
    actors.slice(0, actors.length > MOST_NAMED ? 1 : Infinity).forEach(({ at, target }, index) => {
      const [x, y] = camera.project(at);
      const { width } = context.measureText(target.name);
      /** @type {(other: written[0]) => boolean} */
      const covers = (other) =>
        Math.abs(other.y - y) < 12 && 2 * Math.abs(other.x - x) < other.width + width + 6;
      if (written.some(covers)) return;
      written.push({ x, y, width });
      this.text(target.name, x, y - 17, index ? theme.colors.quiet : theme.colors.text);
    });
    context.textAlign = "start";
  }
}

/**
 * @param {MapBrush} brush
 * @param {Actor[]} actors
 * @param {Actor | undefined} chosen
 */
export function paintStage(brush, actors, chosen) {
  const byHandle = new Map(actors.map((actor) => [actor.target.handle, actor]));
  const cast = actors.filter((actor) => !actor.target.isScenery && actor !== chosen);
  for (const actor of actors) brush.shape(actor);
  for (const actor of actors) {
    for (const figure of actor.figures) brush.figure(actor, figure);
    for (const other of actor.touches.flatMap((handle) => byHandle.get(handle) ?? []))
      brush.line(actor.at, other.at, brush.theme.colors.hot, 2.5);
  }
  if (chosen) brush.skeleton(chosen);
  for (const actor of cast) brush.marker(actor, false);
  if (chosen) brush.marker(chosen, true);
  brush.names(chosen ? [chosen, ...cast] : cast);
}

/**
 * The skeleton upright, with its boxes, in a square of this many pixels.
 * @param {CanvasRenderingContext2D} context
 * @param {Actor} actor
 * @param {number} size
 * @param {number} reach the metres that the square must hold
 */
export function paintPortrait(context, actor, size, reach) {
  const scale = (0.8 * size) / reach;
  const yaw = actor.yaw - PORTRAIT_TURN;
  /** @type {Camera["project"]} */
  const project = ([x, y, z]) => [
    size / 2 + scale * ((x - actor.at[0]) * Math.cos(yaw) - (z - actor.at[2]) * Math.sin(yaw)),
    0.92 * size - scale * (y - actor.at[1]),
  ];
  const brush = new MapBrush(context, { project, scale });
  context.fillStyle = brush.theme.colors.line;
  context.fillRect(0, Math.round(0.92 * size), size, 1);
  for (const figure of actor.figures) if (figure.form !== Form.GOAL) brush.figure(actor, figure);
  brush.skeleton(actor);
}
