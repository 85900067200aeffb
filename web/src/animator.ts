import type { Options } from "./chart.js";
import type * as c from "./native/api.js";
import { sizeOf } from "./native/marshal.js";
import { samplePoses, type Posed, type PoseKind } from "./poses.js";
import { answer, Resource, type Result } from "./resource.js";
import { jointsOf, type Rig } from "./rig.js";
import { Snapshot } from "./snapshot.js";

export type AnimatorOptions = Options<c.GivenAnimatorDesc>;

/** One character's playback of a rig's clips, for a game that has no stage. */
export class Animator extends Resource implements Posed {
  /** @internal */
  constructor(rig: Rig, options: AnimatorOptions) {
    super(rig.runtime);
    this.open(() => {
      this.hold(rig);
      return this.runtime.c.animatorCreate(rig, options);
    });
  }

  /** Picks the gait for `speed`, advances, and gives the markers and endings that it met. */
  update(speed: number, seconds: number): c.AnimEvent[] {
    const { c, memory } = this.runtime;
    const type = { kind: "struct", name: "stance_anim_event" } as const;
    c.animatorUpdate(this, speed, seconds);
    return memory.scope(() => {
      const [address, events] = [memory.borrow(sizeOf(type)), [] as c.AnimEvent[]];
      while (c.animatorPoll(this, address))
        events.push(...this.runtime.readList<c.AnimEvent>(type, address, 1));
      return events;
    });
  }

  play(clip: string, action?: c.GivenAction): Result {
    return answer(this.runtime, this.runtime.c.animatorPlay(this, clip, action));
  }

  cancel(options?: c.GivenCancel): Result {
    return answer(this.runtime, this.runtime.c.animatorCancel(this, options));
  }

  setGaits(gaits: c.GivenGaits): Result {
    return answer(this.runtime, this.runtime.c.animatorSetGaits(this, gaits));
  }

  setBlend(x: number, y = 0, layer = 0): Result {
    return answer(this.runtime, this.runtime.c.animatorSetBlend(this, layer, x, y));
  }

  setLayerWeight(layer: number, weight: number): Result {
    return answer(this.runtime, this.runtime.c.animatorSetLayerWeight(this, layer, weight));
  }

  /** Steers the layer's action. The rate may be zero or negative. */
  setRate(rate: number, layer = 0): Result {
    return answer(this.runtime, this.runtime.c.animatorSetRate(this, layer, rate));
  }

  seek(seconds: number, layer = 0): Result {
    return answer(this.runtime, this.runtime.c.animatorSeek(this, layer, seconds));
  }

  /** The point is in the character's own space. With no goal it stops looking. */
  lookAt(look?: c.GivenLook): Result {
    const { c } = this.runtime;
    return answer(
      this.runtime,
      look ? c.animatorLookAt(this, look) : c.animatorStopLooking(this, null),
    );
  }

  /** Two-bone IK. With no goal every limb stops reaching. */
  reach(reach?: c.GivenReach): Result {
    const { c } = this.runtime;
    return answer(
      this.runtime,
      reach ? c.animatorReach(this, reach) : c.animatorStopReaching(this, null),
    );
  }

  get activity(): c.Activity {
    return this.runtime.c.animatorActivity(this);
  }

  /** The last update's movement, in the character's own frame. */
  get rootMotion(): c.RootMotion {
    return this.runtime.c.animatorRootMotion(this);
  }

  get joints(): c.JointInfo[] {
    return jointsOf(this.runtime, this.runtime.c.animatorRig(this));
  }

  pose(kind: PoseKind, fraction = 1): Float32Array {
    const { c } = this.runtime;
    return samplePoses(this.runtime, c.animatorRig(this), kind, 1, (pose) =>
      c.animatorSample(this, fraction, pose),
    );
  }

  snapshot(): Snapshot {
    const { c } = this.runtime;
    return new Snapshot(this, c.animatorSnapshotSize(this), (address, size) =>
      c.animatorSnapshot(this, address, size),
    );
  }

  restore(snapshot: Snapshot): Result {
    const bytes = snapshot.bytesFor(this);
    return answer(this.runtime, this.runtime.c.animatorRestore(this, bytes, bytes.length));
  }

  protected get noun(): string {
    return "animator";
  }

  protected destroy(address: number): void {
    this.runtime.c.animatorDestroy(address);
  }
}
