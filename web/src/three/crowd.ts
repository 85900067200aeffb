import {
  BufferAttribute,
  DataTexture,
  FloatType,
  Group,
  InstancedMesh,
  MeshDepthMaterial,
  RGBAFormat,
  type BufferGeometry,
  type Material,
  type Mesh,
  type Object3D,
} from "three";
import type { Target } from "../target.js";
import { isSkinned, wholeSkin } from "./model.js";

const TEXTURE_WIDTH = 2048;

const declarations = (bones: number) => `
uniform highp sampler2D stanceBones;
attribute vec4 stanceJoints;
attribute vec4 stanceWeights;

mat4 stanceSkin() {
  mat4 rows = mat4(0.0);
  for (int slot = 0; slot < 4; slot++)
    for (int row = 0; row < 3; row++) {
      int texel = (gl_InstanceID * ${bones} + int(stanceJoints[slot])) * 3 + row;
      ivec2 at = ivec2(texel % ${TEXTURE_WIDTH}, texel / ${TEXTURE_WIDTH});
      rows[row] += stanceWeights[slot] * texelFetch(stanceBones, at, 0);
    }
  return rows;
}
`;

/** A copy whose vertices name their places in the model's whole skin. */
function rebind(mesh: Mesh, places: number[]): BufferGeometry {
  const geometry = mesh.geometry.clone();
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const [joints, weights] = [0, 1].map(() => new Float32Array(4 * position.count));
  for (let at = 0; at < joints.length; at++) {
    const [vertex, slot] = [at >> 2, at & 3];
    joints[at] = places[isSkinned(mesh) ? skinIndex.getComponent(vertex, slot) : 0];
    weights[at] = isSkinned(mesh) ? skinWeight.getComponent(vertex, slot) : Number(slot === 0);
  }
  geometry.morphAttributes = {};
  return geometry
    .deleteAttribute("skinIndex")
    .deleteAttribute("skinWeight")
    .setAttribute("stanceJoints", new BufferAttribute(joints, 4))
    .setAttribute("stanceWeights", new BufferAttribute(weights, 4));
}

/** Draws many targets of one rig, with one draw call for each mesh. Morph targets are left out. */
export class Crowd extends Group {
  /** Three texels, the rows of its matrix, for each bone of each character in turn. */
  readonly boneTexture: DataTexture;
  readonly #bones: number;
  readonly #placements: Float32Array;
  readonly #meshes: InstancedMesh[] = [];

  /** `model` is the one that the rig was made from. It is only read. */
  constructor(
    model: Object3D,
    readonly capacity: number,
  ) {
    super();
    const { bindings, places } = wholeSkin(model);
    this.#bones = bindings.length;
    this.#placements = new Float32Array(4 * capacity);
    const height = Math.ceil((3 * this.#bones * capacity) / TEXTURE_WIDTH);
    const texels = new Float32Array(4 * TEXTURE_WIDTH * height);
    this.boneTexture = new DataTexture(texels, TEXTURE_WIDTH, height, RGBAFormat, FloatType);
    for (const [mesh, own] of places) if (mesh.visible) this.#addMesh(mesh, own);
  }

  /** Call it once a frame, with living targets and what `stage.advance` gave. */
  update(targets: readonly Target[], fraction = 1): void {
    if (targets.length > this.capacity)
      throw new RangeError(`this crowd holds ${this.capacity}, and was given ${targets.length}`);
    for (const mesh of this.#meshes) mesh.count = targets.length;
    if (targets.length === 0 || this.#meshes.length === 0) return;
    const { stage } = targets[0];
    const matrices = stage.poses(targets, "skinning", fraction);
    if (matrices.length !== 12 * this.#bones * targets.length)
      throw new Error("these targets' rig was not made from this crowd's model");
    (this.boneTexture.image.data as Float32Array).set(matrices);
    this.boneTexture.needsUpdate = true;

    stage.placements(targets, fraction, this.#placements);
    const { instanceMatrix } = this.#meshes[0];
    const [from, to] = [this.#placements, instanceMatrix.array];
    for (let index = 0; index < targets.length; index++) {
      const [at, yaw] = [16 * index, from[4 * index + 3]];
      to[at] = to[at + 10] = Math.cos(yaw);
      to[at + 8] = Math.sin(yaw);
      to[at + 2] = -to[at + 8];
      for (let axis = 0; axis < 3; axis++) to[at + 12 + axis] = from[4 * index + axis];
    }
    instanceMatrix.needsUpdate = true;
  }

  /** Frees what it has put on the graphics card. */
  dispose(): void {
    this.boneTexture.dispose();
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      for (const material of [mesh.material, mesh.customDepthMaterial!].flat()) material.dispose();
      mesh.dispose();
    }
  }

  #addMesh(mesh: Mesh, places: number[]): void {
    const copy = (material: Material) => this.#withSkinning(material.clone());
    const material = Array.isArray(mesh.material) ? mesh.material.map(copy) : copy(mesh.material);
    const instanced = new InstancedMesh(rebind(mesh, places), material, this.capacity);
    instanced.instanceMatrix = (this.#meshes[0] ?? instanced).instanceMatrix;
    instanced.customDepthMaterial = this.#withSkinning(new MeshDepthMaterial());
    instanced.castShadow = mesh.castShadow;
    instanced.receiveShadow = mesh.receiveShadow;
    instanced.frustumCulled = false;
    instanced.count = 0;
    this.#meshes.push(instanced);
    this.add(instanced);
  }

  #withSkinning(material: Material): Material {
    material.customProgramCacheKey = () => `stance ${this.#bones}`;
    material.onBeforeCompile = (shader) => {
      shader.uniforms.stanceBones = { value: this.boneTexture };
      shader.vertexShader = shader.vertexShader
        .replace("#include <skinning_pars_vertex>", declarations(this.#bones))
        .replace(
          "#include <skinnormal_vertex>",
          "objectNormal = (vec4(objectNormal, 0.0) * stanceSkin()).xyz;",
        )
        .replace(
          "#include <skinning_vertex>",
          "transformed = (vec4(transformed, 1.0) * stanceSkin()).xyz;",
        );
    };
    return material;
  }
}
