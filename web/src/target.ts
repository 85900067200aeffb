import { StanceError } from "./error.js";
import { Machine } from "./machine.js";
import type * as c from "./native/api.js";
import { sizeOf } from "./native/marshal.js";
import type { Posed, PoseKind } from "./poses.js";
import { answer, type Result } from "./resource.js";
import { jointsOf } from "./rig.js";
import type { Stage } from "./stage.js";

/** A machine on a stage. Once it is removed, requests are refused and questions give zeros. */
export class Target extends Machine implements Posed {
  /** @internal */
  constructor(
    readonly stage: Stage,
    /** Its handle, as variables and reports hold it. */
    readonly id: number,
  ) {
    super(stage.runtime);
  }

  get pointer(): number {
    return this.runtime.c.targetMachine(this.stage, this.id);
  }

  get exists(): boolean {
    return this.runtime.c.targetExists(this.stage, this.id);
  }

  get name(): string {
    return this.runtime.c.targetName(this.stage, this.id);
  }

  get tag(): string {
    return this.runtime.c.targetTag(this.stage, this.id);
  }

  get shape(): c.Shape {
    return this.runtime.c.targetShape(this.stage, this.id);
  }

  get position(): c.Vec3 {
    return this.runtime.c.targetPosition(this.stage, this.id);
  }

  get yaw(): number {
    return this.runtime.c.targetYaw(this.stage, this.id);
  }

  /** For drawing: `fraction` runs from 0, before the last tick, to 1, which is now. */
  placement(fraction = 1): c.Placement {
    return this.runtime.c.targetPlacement(this.stage, this.id, fraction);
  }

  /** @internal */
  get rig(): number {
    const animator = this.runtime.c.targetAnimator(this.stage, this.id);
    return animator && this.runtime.c.animatorRig(animator);
  }

  /** What its MODEL line names, without the folder or the ending; or "". */
  get model(): string {
    return this.rig ? this.runtime.c.rigStem(this.rig) : "";
  }

  /** Empty when it has no rig. */
  get joints(): c.JointInfo[] {
    return this.rig ? jointsOf(this.runtime, this.rig) : [];
  }

  pose(kind: PoseKind, fraction = 1): Float32Array {
    if (!this.rig) throw new StanceError("bad_argument", "this target has no rig, or is gone");
    return this.stage.poses([this], kind, fraction);
  }

  press(action: string): Result {
    return this.#act((c, ...self) => c.targetPress(...self, action));
  }

  release(action: string): Result {
    return this.#act((c, ...self) => c.targetRelease(...self, action));
  }

  /** For polled input: presses or releases only where that changes anything. */
  setHeld(action: string, held: boolean): Result {
    return this.#act((c, ...self) => c.targetSetHeld(...self, action, held));
  }

  setPosition(position: c.GivenVec3): Result {
    return this.#act((c, ...self) => c.targetSetPosition(...self, position));
  }

  /** Like `setPosition`, but it is drawn moving there. */
  slide(position: c.GivenVec3): Result {
    return this.#act((c, ...self) => c.targetSlide(...self, position));
  }

  setYaw(radians: number): Result {
    return this.#act((c, ...self) => c.targetSetYaw(...self, radians));
  }

  setShape(shape?: c.GivenShape): Result {
    return this.#act((c, ...self) => c.targetSetShape(...self, shape));
  }

  /** A contact from the game's own physics. */
  setContact(other: Target, touching: boolean): Result {
    return this.#act((c, ...self) => c.stageSetContact(...self, other.id, touching));
  }

  /** What its gait follows where no motion or expression gives a speed. */
  setSpeed(speed: number): Result {
    return this.#act((c, ...self) => c.targetSetSpeed(...self, speed));
  }

  play(clip: c.GivenPlay | string): Result {
    const play = typeof clip === "string" ? { clip } : clip;
    return this.#act((c, ...self) => c.targetPlay(...self, play));
  }

  move(motion: c.GivenMotion): Result {
    return this.#act((c, ...self) => c.targetMove(...self, motion));
  }

  tween(tween: c.GivenTween): Result {
    return this.#act((c, ...self) => c.targetTween(...self, tween));
  }

  turn(turn: c.GivenTurn): Result {
    return this.#act((c, ...self) => c.targetTurn(...self, turn));
  }

  knockback(knockback: c.GivenKnockback): Result {
    return this.#act((c, ...self) => c.targetKnockback(...self, knockback));
  }

  /** Looks at something, reaches for it, or plants the feet. */
  ik(ik: c.GivenIk): Result {
    return this.#act((c, ...self) => c.targetIk(...self, ik));
  }

  /** Its hitboxes and hurtboxes that are live now, in the world. */
  boxes(fraction = 1): c.LiveBox[] {
    const { c, memory } = this.runtime;
    const type = { kind: "struct", name: "stance_live_box" } as const;
    const count = c.targetBoxes(this.stage, this.id, fraction, null, 0);
    return memory.scope(() => {
      const address = memory.borrow(count * sizeOf(type));
      c.targetBoxes(this.stage, this.id, fraction, address, count);
      return this.runtime.readList<c.LiveBox>(type, address, count);
    });
  }

  /** Runs its exits, and ends its contacts. */
  remove(): Result {
    return this.#act((c, ...self) => c.stageRemove(...self));
  }

  #act(request: (c: c.Functions, stage: Stage, id: number) => c.Result): Result {
    return answer(this.runtime, request(this.runtime.c, this.stage, this.id));
  }
}
