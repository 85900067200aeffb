// A project's script on a stage, which each edit reloads under the running characters.
import type { Debugger, Script, ScriptOptions, Stage, Stance } from "stance";
import type { Level } from "./levels.js";
import { log } from "./page.js";

export const MOST_TARGETS = 20000;
const MOST_TRACED_TARGETS = 60;

/** Throws, and frees it, if it would start with more than a page can draw. */
export function loadScript(stance: Stance, text: string, options: ScriptOptions): Script {
  const script = stance.loadScript(text, options);
  if (script.charts.reduce((sum, { count }) => sum + count, 0) <= MOST_TARGETS) return script;
  script.dispose();
  throw new Error(`the playground runs at most ${MOST_TARGETS} targets; lower a COUNT`);
}

export class Game {
  readonly stage: Stage;
  readonly debugger: Debugger;
  /** What the debugger has traced since the Lens last looked. */
  readonly traced: Uint8Array[] = [];

  /** It owns the script from here on. */
  constructor(
    stance: Stance,
    public script: Script,
    readonly level: Level,
  ) {
    const stage = (this.stage = stance.createStage());
    try {
      const { height } = level;
      if (height)
        stage.ground = ({ x, z }, { position }) => height(x, z) - height(position.x, position.z);
      stage.onPrint((text) => log(text));
      stage.spawnAll(script);
      level.start?.(stage, script);
      const onTrace = (bytes: Uint8Array) => this.traced.push(bytes);
      this.debugger = stage.debug({ onTrace, mostTargets: MOST_TRACED_TARGETS });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** False, with nothing changed, where only a fresh start can follow the edit. */
  reload(replacement: Script): boolean {
    const { stage, script } = this;
    const counts = new Map(replacement.charts.map(({ name, count }) => [name, count]));
    if (script.charts.some(({ name, count }) => counts.get(name) !== count)) return false;
    if (!stage.reload(script, replacement).ok) return false;
    const known = new Set(script.charts.map(({ name }) => name));
    const added = replacement.charts.filter(({ name }) => !known.has(name));
    for (const chart of added) stage.populate(chart);
    if (added.length > 0) stage.link(replacement);
    script.dispose();
    this.script = replacement;
    return true;
  }

  /** Gives the fraction to draw at. */
  advance(seconds: number): number {
    return this.stage.advance(seconds, () => this.level.beforeTick?.(this.stage));
  }

  dispose(): void {
    this.stage.dispose();
    this.script.dispose();
  }
}
