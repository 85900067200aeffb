// The models and clips that the user has dropped in. The browser keeps their files.
import { createStore, entries, set } from "idb-keyval";
import type { Rig, Stance } from "stance";
import { createRig } from "stance/three";
import { AnimationClip, Group, LoadingManager, type Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { causeOf, log } from "./page.js";

export type Asset = { name: string; model: Object3D; rig: Rig; hasMesh: boolean };

const store = createStore("stance-playground", "files");

/** A file may name others, such as textures. They are not fetched. */
const selfContained = new LoadingManager().setURLModifier((url) =>
  /^(blob|data):/.test(url) ? url : "data:,",
);

export function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}

async function parse(name: string, bytes: ArrayBuffer): Promise<[Object3D, AnimationClip[]]> {
  const ending = name.slice(stemOf(name).length).toLowerCase();
  if (ending === ".fbx") {
    const model = new FBXLoader(selfContained).parse(bytes, "");
    model.scale.multiplyScalar((model.userData.unitScaleFactor ?? 1) / 100);
    return [model, model.animations];
  }
  if (ending === ".bvh") {
    const { skeleton, clip } = new BVHLoader().parse(new TextDecoder().decode(bytes));
    return [new Group().add(skeleton.bones[0]), [new AnimationClip(stemOf(name), -1, clip.tracks)]];
  }
  if (ending !== ".glb" && ending !== ".gltf") throw new Error("it is not a GLB, an FBX or a BVH");
  const loader = new GLTFLoader(selfContained).setMeshoptDecoder(MeshoptDecoder);
  const { scene, animations } = await loader.parseAsync(bytes, "");
  return [scene, animations];
}

export class Assets {
  /** By the stem of the file's name, which is how a target knows its model. */
  readonly #byStem = new Map<string, Asset>();

  constructor(private readonly stance: Stance) {}

  /** For a script's MODEL and CLIPS lines. */
  get rigs(): Record<string, Rig> {
    const own = [...this.#byStem.values()].map(({ name, rig }) => [name, rig]);
    return { figure: this.stance.figure(), ...Object.fromEntries(own) };
  }

  find(stem: string): Asset | undefined {
    return this.#byStem.get(stem);
  }

  async restore(): Promise<void> {
    for (const [, file] of await entries<string, File>(store))
      await this.#read(file).catch((error) => log(causeOf(error), true));
  }

  /** It replaces an earlier file of that stem. One that cannot be read changes nothing. */
  async add(file: File): Promise<Asset> {
    const copy = new File([await file.arrayBuffer()], file.name.replaceAll('"', ""));
    const asset = await this.#read(copy);
    await set(stemOf(copy.name), copy, store);
    return asset;
  }

  async #read(file: File): Promise<Asset> {
    const { name } = file;
    try {
      if (stemOf(name) === "figure") throw new Error("that is the name of the built-in model");
      const [model, clips] = await parse(name, await file.arrayBuffer());
      for (const light of model.getObjectsByProperty("isLight", true)) light.layers.disableAll();
      const rig = createRig(this.stance, model, clips, name);
      const asset = { name, model, rig, hasMesh: !!model.getObjectByProperty("isMesh", true) };
      this.#byStem.get(stemOf(name))?.rig.dispose();
      this.#byStem.set(stemOf(name), asset);
      return asset;
    } catch (error) {
      throw new Error(`${name} cannot be read: ${causeOf(error)}`, { cause: error });
    }
  }
}
