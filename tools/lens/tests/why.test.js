// What the page says of what happened.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { closeBrowser, expectTexts, exportPage, goToTick, open, sample } from "./rig.js";
import { scratchPath, serve, tidy, traceGame, traceScript, traceText } from "./rig.js";

afterEach(tidy);
after(closeBrowser);

const BOXER_BLOCKED = [
  "hp <= 0: false (3)",
  'held, but blocked by lock "commit"; queued',
  "no such event",
  "no such event",
];

test("the Boxer's blocked punch is found, with its reason and its line", async () => {
  const page = await open(await serve(traceScript("boxer", 180)));
  await page.click("#find-next");
  await expectTexts(page, "#tick", "30");
  await expectTexts(page, ".verdict", ...BOXER_BLOCKED);
  await expectTexts(page, "#why .chip", 'lock "commit" on Attack', "Attack queued since tick 30");
  await expectTexts(page, "#paper .state.active.locked", "Attack");
  await expectTexts(page, "#paper .arrow.blocked text", "pressed.punch");
  await page.click(".rule.bad .link");
  const line = "WHEN PRESSED punch GOTO Attack REENTER BUFFER 20 TICKS";
  await expectTexts(page, "#script .asked", line);
  await page.keyboard.press("n");
  await expectTexts(page, "#notice", "None after this tick");
});

test("a page that holds the sample trace says the same with no server", async () => {
  const page = await open(`${exportPage(sample)}#tick=30`);
  await expectTexts(page, ".verdict", ...BOXER_BLOCKED);
  await expectTexts(page, "#paper .state.active", "Attack");
  await expectTexts(page, "#condition", "");
});

test("rules that were not reached say why", async () => {
  const page = await open(`${await serve(sample)}#tick=160`);
  await expectTexts(
    page,
    ".verdict",
    "fired",
    "lost to an earlier rule",
    "off: Dead is final",
    "off: Dead is final",
  );
  await goToTick(page, 40);
  await page.getByText("Attack → Attack from the queue").waitFor();
});

test("the keyboard steps, skips and plays, and the lanes follow", async () => {
  const page = await open(await serve(sample));
  await expectTexts(page, "#tick", "0");
  await page.keyboard.press(".");
  await expectTexts(page, "#tick", "10");
  await page.keyboard.press("ArrowRight");
  await expectTexts(page, "[data-group=States] .value", "Attack");
  await expectTexts(page, "[data-group=Locks] .value", "held");
  await expectTexts(page, "[data-group=Clips] .value", "0.78", "0.22", "0.00", "0.00");
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+ArrowLeft");
  await expectTexts(page, "#tick", "169");
  await expectTexts(page, "[data-group=Values] .value", "4", "0", "2");
  await page.keyboard.press("Space");
  await expectTexts(page, "#tick", "179");
});

test("the timeline scrubs and zooms", async () => {
  const page = await open(await serve(sample));
  await expectTexts(page, "#tick", "0");
  const { x, y, width } = (await page.locator("#plot").boundingBox()) ?? assert.fail();
  await page.mouse.move(x + 5, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 2, y + 40);
  await page.mouse.up();
  await expectTexts(page, "#tick", "90");
  await page.keyboard.press("+");
  await page.mouse.click(x + 1, y + 40);
  await expectTexts(page, "#tick", "45");
});

test("parallel regions show each clause, each timer, and the values seen", async () => {
  const page = await open(`${await serve(traceScript("sentry", 420))}#tick=60`);
  const [alive, waiting] = ["hp <= 0: false (80)", "waiting: 1 of 2 s"];
  const weapon = ["ammo < 1: false (3)", "dist < 6: false (12.4)"];
  await expectTexts(page, ".verdict", alive, "false", waiting, ...weapon);
  await expectTexts(page, ".detail", "dist < 10: false (12.4)", "hp > 50: not asked");
  await expectTexts(page, ".visit strong", "Alive › Legs › Idle", "Alive › Weapon › Ready");
  await page.locator("#paper .state.active").nth(4).waitFor();
  await page.selectOption("#find-kind", "entry");
  await page.selectOption("#find-state", "Sentry/Alive/Weapon/Fire");
  await page.click("#find-next");
  await expectTexts(page, "#tick", "150");
  await expectTexts(page, "#paper .arrow.last[data-taken='5'] text", "dist < 6");
});

test("targets are counted by state, filtered and searched", async () => {
  const page = await open(`${await serve(traceGame("crowd", 200, 300))}#tick=299`);
  await expectTexts(page, "#census .chart-row .count", "200");
  const counts = await page.locator("#census .state-row .count").allTextContents();
  assert.equal(
    counts.map(Number).reduce((sum, count) => sum + count),
    200,
  );
  await page.locator("#census .state-row", { hasText: "Attack" }).click();
  await expectTexts(page, ".target .where", ...Array(Number(counts[3])).fill("Attack"));
  await page.click("#census .chart-row");
  await page.fill("#target-search", "guard 137");
  await expectTexts(page, ".target .name", "Guard 137");
  await page.keyboard.press("Enter");
  await expectTexts(page, "#why-who", "Guard 137");
  await page.keyboard.press("Home");
  await expectTexts(page, "#tick", "0");
  assert.ok(Number(await page.locator("#census .state-row .count").first().textContent()) > 190);
});

