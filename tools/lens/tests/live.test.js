// Following a game as it runs.

import { spawn } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { after, afterEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import {
  closeBrowser,
  expectTexts,
  game,
  open,
  sample,
  scratchPath,
  serve,
  tidy,
  traceGame,
} from "./rig.js";

afterEach(tidy);
after(closeBrowser);

test("the page follows a live game, stops on a refusal, and notices a new run", async (context) => {
  const trace = scratchPath("live.trace");
  const running = spawn(game, ["live", trace, "2"], { stdio: ["pipe", "inherit", "inherit"] });
  context.after(() => running.kill());
  while (!existsSync(trace) || !statSync(trace).size) await setTimeout(10);
  const page = await open(await serve(trace));
  running.stdin.write("5\n");
  await expectTexts(page, "#tick", "4");
  running.stdin.write("20\n");
  await expectTexts(page, "#tick", "24");
  await expectTexts(
    page,
    ".verdict",
    "hp < 20: false (80)",
    "dist < 10: false (20)",
    "waiting: 0.4 of 2 s",
  );

  await page.check("#stop-refusal");
  running.stdin.write("10\nblock\n200\n");
  await expectTexts(page, "#extent", "2 targets · 235 ticks");
  await expectTexts(page, "#tick", "35");
  await expectTexts(page, "#why-who", "Guard 2");
  await expectTexts(page, ".rule.bad .verdict", 'held, but blocked by lock "nap"');

  await page.uncheck("#stop-refusal");
  await page.click("#follow");
  running.stdin.end("5\n");
  await expectTexts(page, "#tick", "239");
  await expectTexts(page, "#condition", "");

  copyFileSync(sample, trace);
  await expectTexts(page, "#extent", "1 target · 180 ticks");
  await expectTexts(page, "#why-who", "Boxer");
});

test("a new run of the same length is noticed, and the cursor stays on its tick", async () => {
  const trace = traceGame("crowd", 1, 4000);
  const page = await open(`${await serve(trace)}#tick=7`);
  await expectTexts(page, "#why-who", "Guard 1");
  writeFileSync(
    `${trace}.new`,
    readFileSync(trace, "latin1").replace("Guard 1", "Ghost 1"),
    "latin1",
  );
  renameSync(`${trace}.new`, trace);
  await expectTexts(page, "#why-who", "Ghost 1");
  await expectTexts(page, "#tick", "7");
});
