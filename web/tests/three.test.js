import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { createStance } from "stance";
import { Character, createFigure, createRig, Crowd } from "stance/three";
import { AnimationMixer, Box3, Matrix4, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { loadModel } from "../tools/models.js";
import { models, needsModels, startFight } from "./support.js";

const stance = await createStance();

function meshesOf(model) {
  return model.getObjectsByProperty("isMesh", true);
}

function worldVertex(mesh, vertex) {
  return mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld);
}

/** What the crowd's shader makes of a vertex of its first character. */
function crowdVertex(crowd, mesh, vertex) {
  const { position, stanceJoints, stanceWeights } = mesh.geometry.attributes;
  const sum = new Vector3();
  for (let slot = 0; slot < 4; slot++) {
    const at = 12 * stanceJoints.getComponent(vertex, slot);
    const bone = new Matrix4().set(...crowd.boneTexture.image.data.slice(at, at + 12), 0, 0, 0, 1);
    const moved = new Vector3().fromBufferAttribute(position, vertex).applyMatrix4(bone);
    sum.addScaledVector(moved, stanceWeights.getComponent(vertex, slot));
  }
  return sum.applyMatrix4(mesh.getMatrixAt(0, new Matrix4()));
}

for (const file of ["Human66.glb", "Knight.glb", "Fox.glb"])
  test(`a character and a crowd of ${file} match the AnimationMixer`, needsModels, async () => {
    const { scene, animations } = await loadModel(join(models, file));
    const size = new Box3().setFromObject(scene).getSize(new Vector3()).length();
    const rig = createRig(stance, scene, animations);
    const defaults = { rig, animator: { noGaits: true } };
    const chart = stance.defineChart({ states: ["A"], defaults });
    const stage = stance.createStage();
    const crowd = new Crowd(scene, 1);
    for (const clip of animations.filter(({ duration }) => duration > 0.5).slice(0, 6)) {
      const target = stage.spawn(chart, { position: [1, 2, 3], yaw: 0.7 });
      target.play({ clip: clip.name, noFade: true });
      stage.tick(25);
      const character = new Character(target, clone(scene));
      character.update();
      character.updateMatrixWorld();
      crowd.update([target]);

      const theirs = clone(scene);
      const mixer = new AnimationMixer(theirs);
      mixer.clipAction(clip).play();
      mixer.update(25 / 60);
      theirs.applyMatrix4(character.matrixWorld);
      theirs.updateMatrixWorld();
      meshesOf(theirs).forEach((mesh, index) => {
        for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex += 37)
          for (const ours of [
            worldVertex(meshesOf(character)[index], vertex),
            crowdVertex(crowd, crowd.children[index], vertex),
          ])
            assert.ok(ours.distanceTo(worldVertex(mesh, vertex)) < 2e-4 * size, clip.name);
      });
    }
  });

test("another model's clips are retargeted onto the figure", needsModels, async () => {
  const { scene, animations } = await loadModel(join(models, "Knight.glb"));
  const own = await createStance();
  const rig = own.figure();
  assert.equal(rig.addClips(createRig(own, scene, animations, "Knight.glb")).ok, true);
  const hand = rig.joints.findIndex(({ name }) => name === "RightHand");
  const reach = (clip, seconds) => rig.pose("model", clip, seconds)[12 * hand + 11];
  const times = [0.2, 0.4, 0.6, 0.8];
  assert.ok(Math.max(...times.map((at) => reach("Unarmed_Melee_Attack_Punch_A", at))) > 0.4);
});

test("the figure's model follows its target, and is hidden once that is gone", () => {
  const { stage, hero } = startFight(stance);
  const character = new Character(hero, createFigure(stance, "red"));
  stage.tick(30);
  character.update();
  const hand = hero.joints.findIndex(({ name }) => name === "RightHand");
  const pose = hero.pose("model");
  const expected = new Vector3(...[3, 7, 11].map((at) => pose[12 * hand + at]));
  const drawn = character.getObjectByName("RightHand").getWorldPosition(new Vector3());
  assert.ok(drawn.distanceTo(character.localToWorld(expected)) < 1e-5);
  new Crowd(createFigure(stance), 1).update([hero]);
  hero.remove();
  character.update();
  assert.equal(character.visible, false);
});