test("a rollback and a reload read as what they were", async () => {
  const page = await open(`${await serve(traceGame("jumps"))}#tick=10`);
  await page.getByText("was restored before this tick").waitFor();
  await expectTexts(page, ".visit .quiet", "for 0.18 s (11 ticks)");
  await page.keyboard.press("ArrowLeft");
  await expectTexts(page, "#tick", "29");
  await expectTexts(page, ".visit strong", "Chase");
  await goToTick(page, 40);
  await page.getByText("A chart was reloaded before this tick").waitFor();
  await expectTexts(page, ".verdict", "dist > 99: false (20)");
  await expectTexts(page, "#census .state-row", "Sleep0", "Idle1");
  await page.locator("#paper .state", { hasText: "Sleep" }).waitFor();
});

test("a ring opens as the last ticks of the game", async () => {
  const page = await open(await serve(traceGame("ring", 3, 1000)));
  await expectTexts(page, "#extent", "3 targets · 100 ticks");
  await expectTexts(page, "#tick", "900");
});

for (const [way, address] of Object.entries({ served: serve, exported: exportPage })) {
  test(`markup in names and printed text stays text when ${way}`, async () => {
    const markup = `<img src=x onerror="document.title='ran'"> &amp; \\N`;
    const page = await open(`${await address(traceGame("markup"))}#tick=0`);
    await expectTexts(page, ".visit strong", markup);
    await expectTexts(page, ".target .name", markup);
    await page.locator(".news").getByText("</script><b>bold</b>").waitFor();
    await page.click(".rule .link");
    await expectTexts(page, "#script .asked", `</script>${markup}`);
    const drawn = await page.locator("#paper .state.active").textContent();
    assert.equal(drawn?.replace(/\s/g, ""), markup.replace(/\s/g, ""));
    assert.equal(await page.locator("img, #why b").count(), 0);
    assert.match(await page.title(), /^markup\.trace/);
  });

  test(`a change that no rule made gets an arrow, and a fault is found, when ${way}`, async () => {
    const page = await open(await address(traceGame("markup")));
    await page.selectOption("#find-kind", "fault");
    await page.click("#find-next");
    await page.locator(".news .bad", { hasText: "the time step must be finite" }).waitFor();
    await page.locator("#paper .arrow.direct[data-taken='1']").waitFor({ state: "attached" });
  });
}

test("a chart too large to lay out is shown as boxes", async () => {
  const drawn = await open(`${await serve(traceGame("markup", 298))}#tick=2`);
  await expectTexts(drawn, "#paper svg .state.active", "Plain");
  const boxed = await open(`${await serve(traceGame("markup", 299))}#tick=2`);
  await expectTexts(boxed, ".boxes .state.active", "Plain");
});

test("lanes stop at four hundred, and a clause shows all its values", async () => {
  const names = Array.from({ length: 450 }, (_, index) => `v${index}`);
  /** @param {number} count */
  const sum = (count) => `${names.slice(0, count).join(" + ")} > 1`;
  const rules = [8, 9].map((count) => `WHEN ${sum(count)} GOTO B`).join("\n");
  const trace = traceText(
    "wide",
    `STATE Wide\nVAR ${names.join(", ")}\nA:\n${rules}\nB:\nENDSTATE\n`,
    2,
  );
  const page = await open(`${await serve(trace)}#tick=1`);
  const values = names.map((name) => `${name} = 0`);
  const verdicts = [8, 9].map(
    (count) => `${sum(count)}: false (${values.slice(0, count).join(", ")})`,
  );
  await expectTexts(page, ".verdict", ...verdicts);
  assert.equal(await page.locator(".lane").count(), 400);
});

test("a trace cut short or damaged opens up to its last whole record", async () => {
  const bytes = readFileSync(sample);
  const whole = bytes.subarray(
    0,
    bytes.indexOf("exit_locked") + "exit_locked\0\x07commit\0".length,
  );
  writeFileSync(scratchPath("cut"), bytes.subarray(0, whole.length + 1));
  const cut = await open(`${exportPage(scratchPath("cut"))}#tick=999`);
  await expectTexts(cut, "#condition", "cut short");
  await expectTexts(cut, "#tick", "30");
  await expectTexts(cut, ".news .bad", 'refusalAttack blocked by lock "commit"');
  writeFileSync(scratchPath("zeros"), Buffer.concat([whole, Buffer.alloc(99)]));
  const damaged = await open(`${await serve(scratchPath("zeros"))}#tick=29`);
  const problem = `The trace is damaged at byte ${whole.length}: there is no such kind of record.`;
  await expectTexts(damaged, "#problem", problem);
  await expectTexts(damaged, ".visit strong", "Attack");
});
