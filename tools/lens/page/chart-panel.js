// The chosen target's chart: active states lit, the last change marked, busy arrows hot.

import { leavesOf } from "#page/chart.js";
import { byId, changeDetector, hueOf, part, setText } from "#page/dom.js";
import { Drawing } from "#page/drawing.js";
import { openStateMenu } from "#page/state-menu.js";
import { Logged } from "#page/trace.js";
import { Viewport } from "#page/viewport.js";
import { causeOf, counted } from "#page/words.js";

/** @import { Chart } from "#page/chart.js" */
/** @import { Arrow } from "#page/drawing.js" */
/** @import { History } from "#page/history.js" */
/** @import { Session } from "#page/session.js" */
/** @import { Transport } from "#page/transports.js" */

const MARKS = ["active", "left", "last", "blocked", "locked"];
const RETRY_MILLISECONDS = 1500;

export class ChartPanel {
  /** @type {Drawing | null} */
  #drawing = null;
  /** @type {WeakMap<Chart, { seen: number, drawing: Drawing }>} */
  #drawings = new WeakMap();
  #loading = false;
  #viewport = new Viewport();
  #heat = byId("heat", HTMLSelectElement);
  #heatChanged = changeDetector();

  /**
   * @param {Session} session
   * @param {Transport} transport
   */
  constructor(session, transport) {
    this.session = session;
    this.transport = transport;
    this.#heat.onchange = () => session.changed();
    session.addView(() => this.#draw());
  }

  #draw() {
    const { chart, history } = this.session;
    const known = chart && this.#drawings.get(chart);
    if (chart && known?.seen !== chart.offChart.size) void this.#load(chart);
    setText(part("chart-name"), chart?.title ?? "Chart");
    const drawing = known?.drawing ?? null;
    if (drawing !== this.#drawing) {
      const sameChart = drawing?.chart === this.#drawing?.chart;
      this.#drawing = drawing;
      this.#viewport.show(drawing?.element, sameChart);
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
    const text = await this.transport.drawing(chart).catch((error) => {
      setTimeout(() => this.#retry(chart), RETRY_MILLISECONDS);
      return `The chart could not be drawn yet: ${causeOf(error)}`;
    });
    const drawing = new Drawing(chart, text);
    this.#connect(drawing);
    this.#drawings.set(chart, { seen, drawing });
    this.#loading = false;
    this.session.changed();
  }

  /** @param {Chart} chart */
  #retry(chart) {
    Object.assign(this.#drawings.get(chart) ?? {}, { seen: -1 });
    this.session.changed();
  }

  /** @param {Drawing} drawing */
  #connect({ chart, states, arrows }) {
    const { session } = this;
    for (const [id, element] of states) {
      styleOf(element).setProperty("--hue", String(hueOf(id)));
      element.addEventListener("click", (event) => {
        event.stopPropagation();
        const state = chart.states[id];
        if (!state) return;
        Object.assign(session.wanted, { kind: Logged.ENTERED, state: state.key });
        session.asked = { ...state.place };
        if (session.game) openStateMenu(session.game, state, /** @type {MouseEvent} */ (event));
        session.changed();
      });
    }
    for (const { rule, element } of arrows) {
      element.classList.toggle("direct", rule === 0);
      const place = chart.rules[rule - 1]?.place;
      if (place?.line) element.addEventListener("click", () => session.showLine(place));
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
    const active = history.visitsAt(frame).map(({ state }) => state);
    this.#viewport.focusOn(drawing.states.get(leavesOf(active)[0]?.id));
    for (const state of active) {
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
}

/** @param {Element} element */
function styleOf(element) {
  return /** @type {SVGElement | HTMLElement} */ (element).style;
}
