import { adaptFunction, type Chart, type GameFunction } from "./chart.js";
import { StanceError } from "./error.js";
import type * as c from "./native/api.js";
import type { Runtime } from "./native/runtime.js";
import { Resource } from "./resource.js";
import type { Rig } from "./rig.js";
import { sinkTo } from "./sink.js";

export type ScriptOptions = {
  /** Names the text in messages. */
  file?: string;
  /** For MODEL and CLIPS lines, by the name there. The script works on copies. */
  models?: Record<string, Rig>;
  /** The texts for INCLUDE lines. */
  files?: Record<string, string>;
  functions?: Record<string, GameFunction>;
  onWarning?: (message: string) => void;
};

/** Lines and columns count from 1. */
export type Problem = { file: string; line: number; column: number; message: string };

/** A script that did not load, with all its errors. */
export class ScriptError extends StanceError {
  override name = "ScriptError";

  constructor(
    message: string,
    readonly problems: Problem[],
  ) {
    super("bad_file", message);
  }
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

function parseProblem(text: string): Problem {
  const [, file = "", line = 1, column = 1, message = text] =
    /^(.*?):(\d+):(\d+): (.*)/.exec(text) ?? [];
  return { file, line: Number(line), column: Number(column), message };
}

/** @internal */
export function describeScript(runtime: Runtime, options: ScriptOptions): c.GivenScriptDesc {
  const { file, models = {}, files = {}, functions = {}, onWarning } = options;
  function find<T>(given: Record<string, T>, path: string, option: string): T | undefined {
    const name = [path, path.replace(/.*\//, "")].find((key) => Object.hasOwn(given, key));
    if (name === undefined) runtime.c.webSetError(`"${path}" is not among the ${option} given`);
    return name === undefined ? undefined : given[name];
  }
  return {
    file,
    onWarning,
    functions: Object.entries(functions).map(([name, body]) => ({
      name,
      function: adaptFunction(runtime, body),
    })),
    loadModel(path) {
      const rig = find(models, path, "models");
      const copy = rig ? runtime.c.rigCopy(rig) : 0;
      if (copy) runtime.c.rigSetFile(copy, path);
      return copy;
    },
    readFile(path, sink) {
      const text = find(files, path, "files");
      return text !== undefined && runtime.writeTo(sink, encoder.encode(text));
    },
  };
}

/** AntBASIC, loaded: one chart for each of its blocks. */
export class Script extends Resource {
  /** `count` is how many of it `spawnAll` makes. */
  readonly charts: (Chart & { readonly count: number })[] = [];

  /** @internal */
  constructor(runtime: Runtime, text: string | Uint8Array, options: ScriptOptions) {
    super(runtime);
    const { c } = runtime;
    const bytes = typeof text === "string" ? encoder.encode(text) : text;
    const problems: Problem[] = [];
    const errors = sinkTo(runtime, (error) => problems.push(parseProblem(decoder.decode(error))));
    this.open(() => {
      const script = c.scriptLoad(bytes, bytes.length, {
        ...describeScript(runtime, options),
        errors,
      });
      if (!script) throw new ScriptError(c.lastError(), problems);
      return script;
    });
    for (let index = 0; index < c.scriptChartCount(this); index++) {
      const pointer = () => c.scriptChart(this, index);
      const { count, counted } = c.chartTargetDefaults(pointer());
      this.charts.push({
        count: counted ? count : count || 1,
        name: c.chartName(pointer()),
        owner: this,
        get pointer() {
          return pointer();
        },
      });
    }
  }

  /** The chart of the block with that name. */
  chart(name: string): Chart {
    const address = this.runtime.need(this.runtime.c.scriptFindChart(this, name), "unknown_name");
    return this.charts.find(({ pointer }) => pointer === address)!;
  }

  protected get noun(): string {
    return "script";
  }

  protected destroy(address: number): void {
    this.runtime.c.scriptDestroy(address);
  }
}
