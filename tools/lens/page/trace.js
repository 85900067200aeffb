// Indexes a trace as its bytes arrive. Only what is needed across all targets is kept; one
// target's history is read from its runs of records when it is chosen.
//
// Time is counted in frames. A frame is a tick, or calls made between ticks. Tick numbers cannot
// serve, because a rollback repeats them.

import { Column, Reader } from "#page/bytes.js";
import { Chart, changeKey } from "#page/chart.js";
import { CHANGE_OFF_CHART, Kind, MAGIC, VERSION, readRecord } from "#page/format.js";
import { Presence } from "#page/presence.js";
import { obtain } from "#page/tracks.js";

/** @import { State } from "#page/chart.js" */

/** What the log holds. A state is FOUND active where a trace starts or jumps. */
export const Logged = Object.freeze({ ENTERED: 0, FOUND: 1, LEFT: 2, REFUSED: 3, FAULT: 4 });
export const LOGGED_KINDS = 8;

export class Target {
  /** At the end of what has been read, the chart's root included. @type {State[]} */
  active = [];
  firstRun = 0;
  lastRun = 0;
  /** The last frame of each refusal, so that one which goes on is logged once. */
  refusedAt = /** @type {Map<number, number> | null} */ (null);
  faults = 0;
  firstFrame = 0;
  /** @type {Presence | null} */
  presence = null;

  /**
   * @param {number} index
   * @param {number} handle
   * @param {string} name
   * @param {Chart} chart its latest
   */
  constructor(index, handle, name, chart) {
    this.index = index;
    this.handle = handle;
    this.name = name;
    this.chart = chart;
  }

  /** It has no states, as a wall has none. */
  get isScenery() {
    return this.chart.states.length === 1;
  }
}

export class Trace {
  bytes = new Uint8Array(0);
  size = 0;
  /** The end of the last whole record. */
  parsed = 0;
  /** Why reading stopped for good, if it did. */
  problem = "";
  /** Whether its writer closed it. */
  ended = false;
  version = 0;
  /** Whether there is anything for a map to show. */
  hasPlaces = false;

  /** By their numbers in the trace. @type {Map<number, Chart>} */
  charts = new Map();
  /** @type {State[]} */
  states = [];
  /** @type {Target[]} */
  targets = [];
  /** Restores, loads and reloads, by the frame that follows. @type {Map<number, string>} */
  jumps = new Map();

  /** For each finished frame. @type {number[]} */
  ticks = [];
  /** The game's own clock as each frame begins, which a rollback turns back. */
  clock = [0];
  /** Seconds, ticks, runs and log entries before each frame, and after the last. */
  runsBefore = [0];
  secondsBefore = [0];
  ticksBefore = [0];
  logBefore = [0];

  /** A run is one target's records that stand together in a frame. Run 0 is none. */
  runs = { offset: new Column(), next: new Column() };
  /** `who` is a target's index times LOGGED_KINDS plus the kind; `state` is a state's index. */
  log = { who: new Column(), state: new Column() };

  #step = 0;
  /** @type {Map<number, Target[]>} */
  #byHandle = new Map();
  #frameHasRuns = false;
  /** @type {Target | undefined} */
  #selected;
  /** @type {Target[]} */
  #byNumber = [];
  /** @type {Map<string, Target>} */
  #byIdentity = new Map();

  constructor() {
    for (const column of Object.values(this.runs)) column.push(0);
  }

