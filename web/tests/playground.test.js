// The built site, in a browser, as someone would use it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { preview } from "vite";
import { openPage } from "./browser.js";
import { models, needsModels, root } from "./support.js";

const server = await preview({ root: join(root, "web/playground"), preview: { port: 0 } });
const [address] = server.resolvedUrls.local;
after(() => server.close());

async function openPlayground(context, title) {
  const { page, problems } = await openPage(context, address, { width: 1280, height: 800 });
  const user = {
    page,
    problems,
    lens: page.frameLocator("#lens"),
    sees: (id, text) => page.locator(`#${id}`, { hasText: text }).waitFor(),
    pick: (label) => page.selectOption("#projects", { label }),
    script: () => page.locator(".cm-content").innerText(),
    look: (name) => page.screenshot({ path: join(root, `build/web/playground-${name}.png`) }),

    /** For what may last only a frame: it watches from before `act`. */
    async glimpses(id, text, act) {
      await page.evaluate((id) => {
        const part = document.getElementById(id);
        const seen = (window.seen = []);
        new MutationObserver(() => seen.push(part.textContent)).observe(part, { childList: true });
      }, id);
      await act();
      await page.waitForFunction((text) => window.seen.join().includes(text), text, {
        polling: 50,
      });
    },

    /** Types over the line that holds `old`. */
    async retype(old, text) {
      await page.locator(".cm-line", { hasText: old }).last().click();
      for (const key of ["Home", "Shift+End"]) await page.keyboard.press(key);
      await page.keyboard.insertText(text);
    },

    async play(key) {
      await page.click("#view");
      await page.keyboard.press(key);
    },

    async drop(zone, ...paths) {
      const files = paths.map((path) => [basename(path), readFileSync(path).toString("base64")]);
      const dataTransfer = await page.evaluateHandle((files) => {
        const transfer = new DataTransfer();
        for (const [name, packed] of files)
          transfer.items.add(new File([Uint8Array.fromBase64(packed)], name));
        return transfer;
      }, files);
      await page.dispatchEvent("body", "dragenter", { dataTransfer });
      await page.locator(zone).waitFor();
      await page.dispatchEvent(zone, "drop", { dataTransfer });
    },
  };
  assert.match(await page.locator("#status:not(:empty)").innerText(), /^Running/);
  if (title) await user.pick(title);
  return user;
}

test("a script is edited while it runs, broken, mended and kept over a reload", async (context) => {
  const user = await openPlayground(context, "Tutorial 2: a fighter that commits");
  const { page } = user;
  await user.sees("readout", "Fighter: Move · hp 3");
  await user.play("j");
  await user.sees("readout", "hp 2");

  await user.retype("WHEN PRESSED hurt", "WHEN PRESSED hurt DO hp -= 0.5");
  await user.sees("status", "Reloaded");
  await user.play("j");
  await user.sees("readout", "hp 1.5");

  await user.retype("WHEN AFTER 1", "WHEN AFTER 60 GOTO Mvoe");
  await user.sees("status", 'commit.bas:18: no state named "Mvoe"');
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "Mvoe");
  await user.play("j");
  await user.sees("readout", "hp 1");

  await user.retype("WHEN AFTER 60", "WHEN AFTER 60 GOTO ");
  await page.keyboard.type("Mo");
  await page.locator(".cm-completionLabel", { hasText: /^Move$/ }).waitFor();
  await user.look("completion");
  await page.locator(".cm-completionLabel", { hasText: /^Move$/ }).click();
  await user.sees("status", "Reloaded");
  await user.play("Space");
  await user.sees("readout", "Fighter: Attack · hp 1");
  await user.lens.locator("svg .state", { hasText: "Attack" }).waitFor();

  await page.reload();
  await user.sees("readout", "Fighter: Move · hp 3");
  assert.match(await user.script(), /WHEN AFTER 60 GOTO Move/);
  assert.deepEqual(user.problems, []);
});

test("each sample runs and answers its keys, and the Lens pauses the game", async (context) => {
  const user = await openPlayground(context);
  const { page } = user;
  await user.glimpses("readout", "Hero: First", () => user.play("Space"));
  await user.glimpses("log", "wave 1", () => page.click("#restart"));
  await user.look("dungeon");

  await user.pick("Platformer");
  await user.glimpses("readout", "Hero: Walk", () => page.keyboard.down("ArrowRight"));
  await user.look("platformer");
  await page.keyboard.up("ArrowRight");

  await user.pick("Tutorial 3: a fighter that moves");
  await user.glimpses("log", "the fist lands", () => user.play("Space"));

  await page.emulateMedia({ colorScheme: "dark" });
  await user.pick("Tutorial 1: a lamp");
  await user.lens.locator("svg .state", { hasText: "Off" }).waitFor();
  await user.lens.locator("#game-pause").click();
  await user.lens.locator("#condition", { hasText: "paused" }).waitFor();
  await user.play("Space");
  await page.waitForTimeout(300);
  await user.sees("readout", "Lamp: Off");
  await user.lens.locator("#game-step").click();
  await user.sees("readout", "Lamp: On");
  await user.look("lamp");

  await user.pick("Crowd");
  await user.sees("readout", "Ball: Roll");
  await user.lens.getByText("Walker#1", { exact: true }).waitFor();
  assert.deepEqual(user.problems, []);
});

test(
  "Fox is dropped in, and then Knight with another file's clips",
  needsModels,
  async (context) => {
    const user = await openPlayground(context, "Tutorial 1: a lamp");
    await user.drop("#drop-model", join(root, "LICENSE"));
    await user.sees("status", "LICENSE cannot be read");

    await user.drop("#drop-model", join(models, "Fox.glb"));
    await user.sees("readout", "Character: Clip1");
    await user.play("Space");
    await user.sees("readout", "Character: Clip2");
    await user.look("fox");

    await user.drop("#drop-model", join(models, "Knight.glb"));
    await user.sees("editor", 'MODEL "Knight.glb"');
    await user.drop("#drop-clips", join(models, "Human66.glb"));
    await user.sees("editor", 'PLAY "Human66/');
    await user.sees("status", "Running");

    await user.page.reload();
    await user.sees("readout", "Character: Clip1");
    assert.match(await user.script(), /CLIPS "Human66.glb"/);
    await user.look("knight");
    assert.deepEqual(user.problems, []);
  },
);

test("a shared address opens elsewhere, beside the work there, and stays text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const author = await openPlayground(context, "Tutorial 1: a lamp");
  await author.retype("flash = 0", `PRINT "${markup}"`);
  await author.page.click("#share");
  const link = await author.page.inputValue("#address");
  await author.page.close();

  const reader = await openPlayground(context, "Tutorial 1: a lamp");
  await reader.retype("flash = 0", "flash = 0.25");
  await reader.glimpses("log", markup, () => reader.page.goto(link));
  await reader.lens.locator("svg .state", { hasText: "Off" }).waitFor();
  assert.equal(await reader.page.inputValue("#projects"), "Shared script");
  assert.equal(await reader.page.locator('img[src="x"]').count(), 0);
  assert.equal(await reader.lens.locator('img[src="x"]').count(), 0);
  await reader.pick("Tutorial 1: a lamp");
  assert.match(await reader.script(), /flash = 0.25/);

  await reader.page.goto(link.slice(0, -40));
  await reader.sees("status", "That address is damaged");
  assert.deepEqual(reader.problems, []);
});
