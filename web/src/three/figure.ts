import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  MeshStandardMaterial,
  Skeleton,
  SkinnedMesh,
  type ColorRepresentation,
} from "three";
import type { Stance } from "../stance.js";

/** A model for `stance.figure()`, to give to a Character or a Crowd. */
export function createFigure(stance: Stance, shirt?: ColorRepresentation): Group {
  const colour = shirt === undefined ? undefined : new Color(shirt);
  const mesh = stance.figureMesh(colour && [colour.r, colour.g, colour.b]);
  const { joints } = stance.figure();
  const model = new Group();
  const bones = joints.map(() => new Bone());
  joints.forEach(({ name, parent, rest: { translation, rotation } }, joint) => {
    const bone = Object.assign(bones[joint], { name });
    bone.position.copy(translation);
    bone.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    (bones[parent] ?? model).add(bone);
  });
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(mesh.indices, 1))
    .setAttribute("position", new BufferAttribute(mesh.positions, 3))
    .setAttribute("normal", new BufferAttribute(mesh.normals, 3))
    .setAttribute("color", new BufferAttribute(mesh.colors, 4))
    .setAttribute("skinIndex", new BufferAttribute(mesh.joints, 4))
    .setAttribute("skinWeight", new BufferAttribute(mesh.weights, 4));
  const body = new SkinnedMesh(geometry, new MeshStandardMaterial({ vertexColors: true }));
  body.castShadow = true;
  model.add(body).updateMatrixWorld();
  body.bind(new Skeleton(mesh.skin.map((joint) => bones[joint])));
  return model;
}
