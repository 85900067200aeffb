// The scripts that there are to pick from, as they were last edited, and their addresses.
import LZString from "lz-string";
import { levels } from "./levels.js";
import { samples } from "./samples.js";

/** The first file is the one that runs, and it may INCLUDE the others. */
export type Project = { level: string; files: [name: string, text: string][] };

const PREFIX = "stance-playground/";
const CHOSEN = "stance-playground-chosen";
const LINK = "#script=";

function parse(json: string): Project {
  const { level, files } = JSON.parse(json);
  const isFile = (file: unknown) =>
    Array.isArray(file) && file.length === 2 && file.every((item) => typeof item === "string");
  if (!Array.isArray(files) || files.length === 0 || !files.every(isFile))
    throw new Error("it has no script");
  return { level: Object.hasOwn(levels, level) ? level : "plain", files };
}

export function titles(): string[] {
  const kept = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return [...new Set([...samples.keys(), ...kept.map((key) => key.slice(PREFIX.length)).sort()])];
}

export function lastTitle(): string {
  return titles().find((title) => title === localStorage.getItem(CHOSEN)) ?? titles()[0];
}

export function open(title: string): Project {
  localStorage.setItem(CHOSEN, title);
  return parse(localStorage.getItem(PREFIX + title) ?? JSON.stringify(samples.get(title)));
}

export function keep(title: string, project: Project): void {
  localStorage.setItem(PREFIX + title, JSON.stringify(project));
}

/** A sample goes back to how it came, and anything else is gone. */
export function discard(title: string): void {
  localStorage.removeItem(PREFIX + title);
}

/** Keeps it beside the user's other work, never over it, and gives the title that it got. */
export function add(wanted: string, project: Project): string {
  for (let copy = 1; ; copy++) {
    const title = copy === 1 ? wanted : `${wanted} (${copy})`;
    if (!titles().includes(title)) keep(title, project);
    if (localStorage.getItem(PREFIX + title) === JSON.stringify(project)) return title;
  }
}

export function addressOf(project: Project): string {
  const packed = LZString.compressToEncodedURIComponent(JSON.stringify(project));
  return new URL(LINK + packed, location.href).href;
}

/** Throws when the address has been cut short or changed. */
export function fromAddress(hash: string): Project | undefined {
  if (!hash.startsWith(LINK)) return undefined;
  return parse(LZString.decompressFromEncodedURIComponent(hash.slice(LINK.length)));
}
