// Where every target is at one frame. It moves by playing the trace's log forward or back.

import { LOGGED_KINDS, Logged } from "#page/trace.js";

/** @import { State } from "#page/chart.js" */
/** @import { Target, Trace } from "#page/trace.js" */

export class Census {
  /** How much of the log has been played. */
  position = 0;
  /** By state index. @type {number[]} */
  #counts = [];
  /** By target index. @type {State[][]} */
  #active = [];

  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
  }

  /** @param {number} frame */
  moveTo(frame) {
    const end = this.trace.logAfter(frame);
    while (this.#counts.length < this.trace.states.length) this.#counts.push(0);
    while (this.#active.length < this.trace.targets.length) this.#active.push([]);
    while (this.position < end) this.#play(this.position++, true);
    while (this.position > end) this.#play(--this.position, false);
  }

  /**
   * For a chart's root, the number of its targets.
   * @param {State} state
   */
  count(state) {
    return this.#counts[state.index] ?? 0;
  }

  /**
   * In no order, and with the chart's root. Empty for a target that is not there.
   * @param {Target} target
   */
  statesOf(target) {
    return this.#active[target.index] ?? [];
  }

  /**
   * @param {number} entry
   * @param {boolean} forward
   */
  #play(entry, forward) {
    const who = this.trace.log.who.values[entry];
    const kind = who % LOGGED_KINDS;
    if (kind > Logged.LEFT) return;
    const state = this.trace.states[this.trace.log.state.values[entry]];
    const active = this.#active[(who - kind) / LOGGED_KINDS];
    if ((kind === Logged.LEFT) === forward) {
      active[active.indexOf(state)] = active[active.length - 1];
      active.pop();
      this.#counts[state.index]--;
    } else {
      active.push(state);
      this.#counts[state.index]++;
    }
  }
}
