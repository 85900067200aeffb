// The scripts that come with the playground.
import type { Project } from "./projects.js";

const texts = import.meta.glob<string>(
  ["../samples/*.bas", "../../../examples/platformer.bas", "../../../examples/dungeon/*.bas"],
  { query: "?raw", import: "default", eager: true },
);

/** `main` comes first, and then the other files of `folder`. */
function sample(level: string, main: string, folder?: string): Project {
  const isMain = (path: string) => path.endsWith(`/${main}`);
  const paths = Object.keys(texts).filter(
    (path) => isMain(path) || (folder && path.includes(folder)),
  );
  paths.sort((a, b) => +isMain(b) - +isMain(a));
  return { level, files: paths.map((path) => [path.replace(/.*\//, ""), texts[path]]) };
}

export const samples = new Map([
  ["Dungeon", sample("dungeon", "dungeon.bas", "/dungeon/")],
  ["Tutorial 1: a lamp", sample("plain", "samples/lamp.bas")],
  ["Tutorial 2: a fighter that commits", sample("plain", "samples/commit.bas")],
  ["Tutorial 3: a fighter that moves", sample("plain", "samples/fighter.bas")],
  ["Platformer", sample("platformer", "platformer.bas")],
  ["Crowd", sample("field", "samples/flock.bas")],
]);
