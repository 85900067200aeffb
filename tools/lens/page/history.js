// Everything that happened to one target, read from its runs of records.

import { Reader } from "#page/bytes.js";
import { changeKey } from "#page/chart.js";
import { Facts } from "#page/facts.js";
import { ANIMATION_NEWS, CAUSES, CHANGE_FORCED, CHANGE_OFF_CHART } from "#page/format.js";
import {
  Clause,
  Gone,
  Kind,
  Telling,
  Touch,
  WHOLE_WEIGHT,
  endsRun,
  readRecord,
} from "#page/format.js";
import { Fades, Points, Readings, Spans, obtain } from "#page/tracks.js";

/** @import { Chart, Guard, State } from "#page/chart.js" */
/** @import { Target, Trace } from "#page/trace.js" */
/** @import { Span } from "#page/tracks.js" */

/**
 * A turn counts the rules tried so far in a frame, which orders things within it.
 *
 * @typedef {{ seconds: number, updates: number }} Clock
 * @typedef {object} VisitDetails
 * @property {State} state
 * @property {number} fromTurn
 * @property {number} toTurn
 * @property {Change | undefined} change the one that entered it, if the trace saw that
 * @property {Points<Clock>} clocks as each of their frames began
 * @typedef {Span & VisitDetails} Visit
 *
 * @typedef {{ kind: "change", chart: Chart, frame: number, cause: string, rule: number,
 *   source: number, target: number, forced: boolean, key: string, values?: number[] }} Change
 * @typedef {{ text: string, depth: number, bits: number, readings: [string, string][] }} Answer
 * @typedef {{ kind: "refused" | "passed", state: number, rule: number, status: string,
 *   text: string, guard?: Guard, answers?: Answer[] }} Refusal
 * @typedef {{ kind: "queued", state: number, rule: number }} Queued
 * @typedef {{ kind: "dequeued" | "locked" | "unlocked", state: number, text: string }} StateNews
 * @typedef {{ kind: "event", turn: number, text: string, values?: number[], other?: string }} EventNews
 * @typedef {{ kind: "mark", lane: string, text: string }} Mark
 * @typedef {{ kind: "print" | "fault" | "pressed" | "released" | "gone" | "contact", text: string }} TextNews
 * @typedef {{ kind: "animation", what: string, clip: string, text: string }} AnimationNews
 * @typedef {Change | Refusal | Queued | StateNews | EventNews | TextNews | AnimationNews | Mark} News
 *
 * @typedef {{ rule: number, source: number, verdict: number, clauses: number[] }} Trial each
 *   of `clauses` has the bits of several
 */

/** Version 1 does not mark the end of an introduction, which has only these. */
const INTRODUCING = new Set(
  /** @type {number[]} */ ([
    Kind.PACE,
    Kind.ACTIVE,
    Kind.LOCKED,
    Kind.QUEUED,
    Kind.INTEGER,
    Kind.REAL,
    Kind.INPUT,
  ]),
);

/**
 * @param {Guard} guard
 * @param {Reader} block
 * @returns {Answer[]}
 */
function readAnswers(guard, block) {
  return guard.clauses.map(({ text, depth, labels }) => {
    const bits = block.uint();
    const asked = bits & Clause.ASKED ? labels : [];
    return {
      text,
      depth,
      bits,
      readings: [...new Map(asked.map((label) => [label, block.text()]))],
    };
  });
}

export class History {
  /** Which chart it runs; none while it is not there. @type {Points<Chart | undefined>} */
  charts = new Points();
  /** By slot. @type {Map<number, Spans<Visit>>} */
  visits = new Map();
  /** By the state's path and the lock's name. @type {Map<string, Spans<Span & { path: string }>>} */
  locks = new Map();
  /** One that was `found` began before the trace saw it. @type {Spans<Span & { found?: boolean }>} */
  queue = new Spans();
  /** Why the queue was turned down again. @type {Points<Refusal>} */
  retries = new Points();
  facts = new Facts();
  /** By lane. @type {Map<string, Points<News>>} */
  marks = new Map();
  /** By action. @type {Map<string, Spans<Span>>} */
  held = new Map();
  /** By label. @type {Map<string, Readings>} */
  readings = new Map();
  /** By clip and layer. @type {Map<string, Fades>} */
  fades = new Map();
  /** @type {Points<News>} */
  news = new Points();
  /** @type {Points<News>} */
  events = new Points();
  /** @type {Points<News>} */
  refusals = new Points();
  /** @type {Points<News>} */
  faults = new Points();
  /** @type {Points<News>} */
  markers = new Points();
  /** @type {Points<Change>} */
  changes = new Points();
  /** @type {Points<{ scale: number, paused: boolean }>} */
  paces = new Points();
  /** Where the list of trials is written, which holds until the next. @type {Points<number>} */
  #verdicts = new Points();

