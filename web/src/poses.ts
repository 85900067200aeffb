import type * as c from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import { insist } from "./resource.js";

/**
 * "local" is 10 numbers a joint: translation, rotation and scale. "model" is 12 a joint, and
 * "skinning" 12 for each joint of the first skin: three rows of a matrix. The array that holds them
 * is the module's own memory, so use or copy it before the next call.
 */
export type PoseKind = "local" | "model" | "skinning" | "morphWeights";

/** Whatever has a pose: a target, or a lone animator. */
export interface Posed {
  readonly joints: c.JointInfo[];
  /** `fraction` runs from 0, before the last step, to 1, which is now. */
  pose(kind: PoseKind, fraction?: number): Float32Array;
}

const buffers = new WeakMap<Runtime, { address: number; size: number }>();

function numbersIn(runtime: Runtime, rig: number, kind: PoseKind): number {
  const { c } = runtime;
  if (kind === "morphWeights") return c.rigMorphCount(rig);
  if (kind !== "skinning") return c.rigJointCount(rig) * (kind === "local" ? 10 : 12);
  return c.rigSkin(rig, 0).jointCount * 12;
}

/** @internal */
export function samplePoses(
  runtime: Runtime,
  rig: number,
  kind: PoseKind,
  characters: number,
  sample: (pose: c.GivenPose) => c.Result,
): Float32Array {
  const count = numbersIn(runtime, rig, kind) * characters;
  let buffer = buffers.get(runtime);
  if (!buffer || buffer.size < count * 4) {
    const address = runtime.memory.allocate(count * 4);
    if (buffer) runtime.memory.release(buffer.address);
    buffers.set(runtime, (buffer = { address, size: count * 4 }));
  }
  if (count > 0) insist(runtime, sample({ [kind]: buffer.address }));
  return runtime.memory.floats(buffer.address, count);
}
