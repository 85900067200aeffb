import type { Chart } from "./chart.js";
import type * as c from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import { answer, Resource, type Result } from "./resource.js";
import { Snapshot } from "./snapshot.js";
import { Trace, type TraceOptions } from "./tools.js";

const stale: Readonly<Result> = {
  ok: false,
  status: "stale_target",
  detail: "",
  message: "this target has been removed",
};

/** One running copy of a chart: a lone machine, or a target of a stage. */
export abstract class Machine {
  /** For anything of the game's own. It does not roll back. */
  data: Record<string, unknown> = {};
  /** @internal */
  readonly runtime: Runtime;
  #vars?: Record<string, number>;

  /** @internal */
  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  /** Its address in the module's memory, or 0 for a target that has been removed. */
  abstract get pointer(): number;

  /** The innermost active state, or "" when it is stopped or removed. */
  get state(): string {
    return this.ask("", (c, machine) => c.machineCurrent(machine));
  }

  /** The same with its parents, as in "Combat/Idle". */
  get path(): string {
    return this.ask("", (c, machine) => c.machineCurrentPath(machine));
  }

  /** The name of its chart. */
  get kind(): string {
    return this.ask("", (c, machine) => c.chartName(c.machineChart(machine)));
  }

  /** Seconds in the current state. */
  get time(): number {
    return this.ask(0, (c, machine) => c.machineStateTime(machine));
  }

  /** Its variables, to read and to set. They roll back. */
  get vars(): Record<string, number> {
    const names = () =>
      this.ask([], (c, machine) => {
        const chart = c.machineChart(machine);
        const length = c.chartVariableCount(chart);
        return Array.from({ length }, (_, index) => c.chartVariableName(chart, index + 1));
      });
    const get = (_: object, name: string | symbol) =>
      this.ask(undefined, (c, machine) => {
        const id = typeof name === "string" && c.chartFindVariable(c.machineChart(machine), name);
        return id ? c.machineGetId(machine, id) : undefined;
      });
    return (this.#vars ??= new Proxy(
      {},
      {
        get,
        has: (empty, name) => get(empty, name) !== undefined,
        ownKeys: names,
        getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true, writable: true }),
        set: (_, name, value) => {
          const result = this.set(String(name), value);
          if (!result.ok) throw new TypeError(result.message);
          return true;
        },
      },
    ));
  }

  isActive(state: string): boolean {
    return this.ask(false, (c, machine) => c.machineIsActive(machine, state));
  }

  isLocked(state: string): boolean {
    return this.ask(false, (c, machine) => c.machineIsLocked(machine, state));
  }

  /** The change under way, in a guard, an exit, an action or an enter. */
  get transition(): c.Transition | undefined {
    return this.#read("stance_transition", (c, machine) => c.machineTransition(machine));
  }

  /** The event being delivered, in the callbacks that it leads to. */
  get event(): c.Event | undefined {
    return this.#read("stance_event", (c, machine) => c.machineEvent(machine));
  }

  /** From 0 up to 1, from a stream that rolls back. */
  random(): number {
    return this.ask(0, (c, machine) => c.machineRandom(machine));
  }

  set(variable: string, value: number | boolean): Result {
    return this.tell((c, machine) => c.machineSet(machine, variable, value as number));
  }

  /** For a variable that holds text. */
  getText(variable: string): string {
    return this.ask("", (c, machine) => c.machineGetText(machine, variable));
  }

  setText(variable: string, text: string): Result {
    return this.tell((c, machine) => c.machineSetText(machine, variable, text));
  }

  start(): Result {
    return this.tell((c, machine) => c.machineStart(machine));
  }

  stop(): Result {
    return this.tell((c, machine) => c.machineStop(machine));
  }

  change(state: string, request?: c.GivenRequest): Result {
    return this.tell((c, machine) => c.machineChange(machine, state, request));
  }

  /** Changes as soon as the way is open. */
  queue(state: string, request?: c.GivenRequest): Result {
    return this.tell((c, machine) => c.machineQueue(machine, state, request));
  }

  push(state: string, request?: c.GivenRequest): Result {
    return this.tell((c, machine) => c.machinePush(machine, state, request));
  }

  pop(request?: c.GivenRequest): Result {
    return this.tell((c, machine) => c.machinePop(machine, request));
  }

  /** Delivers an event at once. */
  send(event: string, message?: c.GivenMessage): Result {
    return this.tell((c, machine) => c.machineSend(machine, event, message));
  }

  /** Keeps an event for the next update, or for its delay. */
  post(event: string, message?: c.GivenMessage): Result {
    return this.tell((c, machine) => c.machinePost(machine, event, message));
  }

  lock(state: string, name?: string): Result {
    return this.tell((c, machine) => c.machineLock(machine, state, name));
  }

  unlock(state: string, name?: string): Result {
    return this.tell((c, machine) => c.machineUnlock(machine, state, name));
  }

  setPaused(paused: boolean): Result {
    return this.tell((c, machine) => c.machineSetPaused(machine, paused));
  }

  setTimeScale(scale: number): Result {
    return this.tell((c, machine) => c.machineSetTimeScale(machine, scale));
  }

  /** @internal */
  protected ask<T>(otherwise: T, question: (c: c.Functions, machine: number) => T): T {
    const machine = this.pointer;
    return machine ? question(this.runtime.c, machine) : otherwise;
  }

  /** @internal */
  protected tell(request: (c: c.Functions, machine: number) => c.Result): Result {
    return this.ask({ ...stale }, (c, machine) => answer(this.runtime, request(c, machine)));
  }

  #read<T>(name: string, find: (c: c.Functions, machine: number) => number): T | undefined {
    return this.runtime.readList<T>({ kind: "struct", name }, this.ask(0, find), 1)[0];
  }
}

class MachineMemory extends Resource {
  constructor(
    readonly machine: LoneMachine,
    chart: Chart,
  ) {
    super(machine.runtime);
    this.open(() => {
      this.hold(chart.owner);
      return this.runtime.c.machineCreate(chart, 0);
    });
  }

  protected get noun(): string {
    return "machine";
  }

  protected destroy(address: number): void {
    this.runtime.c.machineDestroy(address);
  }
}

/** @internal */
export function loneMachineAt(runtime: Runtime, address: number): Machine | undefined {
  return (runtime.objects.get(address) as MachineMemory | undefined)?.machine;
}

/** A machine on no stage. It starts stopped, and the game updates it. */
export class LoneMachine extends Machine {
  readonly #memory: MachineMemory;

  /** @internal */
  constructor(runtime: Runtime, chart: Chart) {
    super(runtime);
    this.#memory = new MachineMemory(this, chart);
  }

  get pointer(): number {
    return this.#memory.pointer;
  }

  update(seconds: number): Result {
    return this.tell((c, machine) => c.machineUpdate(machine, seconds));
  }

  snapshot(): Snapshot {
    const { c } = this.runtime;
    return new Snapshot(this, c.machineSnapshotSize(this), (address, size) =>
      c.machineSnapshot(this, address, size),
    );
  }

  restore(snapshot: Snapshot): Result {
    const bytes = snapshot.bytesFor(this);
    return this.tell((c, machine) => c.machineRestore(machine, bytes, bytes.length));
  }

  trace(options: TraceOptions = {}): Trace {
    return new Trace(this.#memory, options, (given) => this.runtime.c.traceMachine(this, given));
  }

  /** Runs its exits, and frees it. */
  dispose(): void {
    this.#memory.dispose();
  }
}
