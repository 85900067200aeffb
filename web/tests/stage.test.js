import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createStance, ScriptError } from "stance";
import { fight, nativeHash, root, run, scratchFolder, startFight } from "./support.js";

const stance = await createStance();

function nativeFight(context) {
  const folder = scratchFolder(context);
  writeFileSync(join(folder, "fight.bas"), fight);
  writeFileSync(join(folder, "punch"), "0 Hero press punch\n");
  return folder;
}

test("a fight has the hash that it has natively", (context) => {
  const { stage, hero } = startFight(stance);
  hero.press("punch");
  stage.tick(600);
  assert.equal(hero.vars.landed, 1);
  const words = ["--seed", "7", "--ticks", "600", "--scenario", "punch"];
  assert.equal(stage.hash(), nativeHash(nativeFight(context), "fight.bas", ...words));
});

test("a save moves both ways between here and native", (context) => {
  const folder = nativeFight(context);
  const { stage, hero } = startFight(stance);
  hero.press("punch");
  stage.tick(10);
  writeFileSync(join(folder, "web.save"), stage.save());
  const words = ["--load", "web.save", "--ticks", "200", "--save", "native.save"];
  const hash = nativeHash(folder, "fight.bas", ...words);
  stage.tick(200);
  assert.equal(stage.hash(), hash);
  const other = startFight(stance).stage;
  assert.equal(other.load(readFileSync(join(folder, "native.save"))).ok, true);
  assert.equal(other.hash(), hash);
  assert.equal(other.load(new Uint8Array(9)).status, "bad_file");
});

test("a mispredicted fight, rolled back, keeps the hash of a straight one", () => {
  const [straight, rolled] = [startFight(stance), startFight(stance)];
  for (let round = 0; round < 30; round++) {
    const snapshot = rolled.stage.snapshot();
    rolled.hero.press("punch");
    rolled.stage.tick(7);
    rolled.stage.restore(snapshot);
    for (const { stage, hero } of [straight, rolled]) {
      hero.setHeld("punch", round % 9 === 4);
      stage.tick(7);
    }
    assert.equal(rolled.stage.hash(), straight.stage.hash());
  }
});

test("a recording replays, and a trace opens in the Lens", (context) => {
  const { stage, hero } = startFight(stance);
  const [recording, trace] = [stage.record(), stage.trace()];
  hero.press("punch");
  stage.tick(90);
  const other = startFight(stance).stage;
  assert.equal(other.replay(recording.stop()).ok, true);
  assert.equal(other.hash(), stage.hash());
  const folder = scratchFolder(context);
  writeFileSync(join(folder, "a.trace"), trace.bytes());
  run(folder, join(root, "build/bin/stance"), "lens", "a.trace", "--html", "a.html");
  assert.match(readFileSync(join(folder, "a.html"), "utf8"), /id="packed-drawing-\d+"/);
  stage.dispose();
  assert.equal(trace.disposed, true);
});

test("the debugger holds the stage, and edits a variable", () => {
  const { stage, hero } = startFight(stance);
  let traced = 0;
  const debug = stage.debug({ onTrace: (bytes) => (traced += bytes.length) });
  debug.watch();
  stage.tick(5);
  assert.equal(debug.command("pause").ok, true);
  assert.equal(debug.command(`set ${hero.id} landed 9`).ok, true);
  stage.tick(5);
  assert.deepEqual([stage.ticks, hero.vars.landed, traced > 0], [5, 9, true]);
  assert.equal(debug.command("nonsense").ok, false);
});

test("observers hear of markers, and a removed target is refused", () => {
  const { stage, hero, goblin } = startFight(stance);
  const markers = [];
  stage.observe(({ target, animation }) => target === hero && markers.push(animation?.name));
  hero.press("punch");
  stage.tick(40);
  assert.ok(markers.includes("hit"));
  goblin.remove();
  assert.deepEqual([goblin.exists, goblin.state], [false, ""]);
  assert.equal(goblin.change("Reel").status, "stale_target");
  assert.equal(goblin.press("x").status, "stale_target");
});

test("a script's mistakes all come with their places, in included files too", () => {
  const text = 'INCLUDE "base.bas"\nSTATE A\n  MODEL "fox.glb"\n  B: GOTO Nowhere\nENDSTATE';
  const load = () =>
    stance.loadScript(text, { file: "a.bas", files: { "base.bas": "\nNONSENSE" } });
  assert.throws(load, (error) => {
    assert.ok(error instanceof ScriptError);
    const places = error.problems.map(({ file, line }) => `${file}:${line}`);
    assert.deepEqual(places.sort(), ["a.bas:3", "a.bas:4", "base.bas:2"]);
    return error.message.includes('"fox.glb" is not among the models given');
  });
});

test("planted feet stand on the game's ground", () => {
  const text = 'STATE A\n MODEL "figure"\n Stand: PLANT FEET\nENDSTATE';
  const { stage, hero } = startFight(stance, text);
  stage.tick(60);
  const foot = hero.joints.findIndex(({ name }) => name === "LeftFoot");
  const height = () => hero.pose("model")[12 * foot + 7];
  const level = height();
  stage.ground = ({ x }) => (x > 0 ? 0.2 : 0);
  assert.ok(Math.abs(height() - level - 0.2) < 0.01);
});

test("a thousand reloads and disposals hold the memory flat", () => {
  const game = startFight(stance);
  const sizes = [];
  for (let round = 1; round <= 1000; round++) {
    const script = stance.loadScript(`${fight}\n' ${1000 + round}`, {
      models: { figure: stance.figure() },
      functions: { unused() {} },
    });
    assert.equal(game.stage.reload(game.script, script).ok, true);
    game.script.dispose();
    game.script = script;
    game.stage.tick();
    const passing = stance.createStage();
    passing.spawnAll(script);
    passing.trace();
    passing.tick();
    passing.dispose();
    const table = stance.runtime.exports.__indirect_function_table.length;
    if (round % 100 === 0) sizes.push({ ...stance.memory, table });
  }
  const [first, last] = [sizes[1], sizes.at(-1)];
  assert.deepEqual([last.size, last.table], [first.size, first.table]);
  assert.ok(last.used - first.used < 2048, `${first.used} grew to ${last.used}`);
});
