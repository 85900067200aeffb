// The shapes that a history is kept in: spans that last, and points that hold until the next.

import { countPassing } from "#page/bytes.js";
import { exactly } from "#page/words.js";

/** @typedef {{ from: number, to: number, label: string }} Span `to` is the first frame without it */

/**
 * Spans that follow one another.
 * @template {Span} T
 */
export class Spans {
  /** @type {T[]} */
  items = [];

  get last() {
    return this.items.at(-1);
  }

  get open() {
    return this.last?.to === Infinity ? this.last : undefined;
  }

  /** @param {T} span */
  begin(span) {
    this.end(span.from);
    this.items.push(span);
  }

  /** @param {number} frame */
  end(frame) {
    const span = this.open;
    if (span) span.to = frame;
  }

  /**
   * How many have begun by the end of a frame.
   * @param {number} frame
   */
  countBy(frame) {
    return countPassing(this.items.length, (index) => this.items[index].from <= frame);
  }

  /**
   * The one that lasts past the end of a frame.
   * @param {number} frame
   */
  at(frame) {
    const span = this.items[this.countBy(frame) - 1];
    return span && span.to > frame ? span : undefined;
  }
}

/**
 * Values in the order of their frames.
 * @template T
 */
export class Points {
  /** @type {number[]} */
  frames = [];
  /** @type {T[]} */
  values = [];

  /**
   * @param {number} frame
   * @param {T} value
   */
  add(frame, value) {
    this.frames.push(frame);
    this.values.push(value);
  }

  /** @param {number} frame */
  countBy(frame) {
    return countPassing(this.frames.length, (index) => this.frames[index] <= frame);
  }

  /**
   * The latest by the end of a frame.
   * @param {number} frame
   * @returns {T | undefined}
   */
  at(frame) {
    return this.values[this.countBy(frame) - 1];
  }

  /** @param {number} frame */
  during(frame) {
    return this.values.slice(this.countBy(frame - 1), this.countBy(frame));
  }
}

/**
 * A variable, or something else that a condition read. It is NaN while it is not known.
 * @extends {Points<number>}
 */
export class Readings extends Points {
  /** How many rules had been tried in its frame when each was read. @type {number[]} */
  turns = [];
  /** By index, for a value that stands for a target or a text. @type {Map<number, string>} */
  words = new Map();
  least = Infinity;
  most = -Infinity;

  /**
   * @param {number} frame
   * @param {number} turn
   * @param {number} value
   */
  read(frame, turn, value) {
    this.add(frame, value);
    this.turns.push(turn);
    if (!Number.isFinite(value)) return;
    this.least = Math.min(this.least, value);
    this.most = Math.max(this.most, value);
  }

  /**
   * In words, as the rule tried on that turn saw it, or else as the frame left it. "" if unknown.
   * @param {number} frame
   */
  shownAt(frame, turn = Infinity) {
    let index = this.countBy(frame) - 1;
    while (this.frames[index] === frame && this.turns[index] > turn) index--;
    const value = this.values[index] ?? NaN;
    return this.words.get(index) ?? (Number.isNaN(value) ? "" : exactly(value));
  }
}

/**
 * A clip's weight, as straight pieces.
 * @extends {Points<{ weight: number, slope: number }>}
 */
export class Fades extends Points {
  /** @param {number} frame */
  weightAt(frame) {
    const index = this.countBy(frame) - 1;
    if (index < 0) return 0;
    const { weight, slope } = this.values[index];
    return Math.min(1, Math.max(0, weight + slope * (frame - this.frames[index])));
  }
}

/**
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} make
 */
export function obtain(map, key, make) {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
