// The side panel: how many targets are in each state, and the targets themselves.

import { leavesOf } from "#page/chart.js";
import { byId, changeDetector, make, part, setText, swatch, watchBox } from "#page/dom.js";

/** @import { State } from "#page/chart.js" */
/** @import { Session } from "#page/session.js" */
/** @import { Target } from "#page/trace.js" */

const ROW_HEIGHT = 26;
/** Past this many states, a chart lists only those that have targets. */
const MOST_EMPTY_STATES = 40;
const MOST_STATE_ROWS = 200;

export class TargetList {
  /** @type {Target[]} */
  #shown = [];
  /** @type {{ state: State, row: HTMLElement, count: HTMLElement }[]} */
  #stateRows = [];
  #search = byId("target-search", HTMLInputElement);
  #scroller = part("targets");
  #listChanged = changeDetector();
  #rowsChanged = changeDetector();
  #chosenChanged = changeDetector();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.box = watchBox(this.#scroller, () => session.changed());
    this.#search.oninput = () => {
      session.filter.words = this.#search.value;
      session.changed();
    };
    this.#search.onkeydown = ({ key }) => {
      if (key !== "Enter" || !this.#shown.length) return;
      session.choose(this.#shown[0]);
      this.#search.blur();
    };
    session.addView(() => {
      this.#drawStates();
      this.#drawTargets();
    });
  }

  /** @param {number} direction */
  step(direction) {
    const at = this.#shown.findIndex((target) => target === this.session.history?.target);
    const next = this.#shown[at < 0 ? 0 : at + direction];
    if (next) this.session.choose(next);
  }

  #drawStates() {
    const { trace, census } = this.session;
    const states = [...trace.charts.values()]
      .filter((chart) => chart.states.length > 1 && census.count(chart.states[0]))
      .flatMap((chart) => [chart.states[0], ...chart.outline()])
      .filter((state) => state.chart.states.length <= MOST_EMPTY_STATES || census.count(state))
      .slice(0, MOST_STATE_ROWS);
    const before = this.#stateRows;
    if (states.length !== before.length || states.some((state, at) => state !== before[at].state)) {
      this.#stateRows = states.map((state) => this.#makeStateRow(state));
      part("census").replaceChildren(...this.#stateRows.map(({ row }) => row));
    }
    for (const { state, row, count } of this.#stateRows) {
      const share = census.count(state) / census.count(state.chart.states[0]);
      setText(count, census.count(state).toLocaleString("en"));
      row.style.setProperty("--share", share.toFixed(3));
      row.classList.toggle("empty", !share);
      row.ariaPressed = String(state.key === this.session.filter.state);
    }
  }

  /** @param {State} state */
  #makeStateRow(state) {
    const count = make("span", "count");
    const name = make("span", "name", state.id ? state.name : state.chart.title);
    const dot = state.id > 0 && swatch(state.id);
    const row = make("button", state.id ? "state-row" : "chart-row", dot, name, count);
    row.title = "List only these targets";
    row.style.setProperty("--depth", String(Math.max(0, state.depth - 1)));
    row.onclick = () => {
      const { filter } = this.session;
      filter.state = filter.state === state.key ? "" : state.key;
      this.session.changed();
    };
    return { state, row, count };
  }

  #drawTargets() {
    const { trace, census, history } = this.session;
    const { state: key, words: typed } = this.session.filter;
    // A state that has no row could not be clicked to lift the filter.
    const filter = this.#stateRows.some(({ state }) => state.key === key) && key;
    if (this.#search.value !== typed) this.#search.value = typed;
    const words = typed.trim().toLowerCase();
    const moment = filter && census.position;
    if (this.#listChanged(trace, trace.targets.length, words, filter, moment)) {
      this.#shown = trace.targets.filter(
        (target) =>
          !target.isScenery &&
          (!filter || census.statesOf(target).some((state) => state.key === filter)) &&
          (target.name.toLowerCase().includes(words) || String(target.handle) === words),
      );
      part("target-rows").style.height = `${this.#shown.length * ROW_HEIGHT}px`;
      part("no-targets").hidden = this.#shown.length > 0;
    }
    if (this.#chosenChanged(history)) this.#revealChosen();
    const first = Math.floor(this.box.scroll / ROW_HEIGHT);
    const end = first + Math.ceil(this.box.height / ROW_HEIGHT) + 1;
    if (!this.#rowsChanged(this.#shown, first, end, history, census.position)) return;
    const rows = this.#shown
      .slice(first, end)
      .map((target, at) => this.#makeRow(target, first + at));
    part("target-rows").replaceChildren(...rows);
  }

  #revealChosen() {
    const at = this.#shown.findIndex((target) => target === this.session.history?.target);
    const { scrollTop, clientHeight } = this.#scroller;
    const lowest = (at + 1) * ROW_HEIGHT - clientHeight;
    if (at >= 0) this.#scroller.scrollTop = Math.min(at * ROW_HEIGHT, Math.max(scrollTop, lowest));
  }

  /**
   * @param {Target} target
   * @param {number} position
   */
  #makeRow(target, position) {
    const active = this.session.census.statesOf(target);
    const leaves = leavesOf(active).sort((a, b) => a.slot - b.slot);
    const where =
      leaves.map(({ label }) => label).join(", ") || (active.length ? "stopped" : "absent");
    const row = make(
      "div",
      active.length ? "target" : "target empty",
      make("span", "name", target.name),
      target.faults > 0 && make("span", "fault-mark", "fault"),
      make("span", "where", where),
      leaves[0] && swatch(leaves[0].id),
    );
    row.role = "option";
    row.title = `${target.name}, target ${target.handle}`;
    row.ariaSelected = String(target === this.session.history?.target);
    row.style.top = `${position * ROW_HEIGHT}px`;
    // Rows are replaced as a live game runs, so a whole click may never land on one.
    row.onpointerdown = () => this.session.choose(target);
    return row;
  }
}
