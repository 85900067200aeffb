import { readModule } from "#read";
import { Animator, type AnimatorOptions } from "./animator.js";
import { DefinedChart, type Chart, type ChartDefinition } from "./chart.js";
import type { StanceError } from "./error.js";
import { LoneMachine, loneMachineAt } from "./machine.js";
import { readFigureMesh, type FigureMesh } from "./mesh.js";
import type * as c from "./native/api.js";
import { Runtime } from "./native/runtime.js";
import { insist } from "./resource.js";
import { Rig, type RigDefinition } from "./rig.js";
import { describeScript, Script, type ScriptOptions } from "./script.js";
import { Stage, type StageOptions } from "./stage.js";

export type StanceOptions = {
  /** The module, for a bundler that does not follow `new URL`. It is "stance/stance.wasm". */
  wasm?: URL | BufferSource | WebAssembly.Module;
  /** Takes the faults, which are otherwise thrown by the call that met them. */
  onFault?: (fault: StanceError) => void;
};

/** One copy of the library, with its own memory. */
export class Stance {
  /** @internal */
  readonly runtime: Runtime;
  #figure?: Rig;

  /** @internal */
  constructor(runtime: Runtime) {
    const { c, objects, wrappers } = (this.runtime = runtime);
    wrappers.stance_stage = (address) => objects.get(address);
    wrappers.stance_machine = (address) =>
      loneMachineAt(runtime, address) ??
      (objects.get(c.machineStage(address)) as Stage).target(c.machineTarget(address));
  }

  get version(): string {
    return this.runtime.c.version();
  }

  /** The bytes that live objects take up, and the size of the memory that holds them. */
  get memory(): { used: number; size: number } {
    return { used: this.runtime.c.webBytesInUse(), size: this.runtime.memory.bytes.length };
  }

  /** Throws a ScriptError that lists every mistake. */
  loadScript(text: string | Uint8Array, options: ScriptOptions = {}): Script {
    return new Script(this.runtime, text, options);
  }

  /** For editors: the script's errors, or if it has none, what the checker finds. */
  diagnose(text: string, options: ScriptOptions = {}): c.Diagnostic[] {
    const { c } = this.runtime;
    return this.#ask(options, (desc, visit) => c.scriptDiagnose(text, desc, visit, 0));
  }

  /** For editors: what can stand at the cursor. Lines and columns count characters from 1. */
  complete(text: string, cursor: c.GivenPlace, options: ScriptOptions = {}): c.ScriptName[] {
    const { c } = this.runtime;
    return this.#ask(options, (desc, visit) => c.scriptComplete(text, desc, cursor, visit, 0));
  }

  /** For editors: what the name at the cursor stands for. */
  lookUp(
    text: string,
    cursor: c.GivenPlace,
    options: ScriptOptions = {},
  ): c.ScriptName | undefined {
    const { c } = this.runtime;
    return this.#ask<c.ScriptName>(options, (desc, visit) =>
      c.scriptLookUp(text, desc, cursor, visit, 0),
    )[0];
  }

  #ask<T>(
    options: ScriptOptions,
    question: (desc: c.GivenScriptDesc, visit: (item?: T) => void) => c.Result,
  ): T[] {
    const { runtime } = this;
    const items: T[] = [];
    const visit = (item?: T) => void items.push(item!);
    runtime.briefly(() => insist(runtime, question(describeScript(runtime, options), visit)));
    return items;
  }

  defineChart(definition: ChartDefinition): DefinedChart {
    return new DefinedChart(this.runtime, definition);
  }

  createMachine(chart: Chart): LoneMachine {
    return new LoneMachine(this.runtime, chart);
  }

  createStage(options: StageOptions = {}): Stage {
    return new Stage(this.runtime, options);
  }

  createRig(definition: RigDefinition): Rig {
    return new Rig(this.runtime, () => this.runtime.c.rigCreate(definition));
  }

  createAnimator(rig: Rig, options: AnimatorOptions = {}): Animator {
    return new Animator(rig, options);
  }

  /** The built-in humanoid. Every call gives the same rig, so it need not be disposed. */
  figure(): Rig {
    if (!this.#figure || this.#figure.disposed)
      this.#figure = new Rig(this.runtime, () => this.runtime.c.figureCreate({}));
    return this.#figure;
  }

  /** Its triangles. The shirt's colour is linear RGB. */
  figureMesh(shirt?: [number, number, number]): FigureMesh {
    return readFigureMesh(this.runtime, this.figure().pointer, shirt);
  }
}

export async function createStance(options: StanceOptions = {}): Promise<Stance> {
  let wasm = options.wasm ?? new URL("./stance.wasm", import.meta.url);
  if (wasm instanceof URL) wasm = await readModule(wasm);
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  return new Stance(await Runtime.load(module, options.onFault));
}
