// Times opening and scrubbing a trace of 1,000 targets over 10,000 ticks: node tests/speed.js

import { statSync } from "node:fs";
import { closeBrowser, open, serve, tidy, traceGame } from "./rig.js";

const RUNS = 5;

/** Runs in the page. It drags the cursor to scattered ticks, and times each redraw. */
async function scrub() {
  const plot = /** @type {HTMLElement} */ (document.getElementById("plot"));
  const { left, width } = plot.getBoundingClientRect();
  const nextFrame = () => new Promise(requestAnimationFrame);
  const times = [];
  plot.dispatchEvent(new PointerEvent("pointerdown", { clientX: left }));
  for (let step = 0; step < 200; step++) {
    const before = nextFrame().then(() => performance.now());
    const clientX = left + (((step * 37) % 200) / 200) * width;
    window.dispatchEvent(new PointerEvent("pointermove", { clientX }));
    await nextFrame();
    plot.getBoundingClientRect();
    times.push(performance.now() - (await before));
  }
  return times.sort((a, b) => a - b);
}

for (const scene of ["crowd", "drift"]) {
  const trace = traceGame(scene, 1000, 10000);
  let [opening, redraw] = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    const page = await open(`${await serve(trace)}#tick=9999`);
    const shown = await page.waitForFunction(
      () => document.querySelector("#paper .state.active") && performance.now(),
    );
    opening = Math.min(opening, Number(await shown.jsonValue()));
    redraw = Math.min(redraw, (await page.evaluate(scrub))[190]);
    await tidy();
  }
  const size = `${(statSync(trace).size / 1e6).toFixed(1)} MB`;
  const scrubbing = `95% of redraws within ${redraw.toFixed(1)} ms`;
  console.log(`${scene}: ${size}, opens in ${(opening / 1000).toFixed(2)} s, ${scrubbing}`);
}
await closeBrowser();
