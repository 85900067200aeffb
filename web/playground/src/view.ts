// Draws a game with three.js.
import type { Stance, Target } from "stance";
import { Character, createFigure, Crowd } from "stance/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Assets } from "./assets.js";
import { Body, release } from "./bodies.js";
import type { Game } from "./game.js";

/** A block with more characters than this is drawn as a crowd, with no shadows or bars. */
const MOST_DRAWN_ALONE = 24;
const colors = ["#3f74d8", "#59a84c", "#d8a53f", "#c9503f", "#8f55c9", "#3fb2ad", "#9a9aa5"];
const FIGURE_HEIGHT = 1.8;

export class View {
  readonly #renderer: THREE.WebGLRenderer;
  readonly #scene = new THREE.Scene();
  readonly #camera = new THREE.PerspectiveCamera(40);
  readonly #controls: OrbitControls;
  readonly #sun = new THREE.DirectionalLight("white", 2);
  readonly #figures = new Map<string, THREE.Object3D>();
  readonly #bodies = new Map<Target, Body>();
  readonly #crowds = new Map<string, Crowd>();
  #scenery = new THREE.Object3D();

  constructor(
    canvas: HTMLCanvasElement,
    private readonly stance: Stance,
    private readonly assets: Assets,
  ) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(1024);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#scene.add(this.#sun, new THREE.HemisphereLight("white", "#6b6b6b", 1.6));
    new ResizeObserver(() => {
      this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      this.#renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.#camera.aspect = canvas.clientWidth / canvas.clientHeight;
      this.#camera.updateProjectionMatrix();
    }).observe(canvas);
  }

  /** Sets the scene for a game that has just started. Models come in any units. */
  frame({ level, stage }: Game): void {
    const bounds = this.#boundsOf(stage.targets().find(({ model }) => model));
    const unit = Math.max(...bounds.getSize(new THREE.Vector3()).toArray()) / FIGURE_HEIGHT || 1;
    const middle = bounds.getCenter(new THREE.Vector3());
    const [from, at] = level.camera ?? [
      new THREE.Vector3(2.2, 0.8, 3.8).multiplyScalar(unit).add(middle).toArray(),
      middle.toArray(),
    ];
    const distance = this.#camera.position.set(...from).length();
    Object.assign(this.#camera, {
      near: distance / 50,
      far: distance * 50,
    }).updateProjectionMatrix();
    this.#controls.target.set(...at);
    this.#controls.update();

    const reach = 0.75 * distance;
    this.#sun.position.set(0.5, 1.2, 0.7).multiplyScalar(distance);
    const box = { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * distance };
    Object.assign(this.#sun.shadow.camera, box).updateProjectionMatrix();
    release(this.#scenery);
    this.#scene.add((this.#scenery = level.scenery()));
    if (!level.camera) this.#scenery.translateY(Math.min(bounds.min.y, 0)).scale.setScalar(unit);
    this.#scene.background = new THREE.Color(level.sky);
  }

  /** After a reload, any target may have another model or shape. */
  forgetTargets(): void {
    for (const body of this.#bodies.values()) release(body);
    for (const crowd of this.#crowds.values()) crowd.removeFromParent().dispose();
    this.#bodies.clear();
    this.#crowds.clear();
  }

  clear(): void {
    this.forgetTargets();
    this.#renderer.render(this.#scene, this.#camera);
  }

  draw(game: Game, fraction: number): void {
    const drawn = new Set<Target>();
    game.script.charts.forEach((chart, index) => {
      const targets = game.stage.targets(chart);
      const color = game.level.colors?.get(chart.name) ?? colors[index % colors.length];
      const model = targets.length > 0 ? this.#modelOf(targets[0], color) : undefined;
      if (model && targets.length > MOST_DRAWN_ALONE)
        return this.#crowdOf(chart.name, model, targets.length).update(targets, fraction);
      this.#crowds.get(chart.name)?.update([]);
      for (const target of targets) {
        const body = this.#bodies.get(target) ?? new Body(target, model, color, game.level);
        if (!body.parent) this.#scene.add(body);
        this.#bodies.set(target, body);
        body.update(fraction);
        drawn.add(target);
      }
    });
    for (const [target, body] of this.#bodies)
      if (!drawn.has(target) && this.#bodies.delete(target)) release(body);
    this.#renderer.render(this.#scene, this.#camera);
  }

  /** As it is posed now, since a clip may carry a model far from where its file left it. */
  #boundsOf(target?: Target): THREE.Box3 {
    const model = target && this.assets.find(target.model)?.model;
    const usual = new THREE.Box3().setFromArray([0, 0, 0, 0, FIGURE_HEIGHT, 0]);
    if (!model) return usual;
    const character = new Character(target, clone(model));
    character.update();
    character.updateMatrixWorld();
    const bounds = new THREE.Box3().setFromObject(character, true);
    return bounds.isEmpty() ? usual : bounds;
  }

  #modelOf({ model }: Target, color: string): THREE.Object3D | undefined {
    if (model !== "figure") return this.assets.find(model)?.model;
    if (!this.#figures.has(color)) this.#figures.set(color, createFigure(this.stance, color));
    return this.#figures.get(color);
  }

  #crowdOf(block: string, model: THREE.Object3D, count: number): Crowd {
    let crowd = this.#crowds.get(block);
    if (crowd && crowd.capacity >= count) return crowd;
    crowd?.removeFromParent().dispose();
    this.#crowds.set(block, (crowd = new Crowd(model, Math.ceil(1.5 * count))));
    crowd.traverse((mesh) => (mesh.castShadow = false));
    this.#scene.add(crowd);
    return crowd;
  }
}
