// The page says only what is so, and keeps what the user chose.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { closeBrowser, expectTexts, goToTick, open, sample, scratchPath } from "./rig.js";
import { serve, tidy, traceGame, traceScript, traceText } from "./rig.js";

/** @import { Page } from "playwright-core" */

afterEach(tidy);
after(closeBrowser);

/**
 * @param {Page} page
 * @param {string} target
 * @param {number} tick
 */
async function look(page, target, tick) {
  await page.evaluate((hash) => (location.hash = hash), `target=${target}&tick=${tick}`);
  await page.locator("#why-who", { hasText: target }).waitFor();
  await expectTexts(page, "#tick", String(tick));
}

/**
 * @param {Page} page
 * @param {string} part of the address, which is written a moment after a change
 */
async function reloadWith(page, part) {
  await page.waitForFunction((text) => location.hash.includes(text), part);
  await page.reload();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
async function boxOf(page, selector) {
  return (await page.locator(selector).boundingBox()) ?? assert.fail(`${selector} is not shown`);
}

test("guards and long conditions are explained clause by clause", async () => {
  const page = await open(await serve(traceScript("truth", 30)));
  await look(page, "Thief", 10);
  await expectTexts(page, ".detail", "key > 0: true (1)line 12", "distance(Chest) < 2: false (5)");
  await look(page, "Patient", 20);
  await expectTexts(page, ".verdict", 'Open is still blocked by exit guard "rested"');
  await expectTexts(page, ".detail", "TICKS > need * 100: false (ticks = 20, need = 3)line 19");
  await look(page, "Hasty", 9);
  await expectTexts(page, ".news .detail", "X > 5: false (1)line 29");
  await look(page, "Twins", 8);
  const timers = ["waiting: 0 of 5 ticks", "waiting: 8 of 15 ticks"];
  await expectTexts(page, ".verdict", "fired", "not tried yet: an event came first", ...timers);
  await look(page, "Many", 1);
  const held = Array.from({ length: 15 }, (_, index) => `v${index} == 1: true (1)`);
  const group = ["not (v1 == 1 or v2 == 3): false", "v1 == 1: true (1)", "v2 == 3: not asked"];
  await expectTexts(page, ".detail", ...held, "v15 == 2: false (1)", "v0 > 0: true (1)", ...group);
});

test("a value that nothing asks for is not shown, and names are told apart", async () => {
  const page = await open(await serve(traceScript("truth", 30)));
  await look(page, "Forgetful", 5);
  await expectTexts(page, "[data-group=Values] .value", "Chest", "7");
  await look(page, "Forgetful", 20);
  await expectTexts(page, "[data-group=Values] .value", "Chest", "");
  await look(page, "Hasty", 0);
  await page.getByText("touches Chest", { exact: true }).waitFor();
  await page.selectOption("#find-kind", "entry");
  await page.selectOption("#find-state", { label: "to On/Right/Busy of Twins" });
  await page.focus("#find-state");
  await page.keyboard.press("n");
  await page.getByText("Right/Idle → Right/Busy").waitFor();
  await page.selectOption("#find-state", { label: "to Open of Thief" });
  await page.keyboard.press("p");
  await expectTexts(page, "#notice", "None before this tick");
});

test("the arrow between right-to-left names points from the old to the new", async () => {
  const page = await open(await serve(traceScript("truth", 30)));
  await look(page, "حارس", 5);
  const lefts = await page.locator(".news .good span:last-child").evaluate(({ firstChild }) => {
    const text = firstChild?.textContent ?? "";
    return ["انتظار", "→", "هجوم"].map((word) => {
      const range = new Range();
      range.setStart(firstChild ?? document, text.indexOf(word));
      range.setEnd(firstChild ?? document, text.indexOf(word) + word.length);
      return range.getBoundingClientRect().left;
    });
  });
  assert.ok(lefts[0] < lefts[1] && lefts[1] < lefts[2], String(lefts));
});

test("a trace that starts from a save tells of nothing old as new", async () => {
  const save = scratchPath("truth.save");
  traceScript("truth", 120, "--save", save);
  const page = await open(await serve(traceScript("truth", 5, "--load", save)));
  await look(page, "Held", 120);
  await expectTexts(page, "#seconds", "2.00 s");
  await expectTexts(page, "#why .chip", 'lock "nap" on Walk', "Open queued since before tick 120");
  await expectTexts(page, "[data-group=Input] .value", "held");
  await expectTexts(page, ".news li");
});

test("a ring tells of nothing old as new", async () => {
  const page = await open(await serve(traceGame("ring-held")));
  await expectTexts(page, "#seconds", "15.00 s");
  await expectTexts(page, "#why .chip", 'lock "nap" on Idle', "Chase queued since before tick 900");
  await expectTexts(page, "[data-group=Input] .value", "held");
  await expectTexts(page, ".news .tag", "refusal");
});

test("an address that is given just before the page writes its own is obeyed", async () => {
  const page = await open(`${await serve(sample)}#tick=5`);
  await expectTexts(page, "#tick", "5");
  await page.evaluate(() => {
    location.hash = "tick=30";
    history.replaceState(null, "", "#tick=5");
  });
  await expectTexts(page, "#tick", "30");
});

test("a step between ticks keeps its address", async () => {
  const page = await open(`${await serve(traceGame("markup"))}#tick=2`);
  await expectTexts(page, "#why-when", "tick 2");
  await page.keyboard.press("ArrowLeft");
  await reloadWith(page, "tick=2&step=1");
  await expectTexts(page, "#why-when", "before tick 2");
});

test("a rolled-back tick keeps its address and its time, and a removed variable goes", async () => {
  const page = await open(`${await serve(traceGame("jumps"))}#tick=10`);
  await expectTexts(page, "#seconds", "0.17 s");
  await page.keyboard.press("ArrowLeft");
  await reloadWith(page, "tick=29&step=1");
  await expectTexts(page, ".visit strong", "Chase");
  await goToTick(page, 45);
  await expectTexts(page, "[data-group=Values] .value", "20", "");
  await page.evaluate(() => (location.hash = "target=Nobody&tick=3"));
  await expectTexts(page, "#notice", 'This trace has no target "Nobody"');
});

test("a reload keeps the target of a name that was used again, the filter and the theme", async () => {
  const page = await open(`${await serve(traceGame("respawn", 0))}#tick=15`);
  await page.locator(".target").nth(1).click();
  await page.fill("#target-search", "to");
  await page.locator("#census .state-row", { hasText: "Idle" }).click();
  await page.click("#theme");
  await reloadWith(page, "in=");
  await expectTexts(page, ".visit strong", "Idle");
  await expectTexts(page, "#target-search", "to");
  await expectTexts(page, "#census [aria-pressed=true] .name", "Idle");
  assert.equal(await page.getAttribute("html", "data-theme"), "dark");
});

test("a large chart opens readable with its active state in view, and panels resize", async () => {
  const states = Array.from(
    { length: 26 },
    (_, at) => `S${at}: WHEN AFTER 1 TICKS GOTO S${at + 1}`,
  );
  const trace = traceText("long", `STATE Long\n${states.join("\n")}\nS26:\nENDSTATE\n`, 40);
  const page = await open(`${await serve(trace)}#tick=39`);
  await expectTexts(page, "#paper .state.active", "S26");
  const [name, paper] = [await boxOf(page, ".state.active text"), await boxOf(page, "#paper")];
  assert.ok(name.height >= 10 && name.y > paper.y && name.y + name.height < paper.y + paper.height);
  await page.click("#chart-in");
  assert.ok((await boxOf(page, ".state.active text")).height > 1.2 * name.height);
  await page.click("#fit");
  assert.ok((await boxOf(page, "#paper svg")).height <= paper.height);
  const grip = await boxOf(page, "#why-grip");
  await page.mouse.move(grip.x + 2, grip.y + 50);
  await page.mouse.down();
  await page.mouse.move(grip.x - 100, grip.y + 50);
  await page.mouse.up();
  assert.ok(Math.abs((await boxOf(page, "#why")).x - (grip.x - 100)) < 3);
});

test("a line link scrolls each time, and its mark keeps to its line when the script is edited", async () => {
  /** @param {number} comments */
  const script = (comments) =>
    `${"' note\n".repeat(comments)}STATE Door\nShut: WHEN AFTER 9 GOTO Open\nOpen:\nENDSTATE\n`;
  const page = await open(`${await serve(traceText("door", script(200), 3))}#tick=1`);
  await page.click(".rule .link");
  await expectTexts(page, "#script .asked", "Shut: WHEN AFTER 9 GOTO Open");
  await page.$eval("#script-lines", (list) => (list.scrollTop = 0));
  await page.click(".rule .link");
  await page.waitForFunction(() => document.getElementById("script-lines")?.scrollTop);
  traceText("door", script(203), 3);
  await expectTexts(page, ".rule .link", "line 205");
  await expectTexts(page, "#script .asked", "Shut: WHEN AFTER 9 GOTO Open");
});

test("a drawing that failed is asked for again", async () => {
  const prepare = () => {
    const { fetch } = window;
    let failures = 1;
    window.fetch = (address, options) =>
      String(address).startsWith("drawing") && failures-- > 0
        ? Promise.reject(new Error("no answer"))
        : fetch(address, options);
  };
  const page = await open(await serve(sample), { prepare });
  await page.getByText("could not be drawn yet: no answer").waitFor();
  await page.locator("#paper svg .state.active").waitFor();
});

test("a trace that is shortened while it is sent ends its reply at once", async () => {
  const trace = scratchPath("shrinking.trace");
  const start = readFileSync(sample);
  writeFileSync(trace, Buffer.concat([start, Buffer.alloc(64 << 20)]));
  const response = await fetch(`${await serve(trace)}trace`, {
    signal: AbortSignal.timeout(30000),
  });
  writeFileSync(trace, start);
  assert.ok((await response.arrayBuffer()).byteLength < 64 << 20);
});

test("a fight shows on the map, in the lanes and in the verdicts", async () => {
  const page = await open(await serve(traceScript("duel", 200)));
  await look(page, "Goblin", 10);
  await page.locator("#map-canvas[aria-label^='Goblin at 2.'][aria-label*='a goal']").waitFor();
  await page.locator("#skeleton").waitFor();
  await expectTexts(page, "[data-group=Shared] .value", "Goblin");
  await look(page, "Hero", 10);
  await page.getByText("waiting: 59.833 s to go").waitFor();
  for (let steps = 0; !(await page.locator(".news", { hasText: "struck" }).count()); steps++) {
    assert.ok(steps < 20);
    await page.keyboard.press(".");
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const struck = Number(await page.inputValue("#tick"));
  await expectTexts(page, "[data-group=Strikes] .value", "body struck by the fist of Goblin");
  await look(page, "Hero", struck + 2);
  await page.getByText("Ready → Reel(12)").waitFor();
  await page.getByText("hit(12), other = Goblin").waitFor();
  await page.getByText("amount > 5: true (12)").waitFor();
  await expectTexts(page, "[data-group=Values] .value", "18", "0", '"sore"', "12");
  await page.locator(".rule.good .link", { hasText: "fighter.bas:8" }).click();
  await page.locator("#script .asked", { hasText: "WHEN EVENT hit(amount)" }).waitFor();
  await look(page, "Goblin", struck + 3);
  await expectTexts(page, "#why .chip", "swing open", "frozen");
  await expectTexts(page, "[data-group=Hitboxes] .value", "live");
  await expectTexts(page, "[data-group=Contacts] .name", "Hero");
  await look(page, "Goblin", 150);
  await page.getByText("held, but blocked by a cooldown").waitFor();
  await page.getByText(/^Attack cools down for 0\.\d+ s more$/).waitFor();
});

test("a click on the map chooses a target", async () => {
  const script = "STATE West\nPOSITION -5, 0, 0\nIdle:\nENDSTATE\nSTATE Middle\nIdle:\nENDSTATE\n";
  const east = "STATE East\nPOSITION 5, 0, 0\nIdle:\nENDSTATE\n";
  const page = await open(await serve(traceText("row", script + east, 2)));
  await page.locator("#map-canvas[aria-label='West at -5, 0, 0']").waitFor();
  await page.click("#map-canvas");
  await expectTexts(page, "#why-who", "Middle");
});
