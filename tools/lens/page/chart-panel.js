// The chosen target's chart: active states lit, the last change marked, busy arrows hot.

import { byId, changeDetector, drag, hueOf, part, setText } from "#page/dom.js";
import { Drawing } from "#page/drawing.js";
import { Logged } from "#page/trace.js";
import { counted } from "#page/words.js";

/** @import { Chart } from "#page/chart.js" */
/** @import { Arrow } from "#page/drawing.js" */
/** @import { History } from "#page/history.js" */
/** @import { Session } from "#page/session.js" */
/** @import { Source } from "#page/source.js" */

const MARKS = ["active", "left", "last", "blocked", "locked"];
const LARGEST_FIT = 1.5;
const MARGIN = 14;

export class ChartPanel {
  /** @type {Drawing | null} */
  #drawing = null;
  /** @type {WeakMap<Chart, { seen: number, drawing: Drawing }>} */
  #drawings = new WeakMap();
  #loading = false;
  #view = { zoom: 1, x: 0, y: 0 };
  #paper = part("paper");
  #heat = byId("heat", HTMLSelectElement);
  #heatChanged = changeDetector();

  /**
   * @param {Session} session
   * @param {Source} source
   */
  constructor(session, source) {
    this.session = session;
    this.source = source;
    this.#heat.onchange = () => session.changed();
    this.#paper.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    this.#paper.onpointerdown = (event) => this.#pan(event);
    part("fit").onclick = this.#paper.ondblclick = () => this.#place({ zoom: 1, x: 0, y: 0 });
    new ResizeObserver(() => this.#place(this.#view)).observe(this.#paper);
    session.addView(() => this.#draw());
  }

  #draw() {
    const { chart, history } = this.session;
    const known = chart && this.#drawings.get(chart);
    if (chart && known?.seen !== chart.offChart.size) void this.#load(chart);
    setText(part("chart-name"), chart?.name || "Chart");
    const drawing = known?.drawing ?? null;
    if (drawing !== this.#drawing) {
      const sameChart = drawing?.chart === this.#drawing?.chart;
      this.#drawing = drawing;
      this.#paper.replaceChildren(drawing?.element ?? "");
      this.#place(sameChart ? this.#view : { zoom: 1, x: 0, y: 0 });
    }
    if (!drawing || !history) return;
    this.#mark(drawing, history);
    if (this.#heatChanged(drawing, history, this.session.trace.parsed, this.#heat.value))
      this.#showHeat(drawing, history);
  }

  /** @param {Chart} chart */
  async #load(chart) {
    if (this.#loading) return;
    this.#loading = true;
    const seen = chart.offChart.size;
    const text = await this.source.drawing(chart).catch(() => "The chart could not be drawn.");
    const drawing = new Drawing(chart, text);
    this.#connect(drawing);
    this.#drawings.set(chart, { seen, drawing });
    this.#loading = false;
    this.session.changed();
  }

  /** @param {Drawing} drawing */
  #connect({ chart, states, arrows }) {
    const { session } = this;
    for (const [id, element] of states) {
      styleOf(element).setProperty("--hue", String(hueOf(id)));
      element.addEventListener("click", (event) => {
        event.stopPropagation();
        Object.assign(session.wanted, { kind: Logged.ENTERED, path: chart.states[id]?.path ?? "" });
        session.line = chart.states[id]?.line ?? 0;
        session.changed();
      });
    }
    for (const { rule, element } of arrows) {
      element.classList.toggle("direct", rule === 0);
      const line = chart.rules[rule - 1]?.line;
      if (line) element.addEventListener("click", () => session.showLine(line));
    }
  }

  /**
   * @param {Drawing} drawing
   * @param {History} history
   */
  #mark(drawing, history) {
    const { frame } = this.session;
    /** @type {[Element | undefined, string][]} */
    const marks = [];
    const locked = [...history.locks.values()].map((spans) => spans.at(frame)?.path);
    for (const { state } of history.visitsAt(frame)) {
      marks.push([drawing.states.get(state.id), "active"]);
      if (locked.includes(state.path)) marks.push([drawing.states.get(state.id), "locked"]);
    }
    for (const change of history.changes.during(history.changes.at(frame)?.frame ?? -1)) {
      if (change.chart !== drawing.chart) continue;
      marks.push([drawing.arrowOf(change.key)?.element, "last"]);
      marks.push([drawing.states.get(change.source), "left"]);
    }
    for (const news of history.refusals.during(frame))
      for (const arrow of drawing.arrows)
        if (news.kind === "refused" && news.rule && arrow.rule === news.rule)
          marks.push([arrow.element, "blocked"]);

    for (const element of drawing.element.querySelectorAll(MARKS.map((mark) => `.${mark}`).join()))
      element.classList.remove(...MARKS);
    for (const [element, mark] of marks) element?.classList.add(mark);
  }