  /** Rises when more has been read. */
  revision = 0;
  #run = 0;
  #at = 0;
  #frame = 0;
  #chart;
  /** The records are saying what holds, and not what has happened. */
  #introducing = false;
  /** Spans that a jump has ended, and that go on if they are found again. @type {Set<Span>} */
  #suspended = new Set();

  /**
   * @param {Trace} trace
   * @param {Target} target
   */
  constructor(trace, target) {
    this.trace = trace;
    this.target = target;
    this.#chart = target.chart;
  }

  /** Reads what the trace has gained. */
  catchUp() {
    const { runs, runsBefore, bytes, parsed } = this.trace;
    const reader = new Reader(bytes, this.#at, parsed);
    const fields = new Float64Array(8);
    for (;;) {
      while (this.#run && reader.at < parsed && !endsRun(bytes[reader.at]))
        this.#take(readRecord(reader, fields), fields, reader);
      const next = this.#run ? runs.next.values[this.#run] : this.target.firstRun;
      if (!next) break;
      this.#run = next;
      while (runsBefore[this.#frame + 1] <= next) this.#frame++;
      reader.at = runs.offset.values[next];
      this.#take(readRecord(reader, fields), fields, reader);
    }
    if (reader.at !== this.#at) this.revision++;
    this.#at = reader.at;
  }

  /**
   * The visits under way, parents first, when a rule was tried or else at the end of the frame.
   * @param {number} frame
   */
  visitsAt(frame, turn = Infinity) {
    const found = [];
    for (const visits of this.visits.values()) {
      let index = visits.countBy(frame) - 1;
      while (visits.items[index]?.from === frame && visits.items[index].fromTurn > turn) index--;
      const visit = visits.items[index];
      if (visit && (visit.to > frame || (visit.to === frame && visit.toTurn > turn)))
        found.push(visit);
    }
    return found.sort((a, b) => a.state.slot - b.state.slot);
  }

  /**
   * The time in a state as a frame began.
   * @param {Visit} visit
   * @param {number} frame
   * @returns {Clock}
   */
  clockOf({ clocks }, frame) {
    const { secondsBefore, ticksBefore } = this.trace;
    const index = Math.max(0, clocks.countBy(frame) - 1);
    const [since, until] = [clocks.frames[index], frame].map((at) =>
      Math.min(at, secondsBefore.length - 1),
    );
    const { seconds, updates } = clocks.values[index];
    const { scale, paused } = this.paces.at(frame - 1) ?? { scale: 1, paused: false };
    if (paused) return { seconds, updates };
    return {
      seconds: seconds + scale * (secondsBefore[until] - secondsBefore[since]),
      updates: updates + ticksBefore[until] - ticksBefore[since],
    };
  }

  /**
   * The rules tried in a frame, by turn.
   * @param {number} frame
   * @returns {Trial[]}
   */
  trialsAt(frame) {
    const place = this.#verdicts.at(frame);
    if (!place || frame >= this.trace.ticks.length) return [];
    const block = new Reader(this.trace.bytes, 0, this.trace.parsed).blockAt(place);
    /** @type {Trial[]} */
    const trials = [];
    while (block.at < block.size) {
      const [rule, source, outcome] = [block.uint(), block.uint(), block.uint()];
      if (rule) trials.push({ rule, source, verdict: outcome % 8, clauses: [] });
      trials.at(-1)?.clauses.push(Math.floor(outcome / 8));
    }
    return trials;
  }

  /**
   * @param {number} kind
   * @param {Float64Array} fields
   * @param {Reader} reader
   */
  #take(kind, fields, reader) {
    const frame = this.#frame;
    if (this.#introducing && this.trace.version === 1) this.#introducing = INTRODUCING.has(kind);
    switch (kind) {
      case Kind.INTEGER:
      case Kind.REAL:
        return this.#gauge(fields[1]).read(frame, fields[0], fields[2]);
      case Kind.WORDS: {
        const { words, values } = this.#gauge(fields[1]);
        return void words.set(values.length - 1, reader.textAt(fields[2]));
      }
      case Kind.UNREAD:
        return this.#gauge(fields[0]).read(frame, 0, NaN);
      case Kind.FACT:
      case Kind.FACT_IS:
      case Kind.FACT_ENDS:
        return this.facts.take(kind, fields, reader, frame);
      case Kind.INTRODUCED:
        this.#introducing = false;
        return;
      case Kind.GATE:
        return this.#gate(fields, reader);
      case Kind.CARRIES:
        return this.#carry(fields[0], reader.blockAt(fields[1]));
      case Kind.VERDICTS:
        return this.#verdicts.add(frame, fields[0]);
      case Kind.TARGET:
        this.#suspend();
        this.#introducing = true;
        this.#chart = this.trace.charts.get(fields[2]) ?? this.#chart;
        return this.charts.add(frame, this.#chart);
      case Kind.GONE:
        this.#suspend();
        this.charts.add(frame, undefined);
        if (fields[0] === Gone.REPLACED) return;
        return this.#tell({ kind: "gone", text: fields[0] ? "no longer traced" : "removed" });
      case Kind.ACTIVE:
        return this.#find(this.#chart.states[fields[0]], {
          updates: fields[1],
          seconds: fields[2],
        });
      case Kind.ENTER:
        return this.#enter(this.#chart.states[fields[1]], fields[0], this.changes.at(frame));
      case Kind.EXIT: {
        const visit = this.#visitTo(fields[1]);
        return void (visit && Object.assign(visit, { to: frame, toTurn: fields[0] }));
      }
      case Kind.CLOCK: {
        const clock = { updates: fields[1], seconds: fields[2] };
        return this.#visitTo(fields[0])?.clocks.add(frame + 1, clock);
      }
      case Kind.PACE:
        return this.paces.add(frame, { scale: fields[0], paused: fields[1] > 0 });
      case Kind.CHANGE:
        return this.#change(fields);
      case Kind.WEIGHT: {
        const clip = reader.textAt(fields[3]) + (fields[0] ? ` (layer ${fields[0]})` : "");
        const piece = { weight: fields[1] / WHOLE_WEIGHT, slope: fields[2] / WHOLE_WEIGHT };
        return obtain(this.fades, clip, () => new Fades()).add(frame, piece);
      }
      default:
        return this.#takeNews(kind, fields, (index) => reader.textAt(fields[index]));
    }
  }

  /**
   * @param {number} kind
   * @param {Float64Array} fields
   * @param {(index: number) => string} text
   */
  #takeNews(kind, fields, text) {
    const [state, rule] = fields;
    switch (kind) {
      case Kind.REFUSED: {
        const gate = { status: text(2), text: text(3) };
        return this.#tell({ kind: "refused", state, rule, ...gate }, this.refusals);
      }
      case Kind.FAULT:
        return this.#tell({ kind: "fault", text: text(1) }, this.faults);
      case Kind.QUEUED:
        if (
          !this.#begin(this.queue, { label: this.#chart.nameOf(state), found: this.#introducing })
        )
          return;
        return this.#tell({ kind: "queued", state, rule });
      case Kind.DEQUEUED:
        this.queue.end(this.#frame);
        return this.#tell({ kind: "dequeued", state, text: text(1) });
      case Kind.LOCKED:
      case Kind.UNLOCKED:
        return this.#lock(state, text(1), kind === Kind.LOCKED);
      case Kind.INPUT:
        return this.#press(text(1), fields[0] > 0);
      case Kind.CONTACT: {
        if (fields[0] === Touch.FOUND) return;
        const other = this.trace.nameOf(fields[2], this.#frame);
        const tag = text(1) && text(1) !== other ? `, tagged "${text(1)}"` : "";
        const verb = fields[0] === Touch.COLLIDES ? "touches" : "leaves";
        return this.#tell({ kind: "contact", text: `${verb} ${other}${tag}` });
      }
      case Kind.MARK: {
        const other = fields[2] ? ` ${this.trace.nameOf(fields[2], this.#frame)}` : "";
        const track = obtain(this.marks, text(0), () => new Points());
        return this.#tell({ kind: "mark", lane: text(0), text: text(1) + other }, track);
      }
      case Kind.EVENT:
        return this.#tell({ kind: "event", turn: fields[0], text: text(1) }, this.events);
      case Kind.PRINT:
        return this.#tell({ kind: "print", text: text(0) }, this.events);
      case Kind.ANIMATION: {
        const what = ANIMATION_NEWS[fields[0]] ?? "?";
        const news = { what, clip: text(1), text: text(2) };
        const track = what === "marker" ? this.markers : undefined;
        return this.#tell({ kind: "animation", ...news }, track);
      }
    }
  }

  /** @param {number} id */
  #gauge(id) {
    return obtain(this.readings, this.#chart.gauges[id]?.label ?? "?", () => new Readings());
  }

  /**
   * @param {Float64Array} fields
   * @param {Reader} reader
   */
  #gate([state, rule, status, name, telling, number, block], reader) {
    const guard = this.#chart.guards[number - 1];
    const why = { guard, answers: guard && readAnswers(guard, reader.blockAt(block)) };
    if (telling === Telling.NOTICED)
      return void Object.assign(this.refusals.values.at(-1) ?? {}, why);
    const gate = { state, rule, status: reader.textAt(status), text: reader.textAt(name), ...why };
    if (telling === Telling.RETRIED) this.retries.add(this.#frame, { kind: "refused", ...gate });
    else this.#tell({ kind: "passed", ...gate });
  }

  /**
   * @param {number} other
   * @param {Reader} block
   */
  #carry(other, block) {
    const values = [];
    while (block.at < block.size) values.push(block.double());
    const name = other ? this.trace.nameOf(other, this.#frame) : "";
    Object.assign(this.news.values.at(-1) ?? {}, { values, other: name });
  }

  /**
   * @param {News} news
   * @param {Points<News>} [track]
   */
  #tell(news, track) {
    this.news.add(this.#frame, news);
    track?.add(this.#frame, news);
  }

  /**
   * Returns false if that is no news.
   * @template T
   * @param {Spans<Span & T>} spans
   * @param {{ label: string } & T} details
   */
  #begin(spans, details) {
    const { last } = spans;
    if (this.#introducing && last?.label === details.label && this.#resume(last)) return false;
    spans.begin({ ...details, from: this.#frame, to: Infinity });
    return !this.#introducing;
  }

  /** @param {Span} span */
  #resume(span) {
    if (span.to !== this.#frame || !this.#suspended.delete(span)) return false;
    span.to = Infinity;
    return true;
  }

  /** After a target is introduced, the trace says again all that holds. */
  #suspend() {
    const tracks = [this.queue, ...this.visits.values(), ...this.locks.values()];
    for (const { open } of [...tracks, ...this.held.values()]) {
      if (!open) continue;
      open.to = this.#frame;
      this.#suspended.add(open);
    }
    for (const fades of this.fades.values()) fades.add(this.#frame, { weight: 0, slope: 0 });
    for (const readings of this.readings.values()) readings.read(this.#frame, Infinity, NaN);
    this.facts.clear(this.#frame);
    this.#verdicts.add(this.#frame, 0);
    this.paces.add(this.#frame, { scale: 1, paused: false });
  }

  /** @param {number} id */
  #visitTo(id) {
    const visit = this.visits.get(this.#chart.states[id]?.slot)?.open;
    return visit?.state.id === id ? visit : undefined;
  }

  /**
   * @param {State} state
   * @param {number} fromTurn
   * @param {Change | undefined} change
   */
  #enter(state, fromTurn, change, clock = { seconds: 0, updates: 0 }) {
    /** @type {Points<Clock>} */
    const clocks = new Points();
    clocks.add(this.#frame, clock);
    const span = { from: this.#frame, to: Infinity, label: state.name };
    const visits = obtain(this.visits, state.slot, () => new Spans());
    visits.begin({ ...span, state, fromTurn, toTurn: 0, change, clocks });
  }

  /**
   * A rollback may land in the visit that it left, or in another to the same state.
   * @param {State} state
   * @param {Clock} clock
   */
  #find(state, clock) {
    const last = this.visits.get(state.slot)?.last;
    if (last?.state === state) {
      const tick = this.trace.tickOf(this.#frame);
      const age = last.clocks.values[0].updates + tick - this.trace.tickOf(last.from);
      const same = !this.trace.jumps.has(this.#frame) || Math.abs(age - clock.updates) <= 1;
      if (same && this.#resume(last)) return last.clocks.add(this.#frame, clock);
    }
    this.#enter(state, 0, undefined, clock);
  }

  /** @param {Float64Array} fields */
  #change(fields) {
    const [, cause, rule, source, target, flags] = fields;
    /** @type {Change} */
    const change = {
      kind: "change",
      chart: this.#chart,
      frame: this.#frame,
      cause: CAUSES[cause] ?? "?",
      rule,
      source,
      target,
      forced: Boolean(flags & CHANGE_FORCED),
      key: changeKey(flags & CHANGE_OFF_CHART ? 0 : rule, source, target),
    };
    this.changes.add(this.#frame, change);
    this.#tell(change);
  }

  /**
   * @param {number} state
   * @param {string} label
   * @param {boolean} locked
   */
  #lock(state, label, locked) {
    const path = this.#chart.states[state]?.path ?? "?";
    const spans = obtain(this.locks, JSON.stringify([path, label]), () => new Spans());
    if (!locked) spans.end(this.#frame);
    else if (!this.#begin(spans, { label, path })) return;
    this.#tell({ kind: locked ? "locked" : "unlocked", state, text: label });
  }

  /**
   * @param {string} label
   * @param {boolean} down
   */
  #press(label, down) {
    const spans = obtain(this.held, label, () => new Spans());
    if (!down) spans.end(this.#frame);
    else if (!this.#begin(spans, { label })) return;
    this.#tell({ kind: down ? "pressed" : "released", text: label });
  }
}
