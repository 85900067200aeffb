// The transport for a game that runs in the same browser, with no server between.

import { MAGIC } from "#page/format.js";
import { Trace } from "#page/trace.js";
import { seenChanges } from "#page/transports.js";

/** @import { Transport } from "#page/transports.js" */

/**
 * One game's debugger. The page calls it from timers and clicks, and so between ticks.
 *
 * @typedef {object} Host
 * @property {(watched: boolean) => unknown} watch stance_debugger_watch
 * @property {() => unknown} restate stance_debugger_restate
 * @property {(command: string) => string} command gives the answer, or throws the refusal
 * @property {() => Uint8Array[]} take what the trace's sink has been given since the last call
 * @property {(record: Uint8Array, seen: string) => Promise<string>} draw stn_lens_draw, with SVG
 */

const HEADER_SIZE = MAGIC.length + 1;
const REST_MILLISECONDS = 30;

/**
 * The trace is kept as two parts that each begin by saying everything, so that the older can go.
 * @param {() => Host | undefined} currentHost gives another when the game is started again
 * @returns {Transport}
 */
export function fromHost(currentHost, partBytes = 32 << 20) {
  /** @type {Host | undefined} */
  let host;
  let trace = new Trace();
  let newerPart = HEADER_SIZE;
  let status = "";

  /** @param {Host} from */
  function catchUp(from) {
    for (const chunk of from.take()) trace.append(chunk);
  }

  /** @param {Host} next */
  function attach(next) {
    next.watch(false);
    next.take();
    next.watch(true);
    [host, trace, newerPart] = [next, new Trace(), HEADER_SIZE];
  }

  /** @param {Host} from */
  function beginNewPart(from) {
    if (newerPart > HEADER_SIZE) {
      const { bytes, size } = trace;
      trace = new Trace();
      trace.append(bytes.subarray(0, HEADER_SIZE));
      trace.append(bytes.subarray(newerPart, size));
    }
    newerPart = trace.size;
    from.restate();
    catchUp(from);
  }

  function needHost() {
    if (!host) throw new Error("no game is running");
    return host;
  }

  return {
    live: true,

    async read(shown) {
      await new Promise((resolve) => setTimeout(resolve, REST_MILLISECONDS));
      const next = currentHost();
      if (!next) return shown;
      if (next !== host) attach(next);
      catchUp(next);
      if (trace.size - newerPart > partBytes) beginNewPart(next);
      status = next.command("status");
      return trace;
    },

    drawing: async (chart) =>
      needHost().draw(trace.bytes.slice(chart.offset, chart.end), seenChanges(chart)),

    game: { command: async (text) => needHost().command(text), status: () => status },
  };
}
