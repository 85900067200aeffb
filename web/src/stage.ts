import type { Chart, Options } from "./chart.js";
import { withGround, type Ground } from "./ground.js";
import type * as c from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import { samplePoses, type PoseKind } from "./poses.js";
import { answer, insist, Resource, type Result } from "./resource.js";
import { Script } from "./script.js";
import { collect } from "./sink.js";
import { Snapshot } from "./snapshot.js";
import { Target } from "./target.js";
import { Debugger, Recording, Trace, type DebugOptions, type TraceOptions } from "./tools.js";

export type StageOptions = Options<c.GivenStageDesc>;
export type SpawnOptions = Omit<c.GivenSpawn, "user" | "data"> & { vars?: Record<string, number> };
export type Report = Omit<c.Report, "target" | "other" | "machine" | "user"> & {
  target?: Target;
  other?: Target;
};

const EVERY_TARGET = -1;

/** Moves many targets on one fixed tick, with the same results as native Stance. */
export class Stage extends Resource {
  /** Where planted feet find the ground. It is only drawn, so it need not be deterministic. */
  ground?: Ground;
  readonly #targets = new Map<number, Target>();
  readonly #observers = new Set<(report: Report) => void>();
  #pruneAt = 64;
  #isObserved = false;

  /** @internal */
  constructor(runtime: Runtime, options: StageOptions) {
    super(runtime);
    this.open(() => runtime.c.stageCreate(options));
  }

  /** The ticks finished so far. */
  get ticks(): number {
    return this.runtime.c.stageTicks(this);
  }

  get rate(): number {
    return this.runtime.c.stageRate(this);
  }

  tick(count = 1): void {
    for (let done = 0; done < count; done++) {
      const result = this.runtime.c.stageTick(this);
      if (result.status !== "deferred") insist(this.runtime, result);
    }
  }

  /** Runs the ticks that a frame of so many seconds is due, and gives the fraction to draw at. */
  advance(seconds: number, beforeTick?: () => void): number {
    const { ticks, fraction } = this.runtime.c.stagePace(this, seconds);
    for (let done = 0; done < ticks; done++) {
      beforeTick?.();
      this.tick();
    }
    return fraction;
  }

  /** With no chart it is a target with no states, such as a wall. */
  spawn(chart: Chart | null, { vars = {}, ...options }: SpawnOptions = {}): Target {
    const { runtime } = this;
    if (chart) this.hold(chart.owner);
    if (options.rig instanceof Resource) this.hold(options.rig);
    for (const name of Object.keys(vars))
      runtime.need(chart ? runtime.c.chartFindVariable(chart, name) : 0, "unknown_name");
    const placed = options.position !== undefined;
    const id = runtime.need(runtime.c.stageSpawn(this, chart, { placed, ...options }));
    for (const [name, value] of Object.entries(vars)) runtime.c.targetSet(this, id, name, value);
    this.#targets.delete(id);
    return this.target(id);
  }

  /** Starts the script as `stance run` would, and gives its targets in the order of its blocks. */
  spawnAll(script: Script): Target[] {
    const before = new Set(this.targets());
    this.hold(script);
    insist(this.runtime, this.runtime.c.scriptSpawn(script, this));
    return script.charts.flatMap((chart) => this.targets(chart)).filter((one) => !before.has(one));
  }

  /** Spawns as many as the block's COUNT line says. */
  populate(chart: Chart): Target[] {
    const before = new Set(this.targets(chart));
    this.hold(chart.owner);
    insist(this.runtime, this.runtime.c.stagePopulate(this, chart, 1));
    return this.targets(chart).filter((one) => !before.has(one));
  }

  /** Points the names by which blocks mention each other at targets, as `spawnAll` does. */
  link(script: Script): Result {
    return answer(this.runtime, this.runtime.c.scriptLinkAll(script, this));
  }

  /** Makes charts known without spawning from them, as `load` and `replay` need. */
  add(source: Script | Chart): void {
    for (const chart of source instanceof Script ? source.charts : [source]) {
      this.hold(chart.owner);
      insist(this.runtime, this.runtime.c.stageAddChart(this, chart));
    }
  }

