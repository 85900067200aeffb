import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const models = join(root, "../shared/data/gltf");
export const needsModels = { skip: !existsSync(models) && "the public models are not here" };

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "stance-web-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function run(folder, program, ...words) {
  return execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** The hash that the native program ends with. */
export function nativeHash(folder, ...words) {
  const log = run(folder, join(root, "build/bin/stance"), "run", ...words, "--json");
  return JSON.parse(log.trim().split("\n").at(-1)).hash;
}

export const fight = `
STATE Hero
  MODEL "figure"
  VAR landed
  SHAPE SPHERE 0.5
  Ready:
    GAIT "Idle", "Walk", "Run"
    MOVE TO RND(-3, 3), 0, RND(-3, 3) SPEED 2 FACING
    WHEN PRESSED punch GOTO Attack
    WHEN DONE GOTO Ready REENTER
  Attack:
    PLAY "Punch"
    LOCK commit UNTIL MARKER "recover"
    WHEN MARKER "hit" DO landed += 1 : SEND hit TO Goblin
    WHEN DONE GOTO Ready
ENDSTATE
STATE Goblin
  MODEL "figure"
  Chase:
    MOVE TOWARD Hero SPEED 1.5 WITHIN 1 FACING FOREVER
    WHEN EVENT hit GOTO Reel
  Reel: PLAY "Hit"
    WHEN DONE GOTO Chase
ENDSTATE`;

export function startFight(stance, text = fight) {
  const script = stance.loadScript(text, { models: { figure: stance.figure() } });
  const stage = stance.createStage({ seed: 7 });
  const [hero, goblin] = stage.spawnAll(script);
  return { script, stage, hero, goblin };
}
