// Places in the module's function table, through which C calls JavaScript.
import type { Signature, Type } from "./table.js";

export type RawCallback = (...values: (number | bigint)[]) => number | bigint;
export type Slot = { address: number; key: string; body: RawCallback };

const valueTypes: Record<string, number> = { u64: 0x7e, f32: 0x7d, f64: 0x7c };
const I32 = 0x7f;

function encode(types: Type[]): number[] {
  return [types.length, ...types.map(({ kind }) => valueTypes[kind] ?? I32)];
}

/** A table takes only WebAssembly's functions, so this module exports the one that it imports. */
function relayModule(type: number[]): WebAssembly.Module {
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, type.length + 2, 1, 0x60, ...type];
  const imports = [2, 7, 1, 1, 0x65, 1, 0x66, 0, 0];
  const exports = [7, 5, 1, 1, 0x66, 0, 0];
  return new WebAssembly.Module(new Uint8Array([...header, ...types, ...imports, ...exports]));
}

export class Slots {
  readonly #kinds = new Map<string, { relay: WebAssembly.Module; spare: Slot[] }>();

  constructor(private readonly table: WebAssembly.Table) {}

  take({ parameters, result }: Signature, body: RawCallback): Slot {
    const type = [...encode(parameters), ...encode(result.kind === "void" ? [] : [result])];
    const key = type.join();
    const kind = this.#kinds.get(key) ?? { relay: relayModule(type), spare: [] };
    this.#kinds.set(key, kind);
    const spare = kind.spare.pop();
    if (spare) return Object.assign(spare, { body });
    const slot = { address: this.table.grow(1), key, body };
    const f: RawCallback = (...values) => slot.body(...values);
    this.table.set(slot.address, new WebAssembly.Instance(kind.relay, { e: { f } }).exports.f);
    return slot;
  }

  giveBack(slot: Slot): void {
    slot.body = () => 0;
    this.#kinds.get(slot.key)!.spare.push(slot);
  }
}
