// What follows a stage or a machine: observers, traces, recordings and the debugger.
import type * as c from "./native/api.js";
import { answer, insist, Resource, type Result } from "./resource.js";
import { collect, joinBytes, sinkTo } from "./sink.js";

/** Each ends with what it follows. */
abstract class Follower extends Resource {
  /** @internal */
  constructor(subject: Resource) {
    super(subject.runtime);
    subject.followers.add(this);
    this.subject = subject;
  }

  /** @internal */
  protected readonly subject: Resource;

  protected destroy(address: number): void {
    this.subject.followers.delete(this);
    this.close(address);
  }

  protected abstract close(address: number): void;
}

export type TraceOptions = {
  /** Keeps only about this many of the latest ticks. By default it keeps them all. */
  ringTicks?: number;
};

/** A trace for the Lens. */
export class Trace extends Follower {
  readonly #pieces: Uint8Array[] = [];
  readonly #isRing: boolean;

  /** @internal */
  constructor(
    subject: Resource,
    options: TraceOptions,
    start: (given: c.GivenTraceDesc) => number,
  ) {
    super(subject);
    this.#isRing = Boolean(options.ringTicks);
    const sink = sinkTo(this.runtime, (bytes) => this.#pieces.push(bytes));
    this.open(() => start({ ...options, sink }));
  }

  /** The whole trace so far, as a file for `stance lens` holds it. */
  bytes(): Uint8Array {
    if (this.#isRing) this.#pieces.length = 0;
    insist(this.runtime, this.runtime.c.traceFlush(this));
    return joinBytes(this.#pieces);
  }

  protected get noun(): string {
    return "trace";
  }

  protected close(address: number): void {
    this.runtime.c.traceClose(address);
  }
}

export type DebugOptions = Omit<c.GivenDebugOptions, "data"> & {
  /** Gets the trace, piece by piece. It must not call Stance. */
  onTrace: (bytes: Uint8Array) => void;
};

/** The debugger behind the live Lens: commands go in as text, and a trace comes out. */
export class Debugger extends Follower {
  /** @internal */
  constructor(stage: Resource, { onTrace, ...options }: DebugOptions) {
    super(stage);
    const trace = sinkTo(this.runtime, onTrace);
    this.open(() => this.runtime.c.debugStage(stage, { trace, options }));
  }

  /** Until it is watched it does nothing. Watching begins a new trace. */
  watch(watched = true): Result {
    return answer(this.runtime, this.runtime.c.debuggerWatch(this, watched));
  }

  /** Has the trace say everything again, so that what came before its header can be dropped. */
  restate(): Result {
    return answer(this.runtime, this.runtime.c.debuggerRestate(this));
  }

  /** Carries out one command, such as "set 3 hp 10". */
  command(text: string): Result & { reply: string } {
    let result!: Result;
    const reply = collect(this.runtime, (sink) => {
      result = answer(this.runtime, this.runtime.c.debuggerCommand(this, text, sink));
    });
    return { ...result, reply: new TextDecoder().decode(reply) };
  }

  /** For the Lens's page: a line that lists the arrows of a chart in the trace, and then its DOT. */
  drawChart(record: Uint8Array, seen: string): string {
    const { runtime } = this;
    const text = collect(runtime, (sink) =>
      runtime.need(+runtime.c.webDrawChart(record, record.length, seen, sink), "out_of_memory"),
    );
    return new TextDecoder().decode(text);
  }

  protected get noun(): string {
    return "debugger";
  }

  protected close(address: number): void {
    this.runtime.c.debuggerClose(address);
  }
}

/** Every call and each tick's hash, from which `stage.replay` plays the same game again. */
export class Recording extends Follower {
  readonly #pieces: Uint8Array[] = [];

  /** @internal */
  constructor(stage: Resource) {
    super(stage);
    const { runtime } = this;
    const sink = sinkTo(runtime, (bytes) => this.#pieces.push(bytes));
    this.open(() => {
      insist(runtime, runtime.c.stageStartRecording(stage, sink, null));
      return runtime.memory.allocate(1);
    });
  }

  /** Ends it, and gives its bytes. */
  stop(): Uint8Array {
    this.dispose();
    return joinBytes(this.#pieces);
  }

  protected get noun(): string {
    return "recording";
  }

  protected close(address: number): void {
    this.runtime.memory.release(address);
    this.runtime.c.stageStopRecording(this.subject);
  }
}
