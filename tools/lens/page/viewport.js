// Which part of a chart's drawing is in view, and how large.

import { drag, part } from "#page/dom.js";

/** A drawing opens no smaller than this, at which its names can still be read. */
const LEAST_READABLE = 0.85;
const LARGEST_FIT = 1.5;
const [LEAST_SCALE, MOST_SCALE] = [0.02, 6];
const MARGIN = 14;
const BUTTON_FACTOR = 1.4;

/**
 * `x` and `y` move the drawing's middle from the paper's, in pixels. A `scale` may be a word for
 * one that follows the paper's size.
 * @typedef {{ scale: number | "readable" | "whole", x: number, y: number }} View
 */

export class Viewport {
  /** @type {SVGSVGElement | null} */
  #svg = null;
  /** @type {View} */
  #view = { scale: "readable", x: 0, y: 0 };
  /** What is kept in view, until the user looks elsewhere. @type {Element | undefined} */
  #focus;
  #paper = part("paper");

  constructor() {
    const paper = this.#paper;
    paper.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    paper.onpointerdown = (event) => this.#pan(event);
    part("fit").onclick = paper.ondblclick = () => this.#place({ scale: "whole", x: 0, y: 0 });
    part("chart-in").onclick = () => this.#zoomOnFocus(BUTTON_FACTOR);
    part("chart-out").onclick = () => this.#zoomOnFocus(1 / BUTTON_FACTOR);
    new ResizeObserver(() => {
      this.#place(this.#view);
      this.#reveal();
    }).observe(paper);
  }

  /**
   * @param {Element | undefined} element a drawing, or the boxes that stand in for one
   * @param {boolean} keepsView
   */
  show(element, keepsView) {
    this.#svg = element instanceof SVGSVGElement ? element : null;
    this.#paper.replaceChildren(element ?? "");
    part("chart-zoom").hidden = !this.#svg;
    this.#place(keepsView ? this.#view : { scale: "readable", x: 0, y: 0 });
  }

  /** @param {Element | undefined} element */
  focusOn(element) {
    if (element === this.#focus) return;
    this.#focus = element;
    this.#reveal();
  }

  #reveal() {
    if (!this.#focus?.isConnected) return;
    if (!this.#svg) return this.#focus.scrollIntoView({ block: "nearest" });
    const [box, paper] = [this.#focus, this.#paper].map((each) => each.getBoundingClientRect());
    const right = (paper.left + paper.right - box.left - box.right) / 2;
    const down = (paper.top + paper.bottom - box.top - box.bottom) / 2;
    const isInside =
      Math.abs(right) <= (paper.width - box.width) / 2 &&
      Math.abs(down) <= (paper.height - box.height) / 2;
    if (isInside) return;
    const { scale, x, y } = this.#view;
    const whole = this.#svg.getBoundingClientRect();
    /** No more bare paper is shown than has to be. @type {(by: number, over: number) => number} */
    const within = (by, over) => Math.sign(by) * Math.min(Math.abs(by), Math.max(0, over / 2));
    this.#place({
      scale,
      x: within(x + right, whole.width - paper.width),
      y: within(y + down, whole.height - paper.height),
    });
  }

  #scale() {
    const { scale } = this.#view;
    if (typeof scale === "number" || !this.#svg) return Number(scale);
    const { width, height } = this.#svg.viewBox.baseVal;
    const { clientWidth, clientHeight } = this.#paper;
    const fit = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    return Math.max(scale === "whole" ? LEAST_SCALE : LEAST_READABLE, Math.min(LARGEST_FIT, fit));
  }

  /** @param {View} view */
  #place(view) {
    this.#view = view;
    if (!this.#svg) return;
    const [scale, box] = [this.#scale(), this.#svg.viewBox.baseVal];
    const [width, height] = [box.width * scale, box.height * scale];
    Object.assign(this.#svg.style, {
      width: `${width}px`,
      height: `${height}px`,
      left: `${(this.#paper.clientWidth - width) / 2 + view.x}px`,
      top: `${(this.#paper.clientHeight - height) / 2 + view.y}px`,
    });
  }

  /**
   * @param {number} factor
   * @param {number} x the point that stays, from the paper's middle
   * @param {number} y
   */
  #zoom(factor, x, y) {
    const before = this.#view;
    const scale = Math.max(LEAST_SCALE, Math.min(MOST_SCALE, this.#scale() * factor));
    const grown = scale / this.#scale();
    this.#place({ scale, x: x + (before.x - x) * grown, y: y + (before.y - y) * grown });
  }

  /** @param {number} factor */
  #zoomOnFocus(factor) {
    this.#zoom(factor, 0, 0);
    this.#reveal();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!this.#svg) return;
    event.preventDefault();
    const { left, top, width, height } = this.#paper.getBoundingClientRect();
    const [x, y] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    this.#zoom(2 ** (-event.deltaY / 400), x, y);
  }

  /** @param {PointerEvent} pressed */
  #pan(pressed) {
    const { scale, x, y } = this.#view;
    drag(pressed, ({ clientX, clientY }) =>
      this.#place({ scale, x: x + clientX - pressed.clientX, y: y + clientY - pressed.clientY }),
    );
  }
}
