// The page's own parts. Text from scripts and files only ever goes in as text.

export function part<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...content: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...content);
  return element;
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showStatus(text: string, isBad = false): void {
  part("status").textContent = text;
  part("status").classList.toggle("bad", isBad);
}

const LOG_LINES = 5;

/** Shows a line over the game for a few seconds. */
export function log(text: string, isBad = false): void {
  const [list, line] = [part("log"), make("li", text)];
  line.classList.toggle("bad", isBad);
  line.onanimationend = () => line.remove();
  list.append(line);
  if (list.childElementCount > LOG_LINES) list.firstElementChild!.remove();
}
