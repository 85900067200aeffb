// The numbers and texts that a trace is made of, and growing columns to index it with.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reading past `size` gives zeros and sets `overran`, so check once at the end. */
export class Reader {
  /**
   * @param {Uint8Array} bytes
   * @param {number} at
   * @param {number} size
   */
  constructor(bytes, at, size) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.at = at;
    this.size = size;
  }

  get overran() {
    return this.at > this.size;
  }

  uint() {
    let byte = this.bytes[this.at++] | 0;
    if (byte < 128) return byte;
    let value = byte & 127;
    byte = this.bytes[this.at++] | 0;
    value |= (byte & 127) << 7;
    for (let scale = 2 ** 14; byte >= 128 && scale < 2 ** 70; scale *= 128) {
      byte = this.bytes[this.at++] | 0;
      value += (byte & 127) * scale;
    }
    return value;
  }

  int() {
    const zigzag = this.uint();
    return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
  }

  float() {
    this.at += 4;
    return this.overran ? 0 : this.view.getFloat32(this.at - 4, true);
  }

  double() {
    this.at += 8;
    return this.overran ? 0 : this.view.getFloat64(this.at - 8, true);
  }

  /** Steps over a block or a text, and returns where its size is written. */
  skipBlock() {
    const start = this.at;
    const size = this.uint();
    this.at += size;
    return start;
  }

  /**
   * A reader for the block whose size is written at `start`.
   * @param {number} start
   */
  blockAt(start) {
    const block = new Reader(this.bytes, start, this.size);
    const size = block.uint();
    block.size = Math.min(this.size, block.at + size);
    return block;
  }

  /** @param {number} start */
  textAt(start) {
    const { at, size } = this.blockAt(start);
    return decoder.decode(this.bytes.subarray(at, Math.max(at, size - 1)));
  }

  text() {
    return this.textAt(this.skipBlock());
  }

  /**
   * @template T
   * @param {(index: number) => T} readItem
   * @returns {T[]}
   */
  list(readItem) {
    const items = [];
    for (let left = this.uint(); left > 0 && !this.overran; left--)
      items.push(readItem(items.length));
    return items;
  }
}

/** Millions of small numbers, which would be slow and large as an array. */
export class Column {
  values = new Uint32Array(1024);
  length = 0;

  /** @param {number} value */
  push(value) {
    if (this.length === this.values.length) {
      const larger = new Uint32Array(this.length * 4); // untouched pages cost nothing
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}

/**
 * How many of the first `count` indices pass a test that holds for a prefix of them.
 * @param {number} count
 * @param {(index: number) => boolean} passes
 */
export function countPassing(count, passes) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
