// Binds keys to the input actions that a script names, and shows them as buttons.
import { make, part } from "./page.js";

/** By KeyboardEvent.code, so that the keys are in the same places on any layout. */
const usualKeys = new Map([
  ["left", ["ArrowLeft", "KeyA"]],
  ["right", ["ArrowRight", "KeyD"]],
  ["up", ["ArrowUp", "KeyW"]],
  ["down", ["ArrowDown", "KeyS"]],
  ["forward", ["ArrowUp", "KeyW"]],
  ["back", ["ArrowDown", "KeyS"]],
  ["jump", ["Space"]],
  ["attack", ["Space"]],
  ["restart", ["KeyR"]],
]);
const otherKeys = ["Space", ...[..."JKLUIOHNMEQFGZXCVB"].map((letter) => `Key${letter}`)];
const signs: Record<string, string> = { Left: "←", Right: "→", Up: "↑", Down: "↓" };

function actionsIn(texts: string[]): string[] {
  const word =
    /"[^"\n]*"|'.*|\bREM\b.*|\b(?:PRESSED|RELEASED|HELD)\b[ \t(]*(?:"([^"\n]+)"|(\w+))/gi;
  const found = texts.flatMap((text) => [...text.matchAll(word)].map(([, a, b]) => a ?? b));
  return [...new Set(found.filter(Boolean))];
}

function bind(actions: string[]): Map<string, string[]> {
  const taken = new Set<string>();
  const take = (codes: string[]) => codes.filter((code) => !taken.has(code) && taken.add(code));
  const bound = new Map(
    actions.map((name) => [name, take(usualKeys.get(name.toLowerCase()) ?? [])]),
  );
  for (const codes of bound.values())
    if (codes.length === 0)
      codes.push(...take(otherKeys.filter((code) => !taken.has(code)).slice(0, 1)));
  return bound;
}

function labelOf(code: string): string {
  return signs[code.replace("Arrow", "")] ?? code.replace("Key", "");
}

export class Keys {
  #bindings: { action: string; codes: string[]; button: HTMLElement }[] = [];
  readonly #down = new Set<string>();

  /** It listens only while the game has the focus, so that typing a script presses nothing. */
  constructor(
    surface: HTMLElement,
    private readonly setHeld: (action: string, held: boolean) => void,
  ) {
    surface.onkeydown = surface.onkeyup = (event) => {
      const isDown = event.type === "keydown";
      if (isDown && (event.ctrlKey || event.metaKey || event.altKey)) return;
      if (this.#change(event.code, isDown)) event.preventDefault();
    };
    surface.onblur = () => this.#releaseAll();
  }

  /** For the texts of a script that has just been loaded. */
  rebind(texts: string[]): void {
    this.#releaseAll();
    this.#bindings = [...bind(actionsIn(texts))].map(([action, codes]) => {
      const button = make("button", make("kbd", codes.map(labelOf).join(" ")), action);
      const finger = `finger on ${action}`;
      button.tabIndex = -1;
      button.onpointerdown = (event) => {
        event.preventDefault();
        this.#change(finger, true);
      };
      button.onpointerup = button.onpointerleave = () => void this.#change(finger, false);
      return { action, codes: [...codes, finger], button };
    });
    part("keys").replaceChildren(...this.#bindings.map(({ button }) => button));
  }

  #releaseAll(): void {
    for (const code of this.#down) this.#change(code, false);
  }

  #change(code: string, isDown: boolean): boolean {
    const binding = this.#bindings.find(({ codes }) => codes.includes(code));
    if (!binding) return false;
    if (isDown) this.#down.add(code);
    else this.#down.delete(code);
    const held = binding.codes.some((each) => this.#down.has(each));
    binding.button.ariaPressed = String(held);
    this.setHeld(binding.action, held);
    return true;
  }
}
