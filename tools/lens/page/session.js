// What the user is looking at. Every view draws from this, and every control changes it.

import { Census } from "#page/census.js";
import { History } from "#page/history.js";
import { search } from "#page/search.js";
import { Logged, Trace } from "#page/trace.js";

/** @import { Place } from "#page/chart.js" */
/** @import { Game } from "#page/game.js" */
/** @import { Query } from "#page/search.js" */
/** @import { Target } from "#page/trace.js" */

export class Session {
  trace = new Trace();
  census = new Census(this.trace);
  /** Of the chosen target. @type {History | null} */
  history = null;
  frame = 0;
  /** Whether the cursor keeps to the end of a trace that grows. */
  following = false;
  /** @type {Game | null} */
  game = null;
  /** Which targets are listed: those in the state with this key, and with these words. */
  filter = { state: "", words: "" };
  /** What to search for. `state` is a key. */
  wanted = { kind: /** @type {number} */ (Logged.REFUSED), state: "", everywhere: true };
  /** The kinds of log entry that end following. @type {Set<number>} */
  stops = new Set();
  /** The line marked in the script. @type {Place | null} */
  asked = null;
  mapOpen = true;
  scriptOpen = false;
  /** A passing message. */
  notice = "";

  #checked = 0;
  /** The log entry that the last search found, while the cursor is still there. */
  #hit = -1;
  #drawAsked = false;
  /** @type {(() => void)[]} */
  #views = [];

  get lastFrame() {
    return Math.max(0, this.trace.frameCount - 1);
  }

  /** The chosen target's chart at the cursor, or its latest while it is not there. */
  get chart() {
    return this.history?.charts.at(this.frame) ?? this.history?.target.chart;
  }

  /** @param {() => void} draw */
  addView(draw) {
    this.#views.push(draw);
  }

  changed() {
    if (this.#drawAsked) return;
    this.#drawAsked = true;
    requestAnimationFrame(() => {
      this.#drawAsked = false;
      this.census.moveTo(this.frame);
      for (const draw of this.#views) draw();
    });
  }

  /**
   * Takes in a trace that has grown or been replaced.
   * @param {Trace} trace
   */
  receive(trace) {
    const before = this.history?.target;
    if (trace !== this.trace) {
      Object.assign(this, { trace, census: new Census(trace), history: null, frame: 0 });
      this.#checked = 0;
      this.#hit = -1;
    }
    const again = this.history ? null : this.find(before?.name, before?.handle);
    const first = this.history ? null : (again ?? trace.targets.find((each) => !each.isScenery));
    if (first) this.choose(first);
    this.history?.catchUp();
    if (this.following) this.#keepUp();
    this.changed();
  }

  /**
   * @param {string | null | undefined} name
   * @param {number} [handle] tells apart those that share it
   */
  find(name, handle) {
    const named = this.trace.targets.filter((target) => target.name === name);
    return named.find((target) => target.handle === handle) ?? named.at(0);
  }

  /** @param {Target} target */
  choose(target) {
    if (this.history?.target === target) return;
    this.history = new History(this.trace, target);
    this.history.catchUp();
    this.#hit = -1;
    this.changed();
  }

  /** @param {number} frame */
  goTo(frame) {
    this.frame = Math.max(0, Math.min(this.lastFrame, Math.floor(frame)));
    this.following = false;
    this.notice = "";
    this.#hit = -1;
    this.changed();
  }

  /** @param {boolean} following */
  follow(following) {
    this.following = following;
    this.notice = "";
    this.#checked = this.trace.log.who.length;
    if (following) this.#keepUp();
    this.changed();
  }

  /**
   * Goes to the next or the previous of what is wanted.
   * @param {number} direction 1 or -1
   */
  seek(direction) {
    const { trace, frame } = this;
    const edge = direction > 0 ? trace.logAfter(frame) : trace.logBefore[frame] - 1;
    const from = this.#hit < 0 ? edge : this.#hit + direction;
    if (!this.#showHit([this.#query(this.wanted.kind)], from, direction))
      this.notice = direction > 0 ? "None after this tick" : "None before this tick";
    this.changed();
  }

  /**
   * Goes to the next or the previous frame in which anything happened to the chosen target.
   * @param {number} direction 1 or -1
   */
  skip(direction) {
    const news = this.history?.news;
    const index =
      direction > 0 ? news?.countBy(this.frame) : (news?.countBy(this.frame - 1) ?? 0) - 1;
    const frame = news?.frames[index ?? -1];
    if (frame !== undefined) this.goTo(frame);
  }

  /** @param {Place} place */
  showLine(place) {
    this.asked = { ...place };
    this.scriptOpen = true;
    this.changed();
  }

  /**
   * @param {number} kind
   * @returns {Query}
   */
  #query(kind) {
    const { state, everywhere } = this.wanted;
    const target = everywhere ? null : (this.history?.target ?? null);
    return { kind, target, state: kind === Logged.ENTERED ? state : "" };
  }

  /**
   * @param {Query[]} queries
   * @param {number} from
   * @param {number} direction
   */
  #showHit(queries, from, direction) {
    const hit = search(this.trace, queries, from, direction);
    if (!hit) return false;
    this.choose(hit.target);
    this.goTo(hit.frame);
    this.#hit = hit.entry;
    return true;
  }

  #keepUp() {
    const queries = [...this.stops].map((kind) => this.#query(kind));
    if (this.#showHit(queries, this.#checked, 1))
      this.notice = `Stopped on tick ${this.trace.tickOf(this.frame)}`;
    else this.frame = Math.max(0, this.trace.ticks.length - 1);
    this.#checked = this.trace.log.who.length;
  }
}
