import { Group, type Object3D } from "three";
import type { Posed } from "../poses.js";
import { Target } from "../target.js";
import { isMesh, isSkinned, matchJoints, objectsOf } from "./model.js";

/** Poses a model's own bones from a target or an animator, so what is attached to them follows. */
export class Character extends Group {
  readonly #joints: Object3D[];
  readonly #morphs: { weights: number[]; first: number }[] = [];

  /** `model` is the one that the rig was made from, or a clone of it. */
  constructor(
    readonly source: Posed,
    readonly model: Object3D,
  ) {
    super();
    const { joints } = source;
    this.#joints = matchJoints(model, joints);
    this.#joints.forEach((object, joint) => {
      if (joints[joint].morphCount > 0 && isMesh(object))
        this.#morphs.push({
          weights: object.morphTargetInfluences!,
          first: joints[joint].firstMorph,
        });
    });
    // Three measures a skinned mesh once, and a clip may then carry it out of those bounds.
    for (const mesh of objectsOf(model).filter(isSkinned)) mesh.frustumCulled = false;
    this.add(model);
  }

  /** Call it once a frame, with what `stage.advance` gave. A removed target is hidden. */
  update(fraction = 1): void {
    const { source } = this;
    if (source instanceof Target) {
      this.visible = source.exists;
      if (!this.visible) return;
      const { position, yaw } = source.placement(fraction);
      this.position.set(position.x, position.y, position.z);
      this.rotation.set(0, yaw, 0);
    }
    if (this.#joints.length === 0) return;
    const local = source.pose("local", fraction);
    this.#joints.forEach((object, joint) => {
      object.position.fromArray(local, 10 * joint);
      object.quaternion.fromArray(local, 10 * joint + 3);
      object.scale.fromArray(local, 10 * joint + 7);
    });
    if (this.#morphs.length === 0) return;
    const all = source.pose("morphWeights", fraction);
    for (const { weights, first } of this.#morphs)
      weights.forEach((_, index) => (weights[index] = all[first + index]));
  }
}
