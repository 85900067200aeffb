// How one target is drawn: by its model, or else its shape, with its health and live hitboxes.
import type { Target } from "stance";
import { Character } from "stance/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Level } from "./levels.js";

const UP = new THREE.Vector3(0, 1, 0);

/** Frees what `root` has on the graphics card. Three uploads again whatever is still in use. */
export function release(root: THREE.Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material, skeleton } = object as THREE.SkinnedMesh;
    if (geometry && !("isSprite" in object)) geometry.dispose();
    for (const each of [material ?? []].flat()) each.dispose();
    skeleton?.dispose();
  });
}

function shapeOf({ shape: { radius, size, offset } }: Target, color: string): THREE.Object3D {
  const geometry =
    radius > 0 ? new THREE.SphereGeometry(radius) : new THREE.BoxGeometry(size.x, size.y, size.z);
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color }));
  mesh.position.copy(offset);
  mesh.visible = radius > 0 || size.x > 0;
  return mesh;
}

/** It follows the variables `size`, `flash`, `warning` and `hp`, where the script has them. */
export class Body extends THREE.Group {
  readonly #figure: THREE.Object3D;
  readonly #materials: THREE.MeshStandardMaterial[] = [];
  readonly #health = new THREE.Sprite(new THREE.SpriteMaterial({ color: "#5fd18f" }));
  readonly #hitboxes = new THREE.Group();
  #fullHealth = 0;

  constructor(
    readonly target: Target,
    model: THREE.Object3D | undefined,
    color: string,
    private readonly level: Level,
  ) {
    super();
    this.#figure = model
      ? new Character(target, clone(model))
      : new THREE.Group().add(shapeOf(target, color));
    if (model) level.dress?.(target, this.#figure);
    this.#figure.traverse((object) => {
      const mesh = object as THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;
      mesh.castShadow = true;
      if (mesh.material?.emissive?.getHex() === 0)
        this.#materials.push((mesh.material = mesh.material.clone()));
    });
    this.add(this.#figure, this.#health, this.#hitboxes);
  }

  update(fraction: number): void {
    const [figure, target] = [this.#figure, this.target];
    const { size = 1, flash = 0, warning = 0, hp = 0 } = target.vars;
    if (figure instanceof Character) figure.update(fraction);
    else {
      const { position, yaw } = target.placement(fraction);
      figure.position.copy(position);
      figure.rotation.y = yaw;
    }
    figure.scale.setScalar(size);
    this.position.y = this.level.height?.(figure.position.x, figure.position.z) ?? 0;
    for (const { emissive } of this.#materials)
      emissive.setRGB(flash + 0.6 * warning, 0.85 * flash + 0.08 * warning, 0.5 * flash);

    this.#fullHealth = Math.max(this.#fullHealth, hp);
    this.#health.visible = hp > 0;
    this.#health.position.copy(figure.position).addScaledVector(UP, 2.1 * size);
    this.#health.scale.set((0.9 * hp) / (this.#fullHealth || 1), 0.08, 1);
    this.#showHitboxes(fraction);
  }

  #showHitboxes(fraction: number): void {
    for (const old of this.#hitboxes.children) (old as THREE.Mesh).geometry.dispose();
    this.#hitboxes.clear();
    for (const { kind, from, to, radius } of this.target.boxes(fraction)) {
      if (kind !== "hitbox") continue;
      const axis = new THREE.Vector3().subVectors(to, from);
      const mesh = new THREE.Mesh(new THREE.CapsuleGeometry(radius, axis.length()), hitboxMaterial);
      mesh.position.copy(from).addScaledVector(axis, 0.5);
      if (axis.length() > 0) mesh.quaternion.setFromUnitVectors(UP, axis.normalize());
      this.#hitboxes.add(mesh);
    }
  }
}

const hitboxMaterial = new THREE.MeshBasicMaterial({
  color: "#ff9d42",
  transparent: true,
  opacity: 0.3,
  depthWrite: false,
});
