// The ways that a trace reaches the page: from a file's server, a game's, or the page itself.

import { MOST_BYTES } from "#page/format.js";
import { Trace } from "#page/trace.js";

/** @import { Chart } from "#page/chart.js" */

/**
 * All that the page needs from outside. Each promise is rejected with a sentence for the user.
 *
 * @typedef {object} Transport
 * @property {boolean} live whether the trace may grow
 * @property {(trace: Trace) => Promise<Trace>} read adds what is new, or gives a fresh trace if it
 *   has begun anew. With a `game` it is called again at once, so it waits a little for news.
 * @property {(chart: Chart) => Promise<string>} drawing as `Drawing` takes it
 * @property {GameLink} [game] where there is one to steer
 *
 * @typedef {object} GameLink
 * @property {(command: string) => Promise<string>} command one of docs/debugger.md
 * @property {() => string} status the answer to "status", as of the last read
 */

/** A game that is run again writes the same file anew, which shows in the bytes already read. */
const OVERLAP = 4096;
const MOST_SEEN_ARROWS = 400;

/**
 * @param {ReadableStream<Uint8Array> | null} stream
 * @param {(chunk: Uint8Array) => boolean} take returns false to stop
 */
async function drain(stream, take) {
  const reader = stream?.getReader();
  for (let next = await reader?.read(); next?.value; next = await reader?.read())
    if (!take(next.value)) return reader?.cancel();
}

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function request(address, options) {
  const response = await fetch(address, { cache: "no-store", ...options });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * The changes that no rule's arrow shows, for whoever draws the chart.
 * @param {Chart} chart
 */
export function seenChanges(chart) {
  return [...chart.offChart].slice(0, MOST_SEEN_ARROWS).join(",");
}

/** @returns {Transport} */
function fromFile() {
  /** The file's, when last read. A trace that has ended changes only by being replaced. */
  let stamp = "";

  /** @type {Transport["read"]} */
  async function read(trace) {
    if (trace.size >= MOST_BYTES) return trace;
    const known = trace.size;
    let at = Math.max(0, known - OVERLAP);
    const response = await request(`trace?from=${at}`);
    const before = stamp;
    stamp = response.headers.get("ETag") ?? "";
    if ((trace.ended || trace.problem) && stamp !== before) {
      await response.body?.cancel();
      return read(new Trace());
    }
    const size = Number(response.headers.get("Trace-Size"));
    trace.reserve(size);
    await drain(response.body, (chunk) => {
      const old = chunk.subarray(0, Math.max(0, known - at));
      if (old.some((byte, index) => byte !== trace.bytes[at + index])) return false;
      at += chunk.length;
      trace.append(chunk.subarray(old.length));
      return true;
    });
    return at < Math.max(known, size) ? read(new Trace()) : trace;
  }

  return {
    live: true,
    read,
    drawing: async (chart) =>
      (await request(`drawing?chart=${chart.offset}&seen=${seenChanges(chart)}`)).text(),
  };
}

/** @returns {Transport} */
function fromGame() {
  const decoder = new TextDecoder();
  let [edition, statusNumber, status] = [0, 0, ""];
  return {
    live: true,

    async read(trace) {
      const place = `edition=${edition}&offset=${trace.size}&status=${statusNumber}`;
      const bytes = new Uint8Array(await (await request(`feed?${place}`)).arrayBuffer());
      const start = bytes.indexOf("\n".charCodeAt(0)) + 1;
      const numbers = decoder.decode(bytes.subarray(0, start)).split(" ").map(Number);
      const current = numbers[0] === edition ? trace : new Trace();
      [edition, , statusNumber] = numbers;
      status = decoder.decode(bytes.subarray(start, start + numbers[3]));
      current.append(bytes.subarray(start + numbers[3]));
      return current;
    },

    async drawing(chart) {
      const place = `edition=${edition}&offset=${chart.offset}`;
      return (await request(`drawing?${place}&seen=${seenChanges(chart)}`)).text();
    },

    game: {
      command: async (body) => (await request("command", { method: "POST", body })).text(),
      status: () => status,
    },
  };
}

/**
 * The bytes that `stance lens --html` packed into an element.
 * @param {string} id
 */
function unpack(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
}

/** @type {Transport} */
const embedded = {
  live: false,

  async read(trace) {
    await drain(unpack("packed-trace"), (chunk) => {
      trace.append(chunk);
      return true;
    });
    return trace;
  },

  drawing: (chart) => new Response(unpack(`packed-drawing-${chart.offset}`)).text(),
};

export function findTransport() {
  if (document.getElementById("packed-trace")) return embedded;
  return document.getElementById("in-game") ? fromGame() : fromFile();
}