  /** The last frame may be unfinished. */
  get frameCount() {
    return this.ticks.length + Number(this.#frameHasRuns);
  }

  /** @param {number} frame */
  ran(frame) {
    return this.ticksBefore[frame + 1] > this.ticksBefore[frame];
  }

  /**
   * @param {number} frame
   * @returns {number}
   */
  tickOf(frame) {
    const last = this.ticks.length - 1;
    return this.ticks[frame] ?? (last < 0 ? 0 : this.ticks[last] + Number(this.ran(last)));
  }

  /**
   * The last frame of that tick, which is the one that no rollback undid, or else the nearest.
   * @param {number} tick
   */
  frameOf(tick) {
    let best = 0;
    for (let frame = 0; frame < this.frameCount; frame++)
      if (Math.abs(this.tickOf(frame) - tick) <= Math.abs(this.tickOf(best) - tick)) best = frame;
    return best;
  }

  /**
   * The calls before that tick, and each of its runs.
   * @param {number} tick
   */
  framesOf(tick) {
    const frames = [];
    for (let frame = 0; frame < this.frameCount; frame++)
      if (this.tickOf(frame) === tick) frames.push(frame);
    return frames;
  }

  /**
   * Whether a later restore went back to before it.
   * @param {number} frame
   */
  isUndone(frame) {
    for (const [after, why] of this.jumps)
      if (after > frame && why === "restore" && this.tickOf(after) <= this.tickOf(frame))
        return true;
    return false;
  }

  /**
   * A handle may mean someone else after a load or a rollback.
   * @param {number} handle
   * @param {number} frame
   */
  targetWith(handle, frame) {
    const all = this.#byHandle.get(handle);
    return all?.findLast(({ firstFrame }) => firstFrame <= frame) ?? all?.[0];
  }

  /**
   * @param {number} handle
   * @param {number} frame
   */
  nameOf(handle, frame) {
    return this.targetWith(handle, frame)?.name ?? `target ${handle}`;
  }

  /** @param {number} frame */
  logAfter(frame) {
    return this.logBefore[frame + 1] ?? this.log.who.length;
  }

  /** @param {number} size */
  reserve(size) {
    if (size <= this.bytes.length) return;
    const larger = new Uint8Array(Math.max(size, Math.ceil(this.bytes.length * 1.5)));
    larger.set(this.bytes.subarray(0, this.size));
    this.bytes = larger;
  }

  /** @param {Uint8Array} chunk */
  append(chunk) {
    this.reserve(this.size + chunk.length);
    this.bytes.set(chunk, this.size);
    this.size += chunk.length;
    if (!this.parsed && !this.problem) this.#readHeader();
    if (!this.parsed || this.problem) return;
    try {
      this.#readRecords();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.problem = `The trace is damaged at byte ${this.parsed}: ${error.message}.`;
    }
  }

  #readHeader() {
    const start = String.fromCharCode(...this.bytes.subarray(0, Math.min(this.size, MAGIC.length)));
    const version = this.bytes[MAGIC.length];
    if (!MAGIC.startsWith(start)) this.problem = "This file is not a Stance trace.";
    else if (this.size <= MAGIC.length) return;
    else if (version >= 1 && version <= VERSION)
      Object.assign(this, { version, parsed: MAGIC.length + 1 });
    else this.problem = `This trace has version ${version}, and this Lens reads up to ${VERSION}.`;
  }

