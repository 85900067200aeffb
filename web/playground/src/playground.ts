// Keeps the editor, the game and the Lens on the same project.
import type { Script, ScriptOptions, Stance } from "stance";
import { ScriptError } from "stance";
import { stemOf, type Asset, type Assets } from "./assets.js";
import { Editor } from "./editor.js";
import { Game, loadScript, MOST_TARGETS } from "./game.js";
import { Keys } from "./keys.js";
import { antBasic, type Service } from "./language.js";
import { Lens } from "./lens.js";
import { levels } from "./levels.js";
import { causeOf, part, showStatus } from "./page.js";
import * as projects from "./projects.js";
import { samples } from "./samples.js";
import { namedFiles, starterScript, withClips } from "./starter.js";
import { View } from "./view.js";

const RELOAD_DELAY_MILLISECONDS = 250;
const MOST_VARIABLES_SHOWN = 4;

function describe(error: unknown): string {
  if (!(error instanceof ScriptError)) return causeOf(error);
  return error.problems.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("\n");
}

export class Playground {
  title = "";
  project!: projects.Project;
  #game?: Game;
  #timer = 0;
  readonly #canvas = part<HTMLCanvasElement>("view");
  readonly #editor = new Editor(antBasic(this.#service()), () => this.#edited());
  readonly #keys = new Keys(this.#canvas, (action, held) =>
    this.#game?.stage.setHeld(action, held),
  );
  readonly #lens = new Lens();
  readonly #view: View;

  constructor(
    private readonly stance: Stance,
    private readonly assets: Assets,
  ) {
    this.#view = new View(this.#canvas, stance, assets);
  }

  open(title: string): void {
    [this.title, this.project] = [title, projects.open(title)];
    const choices = projects.titles().map((each) => new Option(each, each, false, each === title));
    part("projects").replaceChildren(...choices);
    part("discard").textContent = samples.has(title) ? "Undo my edits" : "Delete";
    this.#editor.open(this.project.files);
    this.#stop();
    this.restart();
  }

  restart(): void {
    this.#load((script) => this.#start(script, "Running. Click the game to give it the keys."));
    this.#canvas.focus();
  }

  /** Runs and draws one frame. */
  advance(seconds: number): void {
    const game = this.#game;
    if (!game) return;
    try {
      const fraction = game.advance(seconds);
      const targets = game.stage.targets();
      if (targets.length > MOST_TARGETS) throw new Error(`there are over ${MOST_TARGETS} targets`);
      this.#view.draw(game, fraction);
      const [first] = targets;
      const values = Object.entries(first?.vars ?? {})
        .filter(([name]) => game.level.shown?.includes(name) ?? true)
        .slice(0, MOST_VARIABLES_SHOWN);
      const words = values.map(([name, value]) => ` · ${name} ${+value.toFixed(1)}`).join("");
      part("readout").textContent = first ? `${first.kind}: ${first.state}${words}` : "";
    } catch (error) {
      this.#stop();
      showStatus(`Stopped: ${causeOf(error)}`, true);
    }
  }

  /** Opens a script for the first that has a mesh, unless this one names it already. */
  useModel(added: Asset[]): void {
    const model = added.find(({ hasMesh }) => hasMesh);
    const sources = added.filter((asset) => asset !== model);
    if (!model) return this.useClips(sources);
    if (this.#named("MODEL").includes(model.name) && sources.length === 0) return this.restart();
    const text = starterScript(model, sources);
    this.open(projects.add(model.name, { level: "plain", files: [["character.bas", text]] }));
  }

  /** A starter that has not been edited is written afresh, so that it plays the new clips. */
  useClips(added: Asset[]): void {
    const find = (name: string) => this.assets.find(stemOf(name)) ?? [];
    const [model] = this.#named("MODEL").flatMap(find);
    const sources = this.#named("CLIPS").flatMap(find);
    if (this.#named("MODEL").length === 0) throw new Error("This script has no MODEL for clips.");
    this.project.files.forEach(([, text], index) => {
      const isStarter = model && text === starterScript(model, sources);
      const fresh = isStarter
        ? starterScript(model, [...new Set([...added, ...sources])])
        : withClips(text, added);
      if (fresh !== text) this.#editor.replace(index, fresh);
    });
    this.restart();
  }

  #named(keyword: "MODEL" | "CLIPS"): string[] {
    return this.project.files.flatMap(([, text]) => namedFiles(text, keyword));
  }

  #options(): ScriptOptions {
    const { files } = this.project;
    return { file: files[0][0], files: Object.fromEntries(files), models: this.assets.rigs };
  }

  #service(): Service {
    const asShown = () => ({ ...this.#options(), file: this.#editor.file });
    return {
      diagnose: () =>
        this.stance
          .diagnose(this.project.files[0][1], this.#options())
          .filter(({ file }) => file === this.#editor.file),
      complete: (text, cursor) => this.stance.complete(text, cursor, asShown()),
      lookUp: (text, cursor) => this.stance.lookUp(text, cursor, asShown()),
    };
  }

  #edited(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#reload(), RELOAD_DELAY_MILLISECONDS);
    projects.keep(this.title, this.project);
  }

  #reload(): void {
    this.#load((script) => {
      if (!this.#game?.reload(script))
        return this.#start(script, "Restarted, to follow that edit.");
      showStatus("Reloaded under the running characters.");
    });
  }

  /** A script with a mistake changes nothing, and the last good one plays on. */
  #load(use: (script: Script) => void): void {
    clearTimeout(this.#timer);
    const texts = this.project.files.map(([, text]) => text);
    try {
      use(loadScript(this.stance, texts[0], this.#options()));
      this.#view.forgetTargets();
      this.#keys.rebind(texts);
    } catch (error) {
      showStatus(describe(error), true);
    }
  }

  #start(script: Script, status: string): void {
    this.#stop();
    this.#game = new Game(this.stance, script, levels[this.project.level]);
    this.#view.frame(this.#game);
    this.#lens.attach(this.#game);
    showStatus(status);
  }

  #stop(): void {
    this.#keys.rebind([]);
    this.#lens.attach();
    this.#view.clear();
    this.#game?.dispose();
    this.#game = undefined;
    part("readout").textContent = "";
    part("log").replaceChildren();
  }
}
