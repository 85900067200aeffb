// The records of a trace. src/trace/format.h says what each field means.

/** @import { Reader } from "#page/bytes.js" */

export const MAGIC = "STNTRACE";
export const VERSION = 2;
export const MOST_BYTES = 2 ** 30;

export const Kind = Object.freeze({
  TICK: 1,
  CALLS: 2,
  STEP: 3,
  JUMP: 4,
  END: 5,
  CHART: 6,
  TARGET: 7,
  SELECT: 8,
  GONE: 9,
  ACTIVE: 10,
  CLOCK: 11,
  PACE: 12,
  ENTER: 13,
  EXIT: 14,
  CHANGE: 15,
  REFUSED: 16,
  QUEUED: 17,
  DEQUEUED: 18,
  LOCKED: 19,
  UNLOCKED: 20,
  EVENT: 21,
  PRINT: 22,
  FAULT: 23,
  INTEGER: 24,
  REAL: 25,
  VERDICTS: 26,
  INPUT: 27,
  WEIGHT: 28,
  ANIMATION: 29,
  CONTACT: 30,
  TIME: 31,
  INTRODUCED: 32,
  WORDS: 33,
  UNREAD: 34,
  GATE: 35,
  FACT: 36,
  FACT_IS: 37,
  FACT_ENDS: 38,
  MARK: 39,
  CARRIES: 40,
});

// prettier-ignore
const SHAPES = [
  "", "u", "u", "d", "b", "", "ub", "uiub", "u", "u", "uuf", "uuf", "fu", "uu", "uu", "uuuuuu",
  "uubb", "uu", "ub", "ub", "ub", "ub", "b", "bb", "uui", "uuf", "b", "ub", "uuib", "ubb",
  "ubi", "d", "", "uub", "u", "uubbuub", "uubb", "ub", "u", "bbi", "ib",
];

export const Verdict = Object.freeze({
  OFF: 0,
  WAITING: 1,
  ACTIVE: 2,
  FALSE: 3,
  BLOCKED: 4,
  LOST: 5,
  FIRED: 6,
});

export const Form = Object.freeze({
  SPAN: 0,
  NUMBER: 1,
  PLACE: 2,
  SHAPE: 3,
  POSE: 4,
  GOAL: 5,
  HITBOX: 6,
  HURTBOX: 7,
});

export const Telling = Object.freeze({ NOTICED: 0, RETRIED: 1, PASSED_OVER: 2 });
export const Touch = Object.freeze({ SEPARATES: 0, COLLIDES: 1, FOUND: 2 });
export const Clause = Object.freeze({ ASKED: 1, HELD: 2, IN_A_TRIAL: 14 });
export const Gone = Object.freeze({ REMOVED: 0, UNCHOSEN: 1, REPLACED: 2 });
export const CAUSES = ["call", "start", "stop", "queue", "rule", "push", "pop", "back"];
export const ANIMATION_NEWS = ["marker", "finished", "interrupted", "cancelled", "started"];
export const CHANGE_FORCED = 1;
export const CHANGE_OFF_CHART = 2;
export const WHOLE_WEIGHT = 10000;

const [UINT, INT, FLOAT, DOUBLE] = [..."uifd"].map((letter) => letter.charCodeAt(0));
const LETTERS = SHAPES.map((shape) => Uint8Array.from(shape, (letter) => letter.charCodeAt(0)));

/**
 * Reads one record into `fields`, where a text or block is given by its place, and returns its
 * kind, or 0 if there is no such kind.
 * @param {Reader} reader
 * @param {Float64Array} fields
 */
export function readRecord(reader, fields) {
  const kind = reader.bytes[reader.at++];
  if (!(kind < LETTERS.length)) return 0;
  const letters = LETTERS[kind];
  for (let index = 0; index < letters.length; index++) {
    const letter = letters[index];
    if (letter === UINT) fields[index] = reader.uint();
    else if (letter === FLOAT) fields[index] = reader.float();
    else if (letter === INT) fields[index] = reader.int();
    else if (letter === DOUBLE) fields[index] = reader.double();
    else fields[index] = reader.skipBlock();
  }
  return kind;
}

/** @param {number} kind */
export function endsRun(kind) {
  return kind === Kind.SELECT || kind === Kind.TICK || kind === Kind.TARGET || kind === Kind.CALLS;
}
