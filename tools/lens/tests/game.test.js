// Pausing, rewinding and steering a game from the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { closeBrowser, example, expectTexts, goToTick, lone, open, play } from "./rig.js";
import { scene, scratchPath, stance, tidy } from "./rig.js";

/** @import { Page } from "playwright-core" */

afterEach(tidy);
after(closeBrowser);

/** @param {string} address */
async function attach(address) {
  const page = await open(address);
  await page.locator("#paper .state.active").first().waitFor();
  await page.click("#steer-tab");
  return page;
}

/**
 * Gives the tick that the cursor is on.
 * @param {Page} page
 * @param {string | RegExp} notice
 */
async function awaitBreak(page, notice) {
  await page.locator("#notice", { hasText: notice }).waitFor();
  await expectTexts(page, "#condition", "paused");
  await page.click("#breakpoints button");
  await expectTexts(page, "#breakpoints li");
  return Number(await page.inputValue("#tick"));
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} value
 */
async function edit(page, name, value) {
  await page.fill(`#steer-variables [name=${name}]`, value);
  await page.keyboard.press("Enter");
  await page.locator(".news", { hasText: `set ${name} ${value}` }).waitFor();
}

/**
 * Breaks on a state, edits a variable, undoes that by a rewind, edits it again and resumes.
 * @param {Page} page
 * @param {{ state: string, variable: string }} what
 * @param {() => Promise<void>} [provoke] leads the game to the state
 */
async function debugSession(page, { state, variable }, provoke) {
  const input = `#steer-variables [name=${variable}]`;
  await page.waitForFunction(() => /\d\d ticks/.test(document.body.textContent ?? ""));
  await page.selectOption("#break-scope", "all");
  await page.selectOption("#break-state", state);
  await page.click("#break-add button");
  await provoke?.();
  const tick = await awaitBreak(page, "Paused: anyone enters");
  await page.locator(".news .good", { hasText: state }).first().waitFor();
  await goToTick(page, tick - 5);
  await page.keyboard.press("f");
  await edit(page, variable, "77");
  await page.click("#game-step");
  await expectTexts(page, "#why-when", `tick ${tick + 1}`);
  await goToTick(page, tick - 5);
  await page.click("#game-rewind");
  await expectTexts(page, "#why-when", `before tick ${tick - 4}`);
  assert.notEqual(await page.inputValue(input), "77");
  await edit(page, variable, "99");
  await page.click("#game-pause");
  await page.waitForFunction(
    (past) => Number(document.querySelector("input")?.value) > past,
    tick + 30,
  );
  return tick;
}

/** @param {Page} page */
async function saveScenario(page) {
  await page.evaluate(() => {
    HTMLAnchorElement.prototype.click = function () {
      document.title = this.download;
    };
    URL.createObjectURL = (blob) => Object.assign(window, { saved: blob }) && "";
  });
  await page.click("#game-save");
  await page.waitForFunction(() => document.title.endsWith(".scenario"));
  const path = scratchPath(await page.title());
  writeFileSync(path, await page.evaluate(() => Reflect.get(window, "saved").text()));
  return path;
}

test(
  "the dungeon is stopped, edited, rewound and resumed, and its recording replays",
  { skip: !process.env.STANCE_HAS_EXAMPLES },
  async () => {
    const [dungeon, recording] = [example("dungeon"), scratchPath("dungeon.recording")];
    const game = await play(dungeon, "--lens", "--windowless", "--record", recording);
    game.attend();
    await game.command("pause");
    const page = await attach(`${game.address}#target=Hero`);
    await game.command("step 20");
    await page.locator("#steer-input button", { hasText: "left" }).waitFor();
    await expectTexts(page, "[data-group=Pose] .value", "planted", "planted");
    await debugSession(page, { state: "Roll", variable: "hp" }, async () => {
      await page.locator("#steer-input button", { hasText: "roll" }).click();
      while (!(await game.command("scenario")).includes("release roll")) continue;
      await page.click("#game-pause");
    });
    assert.match(await game.command("scenario"), /Hero set hp 99\n/);
    assert.doesNotMatch(await game.command("scenario"), /set hp 77/);
    await game.end();
    const said = String(execFileSync(dungeon, ["--replay", recording]));
    assert.match(said, /[1-9]\d+ ticks replayed with no difference/);
    await expectTexts(page, "#condition", "disconnected");
  },
);

