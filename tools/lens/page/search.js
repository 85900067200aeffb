// Finds entries to a state, refusals and faults in the trace's log.

import { countPassing } from "#page/bytes.js";
import { LOGGED_KINDS } from "#page/trace.js";

/** @import { Target, Trace } from "#page/trace.js" */

/**
 * @typedef {object} Query
 * @property {number} kind one of Logged
 * @property {string} state the key of the state entered or wanted; "" for any
 * @property {Target | null} target null for all
 *
 * @typedef {{ entry: number, frame: number, target: Target }} Hit
 */

/**
 * The first entry that fits any of the queries, from `entry` on in a direction.
 * @param {Trace} trace
 * @param {Query[]} queries
 * @param {number} entry
 * @param {number} direction 1 or -1
 * @returns {Hit | null}
 */
export function search(trace, queries, entry, direction) {
  const { who, state } = trace.log;
  for (; entry >= 0 && entry < who.length; entry += direction) {
    const kind = who.values[entry] % LOGGED_KINDS;
    for (const query of queries) {
      if (query.kind !== kind) continue;
      const target = trace.targets[(who.values[entry] - kind) / LOGGED_KINDS];
      if (query.target && query.target !== target) continue;
      if (query.state && query.state !== trace.states[state.values[entry]].key) continue;
      return { entry, target, frame: frameOfEntry(trace, entry) };
    }
  }
  return null;
}

/**
 * @param {Trace} trace
 * @param {number} entry
 */
function frameOfEntry({ logBefore }, entry) {
  return countPassing(logBefore.length, (frame) => logBefore[frame] <= entry) - 1;
}