  #readRecords() {
    const reader = new Reader(this.bytes, this.parsed, this.size);
    const fields = new Float64Array(8);
    while (this.#skim(reader)) {
      const kind = readRecord(reader, fields);
      if (reader.overran) return;
      if (kind > Kind.SELECT && kind !== Kind.TIME) this.#takeTargetRecord(kind, fields, reader);
      else this.#takeRecord(kind, fields, reader);
      this.parsed = reader.at;
    }
  }

  /**
   * Takes the selections and values that are most of a large trace, up to any other record.
   * Returns false at the end of the bytes.
   * @param {Reader} reader
   */
  #skim(reader) {
    const { bytes, size } = this;
    while (reader.at < size) {
      const kind = bytes[reader.at];
      if (kind !== Kind.SELECT && (kind !== Kind.REAL || !this.#selected)) return true;
      reader.at++;
      const number = reader.uint();
      if (kind === Kind.REAL) {
        reader.uint();
        reader.at += 4;
      }
      if (reader.at > size) break;
      if (kind === Kind.SELECT) this.#select(this.#byNumber[number]);
      this.parsed = reader.at;
    }
    return false;
  }

  /**
   * @param {number} kind
   * @param {Float64Array} fields
   * @param {Reader} reader
   */
  #takeRecord(kind, fields, reader) {
    this.ended = kind === Kind.END;
    switch (kind) {
      case Kind.TICK:
      case Kind.CALLS:
        return this.#endFrame(fields[0], kind === Kind.TICK);
      case Kind.STEP:
        this.#step = fields[0];
        return;
      case Kind.TIME:
        this.clock[this.ticks.length] = fields[0];
        return;
      case Kind.JUMP:
        this.jumps.set(this.ticks.length, reader.textAt(fields[0]));
        return;
      case Kind.CHART:
        return this.#addChart(fields[0], reader.blockAt(fields[1]));
      case Kind.TARGET:
        return this.#introduce(fields[0], fields[1], fields[2], reader.textAt(fields[3]));
      case Kind.END:
        return;
      default:
        throw new RangeError("there is no such kind of record");
    }
  }

  /**
   * @param {number} tick
   * @param {boolean} ran
   */
  #endFrame(tick, ran) {
    const frame = this.ticks.push(tick) - 1;
    // Until a tick has said the time, it is reckoned from the tick's number.
    const isUntold = this.version === 1 || !ran;
    if (isUntold && (!this.ticksBefore[frame] || this.jumps.has(frame)))
      this.clock[frame] = tick * this.#step;
    this.clock.push(this.clock[frame] + (ran ? this.#step : 0));
    this.secondsBefore.push(this.secondsBefore[frame] + (ran ? this.#step : 0));
    this.ticksBefore.push(this.ticksBefore[frame] + Number(ran));
    this.logBefore.push(this.log.who.length);
    this.runsBefore.push(this.runs.next.length);
    this.#selected = undefined;
    this.#frameHasRuns = false;
  }

  /**
   * @param {number} number
   * @param {Reader} description
   */
  #addChart(number, description) {
    if (this.charts.has(number)) return;
    const chart = new Chart(description, {
      offset: this.parsed,
      number,
      firstIndex: this.states.length,
      version: this.version,
    });
    this.charts.set(number, chart);
    for (const state of chart.states) this.states.push(state);
  }

  /**
   * @param {number} number
   * @param {number} handle
   * @param {number} chartNumber
   * @param {string} name
   */
  #introduce(number, handle, chartNumber, name) {
    const chart = this.charts.get(chartNumber);
    if (!chart) throw new RangeError("a target has no chart");
    const identity = `${handle} ${name}`;
    let target = this.#byIdentity.get(identity);
    if (!target) {
      target = new Target(this.targets.length, handle, name, chart);
      target.firstFrame = this.ticks.length;
      this.targets.push(target);
      obtain(this.#byHandle, handle, () => []).push(target);
      this.#byIdentity.set(identity, target);
    }
    this.#select((this.#byNumber[number] = target));
    this.#leaveAll(target);
    target.chart = chart;
    this.#enter(target, 0, Logged.FOUND);
  }

  /** @param {Target | undefined} target */
  #select(target) {
    if (!target) throw new RangeError("there is no such target");
    const { offset, next } = this.runs;
    if (target.lastRun) next.values[target.lastRun] = next.length;
    else target.firstRun = next.length;
    target.lastRun = next.length;
    offset.push(this.parsed);
    next.push(0);
    this.#selected = target;
    this.#frameHasRuns = true;
  }

  /**
   * @param {number} kind
   * @param {Float64Array} fields
   * @param {Reader} reader
   */
  #takeTargetRecord(kind, fields, reader) {
    const target = this.#selected;
    if (!target) throw new RangeError("a record has no target");
    switch (kind) {
      case Kind.ENTER:
        return this.#enter(target, fields[1], Logged.ENTERED);
      case Kind.ACTIVE:
        return this.#enter(target, fields[0], Logged.FOUND);
      case Kind.EXIT:
        return this.#leave(target, target.chart.states[fields[1]]);
      case Kind.GONE:
        return this.#leaveAll(target);
      case Kind.CHANGE:
        return countChange(target.chart, fields);
      case Kind.REFUSED:
        return this.#refuse(target, fields[0], fields[1]);
      case Kind.CONTACT:
      case Kind.FACT:
      case Kind.FACT_IS:
      case Kind.FACT_ENDS:
        target.presence ??= new Presence(this);
        return target.presence.take(kind, fields, reader);
      case Kind.FAULT:
        target.faults++;
        return this.#note(target, Logged.FAULT, target.chart.states[0]);
    }
  }

  /**
   * @param {Target} target
   * @param {number} id
   * @param {number} how
   */
  #enter(target, id, how) {
    const state = target.chart.states[id];
    if (!state) throw new RangeError("there is no such state");
    if (target.active.includes(state)) return;
    target.active.push(state);
    this.#note(target, how, state);
  }

  /**
   * @param {Target} target
   * @param {State} state
   */
  #leave(target, state) {
    const at = target.active.indexOf(state);
    if (at < 0) return;
    target.active.splice(at, 1);
    this.#note(target, Logged.LEFT, state);
  }

  /** @param {Target} target */
  #leaveAll(target) {
    target.presence?.clear();
    for (const state of target.active.splice(0)) this.#note(target, Logged.LEFT, state);
  }

  /**
   * @param {Target} target
   * @param {number} id
   * @param {number} rule
   */
  #refuse(target, id, rule) {
    const { states } = target.chart;
    const key = rule * states.length + id;
    const frame = this.ticks.length;
    target.refusedAt ??= new Map();
    const goesOn = (target.refusedAt.get(key) ?? -2) >= frame - 1;
    target.refusedAt.set(key, frame);
    if (!goesOn) this.#note(target, Logged.REFUSED, states[id] ?? states[0]);
  }

  /**
   * @param {Target} target
   * @param {number} kind
   * @param {State} state
   */
  #note(target, kind, state) {
    this.log.who.push(target.index * LOGGED_KINDS + kind);
    this.log.state.push(state.index);
  }
}

/**
 * @param {Chart} chart
 * @param {Float64Array} fields
 */
function countChange(chart, fields) {
  const [source, target] = [fields[3], fields[4]];
  const offChart = fields[5] & CHANGE_OFF_CHART;
  const key = changeKey(offChart ? 0 : fields[2], source, target);
  chart.changes.set(key, (chart.changes.get(key) ?? 0) + 1);
  if (offChart) chart.offChart.add(`${source}-${target}`);
}
