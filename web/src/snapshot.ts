import type { Result as BareResult } from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import { insist } from "./resource.js";

/** A copy for rollback. Restoring trusts its bytes, so they are hidden; send or store a save. */
export class Snapshot {
  readonly #bytes: Uint8Array;
  readonly #owner: object;

  /** @internal */
  constructor(
    owner: { runtime: Runtime },
    size: number,
    take: (address: number, size: number) => BareResult,
  ) {
    const { runtime } = owner;
    this.#owner = owner;
    this.#bytes = runtime.memory.scope(() => {
      const address = runtime.memory.borrow(size);
      insist(runtime, take(address, size));
      return runtime.memory.copy(address, size);
    });
  }

  get size(): number {
    return this.#bytes.length;
  }

  /** @internal */
  bytesFor(owner: object): Uint8Array {
    if (owner !== this.#owner) throw new TypeError("this snapshot was taken of something else");
    return this.#bytes;
  }
}
