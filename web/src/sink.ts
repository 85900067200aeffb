// Bytes that C writes: saves, recordings, traces and descriptions.
import type { GivenSink } from "./native/api.js";
import type { Runtime } from "./native/runtime.js";

export function sinkTo(runtime: Runtime, take: (bytes: Uint8Array) => void): GivenSink {
  return {
    write(address, size) {
      take(runtime.memory.copy(address, size));
      return true;
    },
  };
}

export function joinBytes(pieces: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** All that `body` has C write. */
export function collect(runtime: Runtime, body: (sink: GivenSink) => void): Uint8Array {
  const pieces: Uint8Array[] = [];
  runtime.briefly(() => body(sinkTo(runtime, (bytes) => pieces.push(bytes))));
  return joinBytes(pieces);
}
