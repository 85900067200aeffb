import type { Machine } from "./machine.js";
import type * as c from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import { insist, Resource } from "./resource.js";

/** A function that expressions can call. It gets numbers, and text for what was in quotes. */
export type GameFunction = (machine: Machine, ...values: (number | string)[]) => unknown;

/** C's fields for callbacks' data and for memory mean nothing here. */
export type Options<T> = Omit<
  T,
  "data" | "allocator" | "onFault" | "faultData" | "destroy" | "batchUpdate" | "tasks"
>;

export type StateDefinition = Options<c.GivenStateDesc> & {
  name: string;
  states?: (StateDefinition | string)[];
  /** Its own rules, whose `from` is this state. */
  rules?: Options<c.GivenRuleDesc>[];
  guards?: Options<c.GivenGuardDesc>[];
  lock?: c.GivenLockDesc;
  play?: c.GivenPlay | string;
  gait?: c.GivenGait;
  move?: c.GivenMotion;
  tween?: c.GivenTween;
};

export type ChartDefinition = Options<c.GivenChartDesc> & {
  vars?: Record<string, number | Omit<c.GivenVariableDesc, "name">>;
  functions?: Record<string, GameFunction>;
  states: (StateDefinition | string)[];
  rules?: Options<c.GivenRuleDesc>[];
  /** What its targets start with, such as a rig, a shape and a tag. */
  defaults?: c.GivenTargetDefaults;
};

/** What machines share. It comes from `defineChart`, or is one block of a script. */
export interface Chart {
  readonly pointer: number;
  readonly name: string;
  /** @internal What must live while it is in use. */
  readonly owner: Resource;
}

/** @internal */
export function adaptFunction(runtime: Runtime, body: GameFunction) {
  const type = { kind: "struct", name: "stance_argument" } as const;
  return (machine: Machine, _first: unknown, count: number) => {
    const list = runtime.readList<c.Argument>(type, runtime.rawArguments[1] as number, count);
    return Number(body(machine, ...list.map(({ number, text }) => text || number)) ?? 0);
  };
}

export class DefinedChart extends Resource implements Chart {
  /** @internal */
  readonly owner: Resource = this;

  /** @internal */
  constructor(runtime: Runtime, definition: ChartDefinition) {
    super(runtime);
    const { vars, functions, states, rules, defaults, ...description } = definition;
    const { c } = runtime;
    const fill = () => {
      for (const [name, given] of Object.entries(vars ?? {})) {
        const variable = typeof given === "number" ? { value: given } : given;
        insist(runtime, c.chartAddVariable(this, { ...variable, name }));
      }
      for (const [name, body] of Object.entries(functions ?? {}))
        insist(runtime, c.chartAddFunction(this, name, adaptFunction(runtime, body), 0));
      if (defaults?.rig instanceof Resource) this.hold(defaults.rig);
      if (defaults) insist(runtime, c.chartSetTargetDefaults(this, defaults));
      const added = this.#addStates(states, "");
      for (const rule of rules ?? []) insist(runtime, c.chartAddRule(this, rule));
      for (const [path, state] of added) this.#addBehaviour(path, state);
    };
    this.open(
      () => c.chartCreate(description),
      () => this.keeping(fill),
    );
  }

  get name(): string {
    return this.runtime.c.chartName(this);
  }

  protected get noun(): string {
    return "chart";
  }

  protected destroy(address: number): void {
    this.runtime.c.chartDestroy(address);
  }

  /** All states come first, so that a rule can name any of them. */
  #addStates(states: ChartDefinition["states"], parent: string): [string, StateDefinition][] {
    const { runtime } = this;
    return states.flatMap((given) => {
      const state: StateDefinition = typeof given === "string" ? { name: given } : given;
      const description: Partial<StateDefinition> = { parent: parent || null, ...state };
      for (const key of ["states", "rules", "guards", "lock", "play", "gait", "move", "tween"])
        delete description[key as keyof StateDefinition];
      insist(runtime, runtime.c.chartAddState(this, description));
      const path = `/${runtime.c.chartStatePath(this, runtime.c.chartStateCount(this))}`;
      return [[path, state], ...this.#addStates(state.states ?? [], path)];
    });
  }

  #addBehaviour(state: string, definition: StateDefinition): void {
    const { rules = [], guards = [], lock, play, gait, move, tween } = definition;
    const { c } = this.runtime;
    const check = (result: c.Result) => insist(this.runtime, result);
    if (gait) check(c.chartAddGait(this, state, gait));
    if (play) check(c.chartAddPlay(this, state, typeof play === "string" ? { clip: play } : play));
    if (move) check(c.chartAddMotion(this, state, move));
    if (tween) check(c.chartAddTween(this, state, tween));
    if (lock) check(c.chartAddLock(this, { state, ...lock }));
    for (const guard of guards) check(c.chartAddGuard(this, { state, ...guard }));
    for (const rule of rules) check(c.chartAddRule(this, { from: state, ...rule }));
  }
}
