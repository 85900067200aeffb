// What the objects that hold memory in the module have in common.
import { StanceError } from "./error.js";
import type { Result as BareResult, Status } from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import type { Slot } from "./native/slots.js";

/** The answer to a request. For a blocked change, `detail` names the lock or the guard. */
export type Result = { ok: boolean; status: Status; detail: string; message: string };

/** @internal */
export function answer(runtime: Runtime, result: BareResult): Result {
  return { ...result, message: result.ok ? "" : runtime.c.lastError() };
}

/** @internal For a step in making something. */
export function insist(runtime: Runtime, result: BareResult): void {
  if (!result.ok) throw new StanceError(result.status, runtime.c.lastError());
}

/** Objects may be disposed in any order: each lives on for as long as another still needs it. */
export abstract class Resource {
  /** @internal */
  readonly runtime: Runtime;
  /** @internal Traces and the like, which end before it does. */
  readonly followers = new Set<Resource>();
  #address = 0;
  #isClosing = false; // exits run as a machine is destroyed, and may still use it
  #isDisposed = false;
  #holders = 1;
  readonly #held = new Set<Resource>();
  readonly #slots: Slot[] = [];

  /** @internal */
  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  /** Its address in the module's memory. */
  get pointer(): number {
    if (this.#isDisposed)
      throw new StanceError("bad_argument", `this ${this.noun} has been disposed`);
    return this.#address;
  }

  get disposed(): boolean {
    return this.#isDisposed;
  }

  /** Disposing twice is harmless. From a callback, it takes effect when the outer call ends. */
  dispose(): void {
    this.runtime.whenIdle(() => {
      if (this.#isClosing) return;
      this.#isClosing = true;
      try {
        for (const follower of this.followers) follower.dispose();
        this.#release();
      } finally {
        this.#isDisposed = true;
      }
    });
  }

  protected abstract get noun(): string;
  protected abstract destroy(address: number): void;

  /** @internal Makes it and fills it in. If either step throws, nothing is left behind. */
  protected open(create: () => number, fill?: () => void): void {
    try {
      this.#address = this.runtime.need(this.keeping(create));
      this.runtime.objects.set(this.#address, this);
      fill?.();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** @internal The callbacks that `body` gives to C last as long as this. */
  keeping<T>(body: () => T): T {
    return this.runtime.keeping(this.#slots, body);
  }

  /** @internal */
  hold(other: Resource): void {
    if (other.runtime !== this.runtime)
      throw new StanceError("bad_argument", `that ${other.noun} is from another createStance()`);
    void other.pointer;
    if (!this.#held.has(other)) other.#holders++;
    this.#held.add(other);
  }

  /** @internal */
  holds(other: Resource): boolean {
    return this.#held.has(other);
  }

  /** @internal */
  letGo(other: Resource): void {
    if (this.#held.delete(other)) other.#release();
  }

  #release(): void {
    if (--this.#holders > 0) return;
    try {
      if (this.#address) this.destroy(this.#address);
    } finally {
      this.runtime.objects.delete(this.#address);
      for (const slot of this.#slots.splice(0)) this.runtime.slots.giveBack(slot);
      for (const other of this.#held) this.letGo(other);
    }
  }
}
