// A chart as Graphviz laid it out, with its states and arrows found for lighting.

import { isWithin } from "#page/chart.js";
import { make, setText } from "#page/dom.js";

/** @import { Chart, State } from "#page/chart.js" */

/**
 * `rule` is 0 for a change that no rule made.
 * @typedef {{ rule: number, from: number, to: number, element: Element }} Arrow
 */

export class Drawing {
  /** @type {Arrow[]} */
  arrows = [];
  /** By id. @type {Map<number, Element>} */
  states = new Map();
  /** @type {Map<string, Arrow | undefined>} */
  #arrowsByChange = new Map();

  /**
   * @param {Chart} chart
   * @param {string} text a line with each arrow's rule, source and target, and then the SVG; or
   *   a sentence that says why there is no drawing
   */
  constructor(chart, text) {
    this.chart = chart;
    const lineEnd = text.indexOf("\n");
    const svg = text.startsWith("arrows") ? parseSvg(text.slice(lineEnd + 1)) : null;
    /** @type {SVGSVGElement | HTMLElement} */
    this.element =
      svg ?? make("div", "boxes", make("p", "quiet", text), this.#box(chart.states[0]));
    if (!svg) return;
    for (const element of svg.querySelectorAll(".state"))
      this.states.set(Number(element.id.slice(1)), element);
    const ends = text.slice(0, lineEnd).split(" ");
    for (const element of svg.querySelectorAll(".arrow")) {
      const [rule, from, to] = (ends[Number(element.id.slice(1))] ?? "").split(",").map(Number);
      if (rule >= 0) this.arrows.push({ rule, from, to, element });
    }
  }

  /**
   * The arrow that shows a change.
   * @param {string} key from changeKey
   */
  arrowOf(key) {
    if (!this.#arrowsByChange.has(key)) {
      const [rule, source, target] = key.split(" ").map(Number);
      const same = this.arrows.filter((arrow) => arrow.rule === rule && arrow.to === target);
      const exact = same.find((arrow) => arrow.from === source);
      const outer = same.find((arrow) => isWithin(this.chart.states[source], arrow.from));
      this.#arrowsByChange.set(key, rule ? (exact ?? outer ?? same[0]) : exact);
    }
    return this.#arrowsByChange.get(key);
  }

  /**
   * @param {State} state
   * @returns {HTMLElement}
   */
  #box(state) {
    const box = make("div", state.id ? "state" : "", state.id > 0 && make("span", "", state.name));
    for (const child of state.children) box.append(this.#box(child));
    if (state.id) this.states.set(state.id, box);
    return box;
  }
}

/** @param {string} text */
function parseSvg(text) {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  if (!(parsed instanceof SVGSVGElement)) return null;
  const svg = document.importNode(parsed, true);
  // Graphviz puts its own names for things into tooltips, and white paper behind them.
  for (const extra of svg.querySelectorAll("title, .graph > polygon")) extra.remove();
  for (const text of svg.querySelectorAll("text")) setText(text, text.textContent ?? "");
  return svg;
}
