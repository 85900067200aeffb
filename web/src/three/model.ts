// How a tree of three.js objects lines up with a rig's joints and skin.
import { Matrix4, type Mesh, type Object3D, type SkinnedMesh } from "three";
import type { JointInfo } from "../native/api.js";

/** The loaders strip signs from names, but keep the file's own. */
export function jointName(object: Object3D): string {
  return object.userData.name ?? object.userData.originalName ?? object.name;
}

export function objectsOf(root: Object3D): Object3D[] {
  const objects: Object3D[] = [];
  root.traverse((object) => objects.push(object));
  return objects;
}

export function isMesh(object: Object3D): object is Mesh {
  return "isMesh" in object;
}

export function isSkinned(object: Object3D): object is SkinnedMesh {
  return "isSkinnedMesh" in object;
}

/** The object for each joint. Things that were attached since the rig was made are passed over. */
export function matchJoints(root: Object3D, joints: JointInfo[]): Object3D[] {
  const taken = new Set<Object3D>();
  const objects: Object3D[] = [];
  const match = (joint: number): Object3D => {
    if (objects[joint]) return objects[joint];
    const { name, parent } = joints[joint];
    const candidates = parent < 0 ? [root, ...root.children] : match(parent).children;
    const found = candidates.find((each) => !taken.has(each) && jointName(each) === name);
    if (!found) throw new Error(`the model has no joint "${name}"; make the rig from this model`);
    taken.add(found);
    return (objects[joint] = found);
  };
  return joints.map((_, joint) => match(joint));
}

export type Binding = { object: Object3D; inverse: Matrix4 };

/**
 * One skin for the whole model, so that one buffer poses it. A mesh with no skin hangs from itself.
 * `places` gives, for each mesh, where each of its own bones is in that skin.
 */
export function wholeSkin(root: Object3D): { bindings: Binding[]; places: Map<Mesh, number[]> } {
  const bindings: Binding[] = [];
  const known = new Map<Object3D, number[]>();
  function place(object: Object3D, inverse: Matrix4): number {
    const earlier = known.get(object) ?? [];
    const same = earlier.find((index) => bindings[index].inverse.equals(inverse));
    if (same !== undefined) return same;
    known.set(object, [...earlier, bindings.length]);
    return bindings.push({ object, inverse }) - 1;
  }
  const placesOf = (mesh: Mesh) =>
    isSkinned(mesh)
      ? mesh.skeleton.bones.map((bone, index) =>
          place(bone, mesh.skeleton.boneInverses[index].clone().multiply(mesh.bindMatrix)),
        )
      : [place(mesh, new Matrix4())];
  const meshes = objectsOf(root).filter(isMesh);
  return { bindings, places: new Map(meshes.map((mesh) => [mesh, placesOf(mesh)])) };
}
