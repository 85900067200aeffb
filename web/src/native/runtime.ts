// One instance of the module, and the crossings into it and out of it. No exception passes through
// C: one that a callback throws waits until the call that set it off has returned.
import { StanceError } from "../error.js";
import { api, type Functions, type Sink, type Status } from "./api.js";
import * as marshal from "./marshal.js";
import { Memory, type Exports } from "./memory.js";
import { Slots, type Slot } from "./slots.js";
import { systemImports } from "./system.js";
import type { Signature, Type } from "./table.js";

const faultSignature = api.structs.stance_chart_desc.fields.find(({ name }) => name === "onFault")!
  .type as Signature;

export class Runtime implements marshal.Host {
  /** The C API, without its prefix and in camel case. */
  readonly c = {} as Functions;
  readonly memory: Memory;
  readonly slots: Slots;
  readonly faultHandler: number;
  /** By the name of a C type, what makes the object for one of its pointers. */
  readonly wrappers: Record<string, (address: number) => unknown> = {};
  /** The live objects that C may hand back, by address. */
  readonly objects = new Map<number, unknown>();

  /** Those of the callback that has just been called, as C gave them. */
  rawArguments: (number | bigint)[] = [];

  #thrown: unknown[] = [];
  #depth = 0;
  #keeper: Slot[] | undefined;
  readonly #afterwards: (() => void)[] = [];

  static async load(module: WebAssembly.Module, onFault?: (fault: StanceError) => void) {
    const imports = systemImports(module, (): Memory => runtime.memory);
    const { exports } = await WebAssembly.instantiate(module, imports);
    const runtime = new Runtime(exports as Exports, onFault);
    return runtime;
  }

  private constructor(
    readonly exports: Exports,
    onFault?: (fault: StanceError) => void,
  ) {
    exports._initialize();
    this.memory = new Memory(exports);
    this.slots = new Slots(exports.__indirect_function_table);
    for (const [name, signature] of Object.entries(api.functions)) {
      const short = name.slice("stance_".length).replace(/_(.)/g, (_, next) => next.toUpperCase());
      const call = (...values: unknown[]) => this.#call(name, signature, values);
      Object.assign(this.c, { [short]: call });
    }
    const report = (status: Status, message: string) => {
      if (!onFault) throw new StanceError(status, message);
      onFault(new StanceError(status, message));
    };
    this.faultHandler = this.keeping([], () => this.addressOf(report, faultSignature));
  }

  wrap(name: string, address: number): unknown {
    return address && name in this.wrappers ? this.wrappers[name](address) : address;
  }

  /** The callbacks that `body` gives to C go into `keeper`, and last until they are given back. */
  keeping<T>(keeper: Slot[], body: () => T): T {
    const outer = this.#keeper;
    this.#keeper = keeper;
    try {
      return body();
    } finally {
      this.#keeper = outer;
    }
  }

  /** The same for callbacks that C is done with when `body` ends. */
  briefly<T>(body: () => T): T {
    const slots: Slot[] = [];
    try {
      return this.keeping(slots, body);
    } finally {
      for (const slot of slots) this.slots.giveBack(slot);
    }
  }

  addressOf(callback: marshal.Callback, signature: Signature): number {
    const { parameters, result } = signature;
    const slot = this.slots.take(signature, (...values) => {
      try {
        const raised = values.map((value, at) => marshal.raise(this, parameters[at], value));
        this.rawArguments = values;
        const answer = callback(...(raised as never[]));
        return result.kind === "void" ? 0 : marshal.lower(this, result, answer, "the result");
      } catch (error) {
        this.#thrown.push(error);
        return 0;
      }
    });
    this.#keeper!.push(slot);
    return slot.address;
  }

  /** Runs `work` once C is no longer running, which may be at once. */
  whenIdle(work: () => void): void {
    if (this.#depth > 0) this.#afterwards.push(work);
    else work();
  }

  /** A call that makes something gives null when it is refused, and that is thrown. */
  need(address: number, status: Status = "bad_argument"): number {
    if (!address) throw new StanceError(status, this.c.lastError());
    return address;
  }

  readList<T>(of: Type, address: number, count: number): T[] {
    return marshal.readList(this, of, address, count) as T[];
  }

  /** To a sink that C gave. */
  writeTo(sink: Sink, bytes: Uint8Array): boolean {
    const write = this.exports.__indirect_function_table.get(sink.write);
    return this.memory.scope(
      () => write(this.memory.borrowCopy(bytes), bytes.length, sink.data) > 0,
    );
  }

  #call(name: string, { parameters, result }: Signature, values: unknown[]): unknown {
    const outer = this.#thrown;
    const thrown = (this.#thrown = []);
    let answer;
    this.#depth++;
    try {
      answer = this.memory.scope(() => {
        const lowered = parameters.map((type, at) =>
          marshal.lower(this, type, values[at], "an argument"),
        );
        if (result.kind === "pointer") return this.exports[name](...lowered);
        if (result.kind !== "struct")
          return marshal.raise(this, result, this.exports[name](...lowered));
        const address = this.memory.borrow(marshal.sizeOf(result));
        this.exports[name](address, ...lowered);
        return marshal.read(this, result, address);
      });
    } finally {
      this.#depth--;
      this.#thrown = outer;
    }
    while (this.#depth === 0 && this.#afterwards.length > 0) this.#afterwards.shift()!();
    if (thrown.length > 0) throw thrown[0];
    return answer;
  }
}
