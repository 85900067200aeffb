// What the examples' C files give their scripts: the ground, the scenery and the camera.
import type { Script, Stage, Target } from "stance";
import * as THREE from "three";

export type Level = {
  sky: string;
  /** Where the camera stands and what it looks at. Without it, the camera frames the first model. */
  camera?: [from: THREE.Vector3Tuple, at: THREE.Vector3Tuple];
  scenery(): THREE.Object3D;
  /** By the names of blocks. */
  colors?: Map<string, string>;
  /** The first target's variables to show. By default, the first few. */
  shown?: string[];
  /** The ground's height, on which everything is drawn and feet are planted. */
  height?(x: number, z: number): number;
  start?(stage: Stage, script: Script): void;
  beforeTick?(stage: Stage): void;
  /** Adds to a character's model, as with a weapon. */
  dress?(target: Target, model: THREE.Object3D): void;
};

function solid(geometry: THREE.BufferGeometry, color: string): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color }));
  return Object.assign(mesh, { castShadow: true, receiveShadow: true });
}

function floor(radius: number, color: string): THREE.Mesh {
  const disc = new THREE.RingGeometry(0, radius, 64, 32).rotateX(-Math.PI / 2);
  return Object.assign(solid(disc, color), { castShadow: false });
}

const plain: Level = {
  sky: "#b9cde6",
  scenery: () =>
    floor(30, "#8fae7b").add(new THREE.GridHelper(20, 20, "#6f8d5f", "#7d9c6b").translateY(0.005)),
};

const LEDGE_WIDTH = 2;
const ledges = [
  [-0.5, 1.5],
  [2.5, 3],
  [5.5, 2],
  [-3.5, 3],
];

const platformer: Level = {
  colors: new Map(Object.entries({ Spikes: "#c9503f", Mine: "#c9503f", Coin: "#f2c230" })),
  shown: ["coins"],
  sky: "#b9cde6",
  camera: [
    [0, 4, 14],
    [0, 2.3, 0],
  ],
  scenery: () =>
    floor(30, "#8fae7b").add(
      ...ledges.map(([x, y]) =>
        solid(new THREE.BoxGeometry(LEDGE_WIDTH, 0.3, 1.4).translate(x, y - 0.15, 0), "#9a7248"),
      ),
    ),
  start(stage, script) {
    const coin = script.charts.find(({ name }) => name === "Coin");
    if (!coin) return;
    for (const spare of stage.targets(coin)) spare.remove();
    for (const [x, y] of ledges) stage.spawn(coin, { position: [x, y + 0.8, 0] });
  },
  beforeTick(stage) {
    const hero = stage.find("Hero");
    if (!hero || !("ground" in hero.vars)) return;
    const at = hero.position;
    const below = ledges.filter(
      ([x, y]) => Math.abs(at.x - x) < LEDGE_WIDTH / 2 + 0.15 && at.y >= y,
    );
    hero.vars.ground = Math.max(0, ...below.map(([, y]) => y));
  },
};

const flagstones = (x: number, z: number) =>
  0.14 * Math.sin(0.9 * x) * Math.cos(0.8 * z) + 0.07 * Math.sin(1.7 * z + x);

const dungeon: Level = {
  colors: new Map(Object.entries({ Post: "#55515e", Fireball: "#ff7a1a", Potion: "#e0457b" })),
  shown: ["hp", "stamina"],
  sky: "#1b1a24",
  camera: [
    [0, 10.5, 12.5],
    [0, 0, 1],
  ],
  height: flagstones,
  scenery() {
    const mesh = floor(9.3, "#6d6875");
    const { position } = mesh.geometry.attributes;
    for (let at = 0; at < position.count; at++)
      position.setY(at, flagstones(position.getX(at), position.getZ(at)));
    mesh.geometry.computeVertexNormals();
    return mesh;
  },
  dress({ kind }, model) {
    const blades: Record<string, number> = { Hero: 0.95, Goblin: 0.5, Brute: 1.1, King: 1.5 };
    if (!Object.hasOwn(blades, kind)) return;
    const [length, width] = [blades[kind], kind === "Brute" ? 0.16 : 0.06];
    const blade = new THREE.BoxGeometry(width, width, length).translate(0, 0, length / 2);
    model.getObjectByName("RightHand")?.add(solid(blade, "#e4e8f0"));
  },
};

const field: Level = {
  ...plain,
  camera: [
    [0, 15, 25],
    [0, 0, 2],
  ],
};

export const levels: Record<string, Level> = { plain, platformer, dungeon, field };