  /**
   * @param {Drawing} drawing
   * @param {History} history
   */
  #showHeat(drawing, history) {
    /** @type {Map<Arrow | undefined, number>} */
    const counts = new Map();
    /** @type {(key: string, count: number) => unknown} */
    const add = (key, count) => {
      const arrow = drawing.arrowOf(key);
      return arrow && counts.set(arrow, (counts.get(arrow) ?? 0) + count);
    };
    if (this.#heat.value === "all") drawing.chart.changes.forEach((count, key) => add(key, count));
    else
      for (const { chart, key } of history.changes.values) if (chart === drawing.chart) add(key, 1);

    const most = Math.max(1, ...counts.values());
    for (const arrow of drawing.arrows) {
      const count = counts.get(arrow) ?? 0;
      const { element } = arrow;
      styleOf(element).setProperty("--heat", Math.sqrt(count / most).toFixed(2));
      element.setAttribute("data-taken", String(count));
      const title =
        element.querySelector("title") ??
        element.appendChild(document.createElementNS(element.namespaceURI, "title"));
      setText(title, `Taken ${counted(count, "time")}`);
    }
    setText(part("heat-most"), most.toLocaleString("en"));
  }

  /** @param {{ zoom: number, x: number, y: number }} view */
  #place(view) {
    const svg = this.#drawing?.element;
    this.#view = view;
    part("fit").hidden = view.zoom === 1 && !view.x && !view.y;
    if (!(svg instanceof SVGSVGElement)) return;
    const { width, height } = svg.viewBox.baseVal;
    const { clientWidth, clientHeight } = this.#paper;
    const fit = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    const scale = Math.max(0.01, Math.min(LARGEST_FIT, fit)) * view.zoom;
    Object.assign(svg.style, {
      width: `${width * scale}px`,
      height: `${height * scale}px`,
      left: `${(clientWidth - width * scale) / 2 + view.x}px`,
      top: `${(clientHeight - height * scale) / 2 + view.y}px`,
    });
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    if (!(this.#drawing?.element instanceof SVGSVGElement)) return;
    event.preventDefault();
    const box = this.#paper.getBoundingClientRect();
    const x = event.clientX - box.left - box.width / 2;
    const y = event.clientY - box.top - box.height / 2;
    const before = this.#view;
    const zoom = Math.max(0.5, Math.min(40, before.zoom * 2 ** (-event.deltaY / 400)));
    const factor = zoom / before.zoom;
    this.#place({ zoom, x: x + (before.x - x) * factor, y: y + (before.y - y) * factor });
  }

  /** @param {PointerEvent} pressed */
  #pan(pressed) {
    const { zoom, x, y } = this.#view;
    drag(pressed, ({ clientX, clientY }) =>
      this.#place({ zoom, x: x + clientX - pressed.clientX, y: y + clientY - pressed.clientY }),
    );
  }
}

/** @param {Element} element */
function styleOf(element) {
  return /** @type {SVGElement | HTMLElement} */ (element).style;
}
