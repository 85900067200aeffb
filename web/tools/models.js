// Loads a glTF file in Node, where three's loader cannot decode its images.
import { readFileSync } from "node:fs";
import { Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @param {string | URL} path */
export function loadModel(path) {
  const loader = new GLTFLoader();
  loader.register(() => ({ name: "blank_textures", loadTexture: async () => new Texture() }));
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}
