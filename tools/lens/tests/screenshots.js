// Takes the pictures for the docs: node tests/screenshots.js FOLDER

import { join } from "node:path";
import { closeBrowser, open, serve, tidy, traceScript } from "./rig.js";

const scenes = [
  { name: "lens-flat", trace: traceScript("boxer", 180), tick: 30 },
  { name: "lens-nested", trace: traceScript("sentry", 420, "--count", "12"), tick: 240 },
];
for (const { name, trace, tick } of scenes) {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const viewport = { width: 1280, height: name === "lens-flat" ? 920 : 760 };
    const page = await open(`${await serve(trace)}#tick=${tick}`, { colorScheme, viewport });
    await page.locator("#paper .state.active").first().waitFor();
    await page.screenshot({ path: join(process.argv[2], `${name}-${colorScheme}.png`) });
    await tidy();
  }
}
await closeBrowser();
