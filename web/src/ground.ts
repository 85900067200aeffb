// Gives planted feet the game's ground, and remembers where each foot last found it.
import { api, type GivenGround, type GivenGroundHit, type Vec3 } from "./native/api.js";
import { write } from "./native/marshal.js";
import type { Stage } from "./stage.js";
import type { Target } from "./target.js";

/** The ground's height under a foot, perhaps with its normal, or nothing where there is none. */
export type Ground = (foot: Vec3, target: Target) => number | GivenGroundHit | undefined;

const footingSize = api.structs.stance_footing.size;
const lastSteps = new WeakMap<Target, { footing: Uint8Array; time: number }>();

/** @internal */
export function withGround<T>(
  stage: Stage,
  targets: readonly Target[],
  fraction: number,
  sample: (ground?: GivenGround) => T,
): T {
  const { ground, runtime } = stage;
  if (!ground) return sample();
  const { memory } = runtime;
  const time = (stage.ticks + fraction) / stage.rate;
  const seconds = Math.max(time - (lastSteps.get(targets[0])?.time ?? time), 0);
  const find = (foot: Vec3, index: number) => {
    const address = runtime.rawArguments[2] as number;
    const found = ground(foot, targets[index]);
    const hit = typeof found === "number" ? { height: found } : found;
    write(runtime, { kind: "struct", name: "stance_ground_hit" }, address, hit, "the ground");
    return hit !== undefined;
  };
  return memory.scope(() => {
    const footings = memory.borrow(footingSize * targets.length);
    const at = (index: number) => footings + footingSize * index;
    targets.forEach((one, index) => memory.bytes.set(lastSteps.get(one)?.footing ?? [], at(index)));
    const result = runtime.briefly(() => sample({ find, footings, seconds }));
    targets.forEach((one, index) =>
      lastSteps.set(one, { footing: memory.copy(at(index), footingSize), time }),
    );
    return result;
  });
}