test("lone machines are stopped, edited, rewound and resumed, and their scenario replays", async () => {
  const game = await play(lone, scene("lamp.bas"), "60");
  const page = await attach(game.address);
  await debugSession(page, { state: "Lit", variable: "fuel" });
  await page.click("#game-pause");
  await expectTexts(page, "#condition", "paused");
  await edit(page, "fuel", "0");
  await page.click("#game-step");
  await expectTexts(page, ".visit strong", "Out");
  const scenario = await saveScenario(page);

  /** @type {string[]} */
  let entries = [];
  let ticks = "";
  for (const line of (await game.end()).trim().split("\n")) {
    const [tick, word] = line.split(" ");
    if (word === "rewind") entries = entries.filter((each) => parseInt(each) < Number(tick));
    else if (word === "end") ticks = tick;
    else entries.push(line);
  }
  const run = ["run", scene("lamp.bas"), "--count", "2", "--scenario", scenario, "--ticks", ticks];
  const log = String(execFileSync(stance, [...run, "--json"]))
    .trim()
    .split("\n");
  const again = log.map((line) => JSON.parse(line)).filter(({ kind }) => kind === "enter");
  assert.deepEqual(
    again.map(({ tick, target, state }) => `${tick} ${target.slice(-1)} ${state}`),
    entries,
  );
});

test("states, events, input, locks and rules are steered under stance run", async () => {
  const game = await play(
    stance,
    "run",
    scene("lamp.bas"),
    "--seed",
    "7",
    "--rate",
    "50",
    "--lens",
  );
  game.attend();
  const page = await attach(game.address);
  /** @type {(state: string, item: string) => Promise<void>} */
  const choose = async (state, item) => {
    await page.locator("#paper .state", { hasText: state }).click();
    await page.locator("#state-menu").getByText(item, { exact: true }).click();
  };
  await page.keyboard.press("k");
  await expectTexts(page, "#condition", "paused");
  await choose("Out", "Go there");
  await page.locator("#notice", { hasText: 'the enter guard "empty"' }).waitFor();
  await choose("Stuck", "Go there");
  await choose("Lit", "Go there by force");
  await expectTexts(page, ".visit strong", "Lit");
  await choose("Stuck", "Go there");
  await page.click("#steer-locks button");
  await expectTexts(page, "#steer-locks li");
  await choose("Lit", "Go there");
  await expectTexts(page, ".visit strong", "Lit");
  await page.fill("#steer-event", "turn 0.75");
  await page.keyboard.press("Enter");
  await expectTexts(page, "#steer-variables input", "5", "0.75");

  await page.locator(".rule", { hasText: "pressed.snuff" }).locator(".break").click();
  await expectTexts(page, "#breakpoints span", "Lamp fires pressed.snuff");
  await page.click("#steer-input button");
  await page.selectOption("#game-speed", "0.5");
  await page.click("#game-pause");
  await awaitBreak(page, "Paused: Lamp fires pressed.snuff");
  await page.selectOption("#break-kind", "when");
  await page.fill("#break-condition", "IN(Lit) AND TICKS = 7");
  await page.keyboard.press("Enter");
  await page.click("#game-pause");
  const tick = await awaitBreak(page, "Paused: Lamp has IN(Lit)");
  await page.locator(".visit", { hasText: "(7 ticks)" }).waitFor();

  const scenario = await saveScenario(page);
  const run = ["run", scene("lamp.bas"), "--scenario", scenario, "--ticks", String(tick + 1)];
  const hash = /hash is \w+/;
  const expected = (await game.end()).match(hash)?.[0] ?? assert.fail("the run gave no hash");
  assert.equal(String(execFileSync(stance, run)).match(hash)?.[0], expected);
  appendFileSync(scenario, `${tick + 1} Lamp expect IN(Lit) AND brightness = 0.75\n`);
  execFileSync(stance, ["test", scenario]);
});
