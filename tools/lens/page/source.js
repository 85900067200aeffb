// Where the trace and the drawings of its charts come from: the server, or the page itself.

import { MOST_BYTES } from "#page/format.js";
import { Trace } from "#page/trace.js";

/** @import { Chart } from "#page/chart.js" */

/**
 * @typedef {object} Source
 * @property {boolean} live
 * @property {(trace: Trace) => Promise<Trace>} read adds what is new, or gives a fresh trace if
 *   the file has been replaced
 * @property {(chart: Chart) => Promise<string>} drawing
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

/** @param {string} address */
async function request(address) {
  const response = await fetch(address, { cache: "no-store" });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** The file's stamp when it was last read. A trace that has ended changes only by being replaced. */
let stamp = "";

/** @type {Source} */
const server = {
  live: true,

  async read(trace) {
    if (trace.size >= MOST_BYTES) return trace;
    const known = trace.size;
    let at = Math.max(0, known - OVERLAP);
    const response = await request(`trace?from=${at}`);
    const before = stamp;
    stamp = response.headers.get("ETag") ?? "";
    if (trace.ended && stamp !== before) {
      await response.body?.cancel();
      return server.read(new Trace());
    }
    trace.reserve(at + Number(response.headers.get("Content-Length")));
    await drain(response.body, (chunk) => {
      const old = chunk.subarray(0, Math.max(0, known - at));
      if (old.some((byte, index) => byte !== trace.bytes[at + index])) return false;
      at += chunk.length;
      trace.append(chunk.subarray(old.length));
      return true;
    });
    return at < known ? server.read(new Trace()) : trace;
  },

  async drawing(chart) {
    const seen = [...chart.offChart].slice(0, MOST_SEEN_ARROWS).join(",");
    return (await request(`drawing?chart=${chart.offset}&seen=${seen}`)).text();
  },
};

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

/** @type {Source} */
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

export function findSource() {
  return document.getElementById("packed-trace") ? embedded : server;
}
