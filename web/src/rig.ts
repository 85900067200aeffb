import type { Options } from "./chart.js";
import type * as c from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import { samplePoses, type PoseKind } from "./poses.js";
import { answer, Resource, type Result } from "./resource.js";

export type RigDefinition = Options<c.GivenRigDesc>;

export type ClipOptions = {
  /** For the source's only clip. Each of several is then "name/clip". */
  name?: string;
  /** Hears of a clip whose name was taken, and of joints whose motion had nowhere to go. */
  onWarning?: (message: string) => void;
};

function list<T>(length: number, item: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => item(index));
}

/** @internal */
export function jointsOf(runtime: Runtime, rig: number): c.JointInfo[] {
  return list(runtime.c.rigJointCount(rig), (joint) => runtime.c.rigJoint(rig, joint));
}

/** A tree of joints with its skins, clips and markers. */
export class Rig extends Resource {
  /** @internal */
  constructor(runtime: Runtime, create: () => number) {
    super(runtime);
    this.open(create);
  }

  get joints(): c.JointInfo[] {
    return jointsOf(this.runtime, this.pointer);
  }

  get clips(): (c.ClipInfo & { markers: c.MarkerInfo[] })[] {
    const { c } = this.runtime;
    return list(c.rigClipCount(this), (index) => {
      const clip = c.rigClip(this, index + 1);
      return { ...clip, markers: list(clip.markerCount, (at) => c.rigMarker(this, index + 1, at)) };
    });
  }

  /** Keys may lie before zero, as some exporters leave them. */
  addClip(clip: c.GivenClipDesc): Result {
    return answer(this.runtime, this.runtime.c.rigAddOverhangingClip(this, clip));
  }

  /** Adds all of another rig's clips, and retargets them if the skeletons differ. */
  addClips(source: Rig, options: ClipOptions = {}): Result {
    const { runtime } = this;
    return runtime.briefly(() => answer(runtime, runtime.c.rigAddClips(this, source, options)));
  }

  /** Adds a trimmed or mirrored copy of a clip. */
  deriveClip(clip: c.GivenDerivedClipDesc): Result {
    return answer(this.runtime, this.runtime.c.rigDeriveClip(this, clip));
  }

  addMarker(clip: string, marker: c.GivenMarkerDesc): Result {
    return answer(this.runtime, this.runtime.c.rigAddMarker(this, clip, marker));
  }

  addBlendSpace(space: c.GivenBlendSpaceDesc): Result {
    return answer(this.runtime, this.runtime.c.rigAddBlendSpace(this, space));
  }

  /** Says which joint a humanoid's bone is, where retargeting cannot tell. */
  mapBone(bone: string, joint: string): Result {
    return answer(this.runtime, this.runtime.c.rigMapBone(this, bone, joint));
  }

  /** Says which file it came from. Its only clip is then also known by the file's stem. */
  setFile(path: string): Result {
    return answer(this.runtime, this.runtime.c.rigSetFile(this, path));
  }

  /** One clip at a time, or with no clip the rest pose. */
  pose(kind: PoseKind, clip?: string, seconds = 0): Float32Array {
    const { runtime } = this;
    const number = clip ? runtime.need(runtime.c.rigFindClip(this, clip), "unknown_clip") : 0;
    return samplePoses(runtime, this.pointer, kind, 1, (pose) =>
      runtime.c.rigSample(this, number, seconds, pose),
    );
  }

  protected get noun(): string {
    return "rig";
  }

  protected destroy(address: number): void {
    this.runtime.c.rigDestroy(address);
  }
}
