// The module's memory, and the blocks that a call borrows from it.
import { StanceError } from "../error.js";

export type Exports = Record<string, (...values: unknown[]) => number> & {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
};

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

export class Memory {
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);
  readonly #borrowed: number[] = [];

  constructor(private readonly exports: Exports) {}

  /** Growth detaches every view, so none may be kept over a call. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.exports.memory.buffer);
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#bytes;
  }

  get view(): DataView {
    void this.bytes;
    return this.#view;
  }

  floats(address: number, count: number): Float32Array {
    return new Float32Array(this.bytes.buffer, address, count);
  }

  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.exports.malloc(size || 1) : 0;
    if (!address) throw new StanceError("out_of_memory", "out of memory");
    return address;
  }

  release(address: number): void {
    this.exports.free(address);
  }

  /** A zeroed block that lasts until the innermost `scope` ends. */
  borrow(size: number): number {
    const address = this.allocate(size);
    this.#borrowed.push(address);
    this.bytes.fill(0, address, address + size);
    return address;
  }

  scope<T>(body: () => T): T {
    const mark = this.#borrowed.length;
    try {
      return body();
    } finally {
      while (this.#borrowed.length > mark) this.release(this.#borrowed.pop()!);
    }
  }

  /** With a zero byte after them. */
  borrowCopy(source: ArrayBufferView): number {
    let bytes = new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    if (source.buffer === this.bytes.buffer) bytes = bytes.slice();
    const address = this.borrow(bytes.length + 1);
    this.bytes.set(bytes, address);
    return address;
  }

  borrowText(text: string): number {
    if (text.includes("\0")) throw new TypeError("a name must not hold a zero character");
    return this.borrowCopy(encoder.encode(text));
  }

  text(address: number): string {
    const { bytes } = this;
    return address ? decoder.decode(bytes.subarray(address, bytes.indexOf(0, address))) : "";
  }

  copy(address: number, size: number): Uint8Array {
    return this.bytes.slice(address, address + size);
  }
}