  /** The object for a handle, which is the same one for as long as the target lives. */
  target(id: number): Target {
    if (this.#targets.size >= this.#pruneAt) {
      for (const [known, { exists }] of this.#targets) if (!exists) this.#targets.delete(known);
      this.#pruneAt = 2 * this.#targets.size + 64;
    }
    if (!this.#targets.has(id)) this.#targets.set(id, new Target(this, id));
    return this.#targets.get(id)!;
  }

  /** Those of one chart, or all, in the order that they update. */
  targets(chart?: Chart): Target[] {
    const { c, memory } = this.runtime;
    const count = c.stageTargets(this, chart, null, 0);
    const ids = memory.scope(() => {
      const address = memory.borrow(4 * count);
      c.stageTargets(this, chart, address, count);
      return new Int32Array(memory.copy(address, 4 * count).buffer);
    });
    return Array.from(ids, (id) => this.target(id));
  }

  find(name: string): Target | undefined {
    const id = this.runtime.c.stageFind(this, name);
    return id ? this.target(id) : undefined;
  }

  /** Input for every target. */
  setHeld(action: string, held: boolean): Result {
    return answer(this.runtime, this.runtime.c.targetSetHeld(this, EVERY_TARGET, action, held));
  }

  /** Posts an event for the next tick to every target, or to those of a tag or near a point. */
  broadcast(event: string, message?: c.GivenMessage, audience?: c.GivenAudience): Result {
    return answer(this.runtime, this.runtime.c.stageBroadcast(this, event, message, audience));
  }

  getShared(name: string): number {
    return this.runtime.c.stageGetShared(this, name);
  }

  setShared(name: string, value: number): Result {
    return answer(this.runtime, this.runtime.c.stageSetShared(this, name, value));
  }

  /** The poses of targets that share a rig, one after another. */
  poses(targets: readonly Target[], kind: PoseKind, fraction = 1): Float32Array {
    if (targets.length === 0) return new Float32Array();
    const ids = new Int32Array(targets.map(({ id }) => id));
    const rig = this.runtime.need(targets[0].rig, "stale_target");
    return samplePoses(this.runtime, rig, kind, ids.length, (pose) =>
      withGround(this, targets, fraction, (ground) =>
        this.runtime.c.stageSample(this, ids, ids.length, fraction, { ...pose, ground }),
      ),
    );
  }

  /** Writes x, y, z and yaw for each target. It is quicker than asking them one by one. */
  placements(targets: readonly Target[], fraction: number, into: Float32Array): void {
    const { memory, exports } = this.runtime;
    const stage = this.pointer;
    memory.scope(() => {
      const address = memory.borrow(16 * targets.length);
      targets.forEach(({ id }, index) =>
        exports.stance_target_placement(address + 16 * index, stage, id, fraction),
      );
      into.set(memory.floats(address, 4 * targets.length));
    });
  }

  /** Hears of all that happens. It gives a function that ends that. */
  observe(observer: (report: Report) => void): () => void {
    const relay = (_: Stage, given?: c.Report) => {
      const [target, other] = [given!.target, given!.other].map((id) =>
        id > 0 ? this.target(id) : undefined,
      );
      for (const each of this.#observers) each({ ...given!, target, other });
    };
    if (!this.#isObserved)
      this.keeping(() => insist(this.runtime, this.runtime.c.stageAddObserver(this, relay, 0)));
    this.#isObserved = true;
    this.#observers.add(observer);
    return () => void this.#observers.delete(observer);
  }

  /** Takes what PRINT says, which otherwise goes to the console. It is far cheaper than `observe`. */
  onPrint(listener: (text: string, target: Target) => void): void {
    const relay = (id: number, text: string) => listener(text, this.target(id));
    this.keeping(() => insist(this.runtime, this.runtime.c.webObservePrints(this, relay)));
  }

  /** 16 hexadecimal digits, of everything that simulation reads. */
  hash(): string {
    return this.runtime.c.stageHash(this).toString(16).padStart(16, "0");
  }

  snapshot(): Snapshot {
    const { c } = this.runtime;
    return new Snapshot(this, c.stageSnapshotSize(this), (address, size) =>
      c.stageSnapshot(this, address, size),
    );
  }

  restore(snapshot: Snapshot): Result {
    const bytes = snapshot.bytesFor(this);
    return answer(this.runtime, this.runtime.c.stageRestore(this, bytes, bytes.length));
  }

  /** The lasting form, which native Stance loads too. */
  save(): Uint8Array {
    const { runtime } = this;
    return collect(runtime, (sink) => insist(runtime, runtime.c.stageSave(this, sink, null)));
  }

  load(save: Uint8Array): Result {
    return answer(this.runtime, this.runtime.c.stageLoad(this, save, save.length));
  }

  record(): Recording {
    return new Recording(this);
  }

  /** At the first difference it is refused, and the message names the tick. */
  replay(recording: Uint8Array): Result {
    const { runtime } = this;
    return answer(runtime, runtime.c.stageReplay(this, recording, recording.length, null));
  }

  /** Moves the running targets to the blocks of the same names. A refusal changes nothing. */
  reload(script: Script, replacement: Script): Result {
    const wasHeld = this.holds(replacement);
    this.hold(replacement);
    const result = answer(this.runtime, this.runtime.c.scriptReload(script, replacement, this));
    if (script !== replacement && (result.ok || !wasHeld))
      this.letGo(result.ok ? script : replacement);
    return result;
  }

  trace(options: TraceOptions = {}): Trace {
    return new Trace(this, options, (given) => this.runtime.c.traceStage(this, given));
  }

  debug(options: DebugOptions): Debugger {
    return new Debugger(this, options);
  }

  protected get noun(): string {
    return "stage";
  }

  protected destroy(address: number): void {
    this.runtime.c.stageDestroy(address);
  }
}
