// The built-in figure's triangles, copied out of the module.
import { api } from "./native/api.js";
import type { Runtime } from "./native/runtime.js";

export type FigureMesh = {
  positions: Float32Array;
  normals: Float32Array;
  colors: Float32Array;
  /** Four of the skin's joints for each vertex, with their weights. */
  joints: Uint16Array;
  weights: Float32Array;
  indices: Uint32Array;
  /** The rig's joint for each of the skin's. */
  skin: number[];
};

/** @internal */
export function readFigureMesh(runtime: Runtime, rig: number, shirt?: number[]): FigureMesh {
  const { c, memory } = runtime;
  const word = (struct: string, address: number, field: string) => {
    const { offset } = api.structs[struct].fields.find(({ name }) => name === field)!;
    return memory.view.getUint32(address + offset, true);
  };
  const skin = c.rigSkin(rig, 0).joints;
  const set = runtime.need(c.figureCreateMeshes({ shirt }), "out_of_memory");
  const mesh = word("stance_mesh_set", set, "meshes");
  const copy = (field: string, bytesEach: number, count = "vertexCount") =>
    memory.copy(word("stance_mesh", mesh, field), bytesEach * word("stance_mesh", mesh, count))
      .buffer;
  const copied = {
    positions: new Float32Array(copy("positions", 12)),
    normals: new Float32Array(copy("normals", 12)),
    colors: new Float32Array(copy("colors", 16)),
    joints: new Uint16Array(copy("joints", 8)),
    weights: new Float32Array(copy("weights", 16)),
    indices: new Uint32Array(copy("indices", 4, "indexCount")),
    skin,
  };
  c.meshSetDestroy(set);
  return copied;
}
