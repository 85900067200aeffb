// The scripts that show off files that have just been dropped in.
import { stemOf, type Asset } from "./assets.js";

const MOST_CLIPS_SHOWN = 8;

function quoted(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** As a script knows them. The only clip of a file goes by the file's stem. */
function clipNames(asset: Asset, isModel: boolean): string[] {
  const names = asset.rig.clips.map(({ name }) => name);
  const stem = stemOf(asset.name);
  if (names.length === 1) return [stem];
  return isModel ? names : names.map((name) => `${stem}/${name}`);
}

/** One state for each of the first few clips, of which the added ones come first. */
export function starterScript(model: Asset, sources: Asset[]): string {
  const added = sources.flatMap((source) => clipNames(source, false));
  const clips = [...added, ...clipNames(model, true)].slice(0, MOST_CLIPS_SHOWN);
  const states = clips.flatMap((clip, index) => [
    "",
    `  Clip${index + 1}:`,
    `    PLAY ${quoted(clip)} LOOP`,
    `    WHEN PRESSED next GOTO Clip${((index + 1) % clips.length) + 1} REENTER`,
  ]);
  return [
    `' Type PLAY " to see all of its clips.`,
    "",
    "STATE Character",
    `  MODEL ${quoted(model.name)}`,
    ...sources.map(({ name }) => `  CLIPS ${quoted(name)}`),
    ...(clips.length > 0 ? states : ["  Still:"]),
    "ENDSTATE",
    "",
  ].join("\n");
}

/** The files that its MODEL or CLIPS lines name. */
export function namedFiles(text: string, keyword: "MODEL" | "CLIPS"): string[] {
  const lines = text.matchAll(new RegExp(`^\\s*${keyword}\\s+"([^"]*)"`, "gim"));
  return [...lines].map(([, name]) => name);
}

/** With a CLIPS line under each MODEL line, for each file that it does not name yet. */
export function withClips(text: string, sources: Asset[]): string {
  const known = namedFiles(text, "CLIPS");
  const fresh = sources.filter(({ name }) => !known.includes(name));
  return text.replace(/^([ \t]*)MODEL\s+".*$/gim, (line, indent) =>
    [line, ...fresh.map(({ name }) => `${indent}CLIPS ${quoted(name)}`)].join("\n"),
  );
}
