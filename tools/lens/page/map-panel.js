// The stage at the cursor, from above or from the side. A click chooses a target.

import { byId, changeDetector, drag, freshContext, part, watchBox } from "#page/dom.js";
import { MapBrush, paintPortrait, paintStage } from "#page/map-paint.js";
import { actorsOf } from "#page/scene.js";

/** @import { Point } from "#page/presence.js" */
/** @import { Actor } from "#page/scene.js" */
/** @import { Session } from "#page/session.js" */
/** @import { Target } from "#page/trace.js" */

const MARGIN = 34;
const LEAST_METRES = 4;
const CLICK_PIXELS = 14;
/** A view that still holds everything is kept until it could be this much closer. */
const SLACK = 2;

export class MapPanel {
  /** Its centre is in metres across and down. */
  #view = { x: 0, y: 0, scale: 0 };
  #fits = true;
  /** @type {Actor[]} */
  #actors = [];
  /** The most that each skeleton has reached, so that its portrait keeps still. */
  #reaches = /** @type {WeakMap<Target, number>} */ (new WeakMap());
  #canvas = byId("map-canvas", HTMLCanvasElement);
  #portrait = byId("skeleton", HTMLCanvasElement);
  #side = byId("map-side", HTMLSelectElement);
  #changed = changeDetector();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.box = watchBox(this.#canvas, () => session.changed());
    this.#canvas.onpointerdown = (event) => this.#press(event);
    this.#canvas.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    part("map-fit").onclick = this.#side.onchange = () => this.#look({ x: 0, y: 0, scale: 0 });
    part("map-toggle").onclick = () => {
      session.mapOpen = !session.mapOpen;
      session.changed();
    };
    session.addView(() => this.#draw());
  }

  /** @param {{ x: number, y: number, scale: number }} view with a scale of 0 it fits by itself */
  #look(view) {
    this.#view = view;
    this.#fits = !view.scale;
    this.session.changed();
  }

  /** @param {Point} point */
  #flatten([x, y, z]) {
    return [x, this.#side.value === "above" ? z : -y];
  }

  /**
   * @param {Point} point
   * @returns {[number, number]}
   */
  #project(point) {
    const [x, y] = this.#flatten(point);
    const { scale } = this.#view;
    return [
      this.box.width / 2 + (x - this.#view.x) * scale,
      this.box.height / 2 + (y - this.#view.y) * scale,
    ];
  }

  #fit() {
    const { width, height } = this.box;
    const points = this.#actors.map(({ at }) => at);
    const [across, down] = [0, 1].map((axis) => {
      const values = points.map((point) => this.#flatten(point)[axis]);
      const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
      const high = values.reduce((a, b) => Math.max(a, b), low);
      const room = Math.max(MARGIN, (axis ? height : width) - 2 * MARGIN);
      return { middle: (low + high) / 2, scale: room / Math.max(LEAST_METRES, high - low) };
    });
    const scale = 0.9 * Math.min(across.scale, down.scale);
    const holdsAll = points.every((point) => {
      const [x, y] = this.#project(point);
      return Math.min(x, width - x, y, height - y) >= MARGIN / 2;
    });
    if (!holdsAll || scale > this.#view.scale * SLACK)
      this.#view = { x: across.middle, y: down.middle, scale };
  }

  #draw() {
    const { trace, frame, history, mapOpen } = this.session;
    const { width, height } = this.box;
    const open = trace.hasPlaces && mapOpen;
    part("map-toggle").hidden = !trace.hasPlaces;
    part("map-toggle").ariaPressed = String(open);
    part("map").hidden = !open;
    part("map-fit").hidden = this.#fits;
    const look = [width, height, this.#view, document.documentElement.dataset.theme];
    const progress = frame < trace.ticks.length || trace.parsed;
    if (!open || !width || !this.#changed(trace, frame, progress, history, ...look)) return;
    this.#actors = actorsOf(this.session);
    if (this.#fits) this.#fit();
    const chosen = this.#actors.find(({ target }) => target === history?.target);
    const camera = { project: this.#project.bind(this), scale: this.#view.scale };
    const brush = new MapBrush(freshContext(this.#canvas, width, height), camera);
    brush.grid(width, height);
    paintStage(brush, this.#actors, chosen);
    this.#canvas.ariaLabel = this.#describe(chosen);
    this.#drawPortrait(chosen);
  }

  /**
   * The picture in words.
   * @param {Actor | undefined} chosen
   */
  #describe(chosen) {
    if (!chosen) return "The stage";
    const place = chosen.at.map((metres) => Number(metres.toFixed(2))).join(", ");
    const figures = chosen.figures.map(({ name }) => name || "a goal");
    return [`${chosen.target.name} at ${place}`, ...figures].join("; ");
  }

  /** @param {Actor | undefined} chosen */
  #drawPortrait(chosen) {
    this.#portrait.hidden = !chosen?.joints.length;
    if (!chosen?.joints.length) return;
    const size = Math.round(Math.min(170, 0.36 * Math.min(this.box.width, this.box.height)));
    const reach = chosen.joints.reduce(
      (most, { at: [x, y, z] }) => Math.max(most, y, 1.6 * Math.hypot(x, z)),
      this.#reaches.get(chosen.target) ?? 0.01,
    );
    this.#reaches.set(chosen.target, reach);
    this.#portrait.style.width = this.#portrait.style.height = `${size}px`;
    paintPortrait(freshContext(this.#portrait, size, size), chosen, size, reach);
  }

  /** @param {PointerEvent} pressed */
  #press(pressed) {
    let [nearest, least] = [/** @type {Actor | null} */ (null), CLICK_PIXELS];
    for (const actor of this.#actors) {
      const [x, y] = this.#project(actor.at);
      const distance = Math.hypot(x - pressed.offsetX, y - pressed.offsetY);
      if (distance < least && !actor.target.isScenery) [nearest, least] = [actor, distance];
    }
    if (nearest) return this.session.choose(nearest.target);
    const { x, y, scale } = this.#view;
    drag(pressed, ({ clientX, clientY }) => {
      const [right, down] = [clientX - pressed.clientX, clientY - pressed.clientY];
      this.#look({ x: x - right / scale, y: y - down / scale, scale });
    });
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    const before = this.#view;
    const scale = Math.max(1e-3, Math.min(2000, before.scale * 2 ** (-event.deltaY / 400)));
    const shift = 1 / before.scale - 1 / scale;
    const x = before.x + (event.offsetX - this.box.width / 2) * shift;
    this.#look({ x, y: before.y + (event.offsetY - this.box.height / 2) * shift, scale });
  }
}
