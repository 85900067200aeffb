// Takes the pictures for the docs, and others to look over: node tests/screenshots.js FOLDER

import { join } from "node:path";
import { closeBrowser, goToTick, open, play, scene, serve, stance } from "./rig.js";
import { tidy, traceScript } from "./rig.js";

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 * @param {number[][]} sizes
 */
async function shoot(page, name, sizes) {
  await page.locator("#paper .state.active").first().waitFor();
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
      await page.screenshot({ path: join(process.argv[2], `${name}-${width}-${colorScheme}.png`) });
    }
  }
}

const flat = await serve(traceScript("boxer", 180));
await shoot(await open(`${flat}#tick=30`), "lens-flat", [[1280, 920]]);
const nested = await serve(traceScript("sentry", 420, "--count", "12"));
await shoot(await open(`${nested}#tick=240`), "lens-nested", [[1280, 760]]);

const game = await play(stance, "run", scene("duel.bas"), "--lens");
const page = await open(`${game.address}#target=Goblin`);
for (const command of ["rewind 0", "break enter Hero Reel", "break fault *", "step 150"])
  await game.command(command);
await page.locator("#notice", { hasText: "Paused" }).waitFor();
const tick = Number(await page.inputValue("#tick"));
await game.command("step 60");
await page.locator(".target", { hasText: "Goblin" }).click();
await page.click("#steer-tab");
await page.locator("#why-when", { hasText: `tick ${tick + 60}` }).waitFor();
await goToTick(page, tick - 1);
await shoot(page, "lens-live", [
  [1024, 640],
  [1400, 900],
  [1920, 1080],
]);
await tidy();
await closeBrowser();
