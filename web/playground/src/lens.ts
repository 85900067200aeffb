// Carries the live Lens between a game and the frame below it.
import type { Host } from "../../../tools/lens/page/host.js";
import type { Game } from "./game.js";
import { part } from "./page.js";

export type LensFrame = HTMLIFrameElement & { host?: Host };

const LEAST_HEIGHT = 120;
let layout: ReturnType<typeof loadLayout> | undefined;

async function loadLayout() {
  return (await import("@viz-js/viz")).instance();
}

function hostOf({ debugger: debug, traced }: Game): Host {
  return {
    watch: (watched) => debug.watch(watched),
    restate: () => debug.restate(),
    take: () => traced.splice(0),
    command(text) {
      const { ok, reply, message } = debug.command(text);
      if (!ok) throw new Error(message);
      return reply;
    },
    async draw(record, seen) {
      const text = debug.drawChart(record, seen);
      if (!text.startsWith("arrows")) return text;
      const start = text.indexOf("\n") + 1;
      const viz = await (layout ??= loadLayout());
      return text.slice(0, start) + viz.renderString(text.slice(start), { format: "svg" });
    },
  };
}

export class Lens {
  readonly #frame = part<LensFrame>("lens");
  #game?: Game;

  constructor() {
    const [grip, button] = [part("grip"), part("show-lens")];
    button.onclick = () => {
      grip.hidden = this.#frame.hidden = !this.#frame.hidden;
      button.ariaPressed = String(!grip.hidden);
      this.attach(this.#game);
    };
    grip.onpointerdown = ({ pointerId }) => grip.setPointerCapture(pointerId);
    grip.onpointermove = ({ pointerId, clientY }) => {
      if (!grip.hasPointerCapture(pointerId)) return;
      const height = Math.min(Math.max(innerHeight - clientY, LEAST_HEIGHT), innerHeight - 220);
      this.#frame.style.setProperty("--lens-height", `${height}px`);
    };
  }

  /** Call it before the last game is disposed of. While it is hidden, nothing is traced. */
  attach(game?: Game): void {
    this.#game?.debugger.watch(false);
    this.#game = game;
    this.#frame.host = game && !this.#frame.hidden ? hostOf(game) : undefined;
  }
}
