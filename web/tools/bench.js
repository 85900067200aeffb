// Usage: bench.js MODEL.glb [COUNT]
// Times a frame of a crowd, up to bone matrices that are ready for the graphics card, with Stance
// and with three's AnimationMixer. The characters play four clips at different times.
import { createStance } from "stance";
import { createRig, Crowd } from "stance/three";
import { AnimationMixer, Skeleton } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { loadModel } from "./models.js";

const [path, count = "1000"] = process.argv.slice(2);
const { scene, animations } = await loadModel(path);
const clips = animations.filter(({ duration }) => duration > 0.9).slice(0, 4);
const cast = Array.from({ length: Number(count) }, (_, index) => ({
  clip: clips[index % clips.length],
  start: ((index * 7) % 50) / 60,
}));

/** The best of many frames, in microseconds a character. @param {() => void} frame */
function time(frame) {
  let best = Infinity;
  for (const end = performance.now() + 4000; performance.now() < end;) {
    const started = performance.now();
    frame();
    best = Math.min(best, performance.now() - started);
  }
  return (1000 * best) / cast.length;
}

const stance = await createStance();
const rig = createRig(stance, scene, clips);
const chart = stance.defineChart({
  states: ["Dance"],
  defaults: { rig, animator: { noGaits: true } },
});
const stage = stance.createStage();
const targets = cast.map(({ clip, start }) => {
  const target = stage.spawn(chart);
  target.play({ clip: clip.name, start, mode: "loop", noFade: true });
  return target;
});
const crowd = new Crowd(scene, targets.length);
const ours = time(() => {
  stage.tick();
  crowd.update(targets);
});

const mixed = cast.map(({ clip, start }) => {
  const model = clone(scene);
  const mixer = new AnimationMixer(model);
  mixer.clipAction(clip).play().time = start;
  /** @type {Skeleton[]} */
  const skeletons = [];
  model.traverse((object) => {
    if ("skeleton" in object && object.skeleton instanceof Skeleton)
      skeletons.push(object.skeleton);
  });
  // Meshes that share their bones could share one skeleton, so only one is counted.
  return { model, mixer, skeleton: skeletons[0] };
});
const theirs = time(() => {
  for (const { model, mixer, skeleton } of mixed) {
    mixer.update(1 / 60);
    model.updateMatrixWorld();
    skeleton.update();
  }
});

console.log(`${cast.length} characters of ${rig.joints.length} joints, in microseconds each`);
console.log(`Stance          ${ours.toFixed(2)}`);
console.log(
  `AnimationMixer  ${theirs.toFixed(2)}, which is ${(theirs / ours).toFixed(1)} times that`,
);
