import { chromium } from "playwright-core";
import { run } from "./support.js";

/** `problems` gathers the page's errors, and any request that leaves its own server. */
export async function openPage(context, address, viewport = { width: 800, height: 500 }) {
  const browser = await chromium.launch({
    executablePath:
      process.env.STANCE_CHROMIUM ?? run(".", "sh", "-c", "command -v chromium").trim(),
    args: ["--enable-unsafe-swiftshader"],
  });
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport });
  // With no graphics card, drawing every frame would starve the test.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => setTimeout(request, 100, draw);
  });
  page.setDefaultTimeout(120000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    const isIcon = message.location().url.endsWith("/favicon.ico");
    if (message.type() === "error" && !isIcon) problems.push(message.text());
  });
  page.on("request", (request) => {
    const { origin, protocol } = new URL(request.url());
    if (protocol !== "data:" && origin !== new URL(address).origin) problems.push(request.url());
  });
  await page.goto(address);
  return { page, problems };
}
