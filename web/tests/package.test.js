// The tarball in an empty folder, with the manual's own examples.
import assert from "node:assert/strict";
import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, preview } from "vite";
import { openPage } from "./browser.js";
import { models, needsModels, root, run, scratchFolder } from "./support.js";

function examplesIn(page) {
  const text = readFileSync(join(root, "docs", page), "utf8");
  const blocks = text.matchAll(/^```js\n([^]*?)^```\n(?:\nIt prints:\n\n```text\n([^]*?)^```)?/gm);
  return [...blocks].map(([, code, output]) => ({ code, output }));
}

function install(context) {
  const folder = scratchFolder(context);
  const tarball = readdirSync(join(root, "build/web")).find((name) => name.endsWith(".tgz"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, "npm", "install", "--offline", "--no-audit", join(root, "build/web", tarball));
  return folder;
}

function addThree(folder) {
  mkdirSync(join(folder, "node_modules/@types"));
  for (const name of ["three", "@types/three"])
    symlinkSync(join(root, "web/node_modules", name), join(folder, "node_modules", name));
}

test("the manual's examples run in Node, with nothing else installed", (context) => {
  const folder = install(context);
  const examples = examplesIn("javascript.md");
  assert.ok(examples.length >= 3);
  for (const { code, output } of examples) {
    writeFileSync(join(folder, "example.js"), code);
    assert.equal(run(folder, "node", "example.js"), output);
  }
});

test("they pass tsc --strict, and a mistake does not", (context) => {
  const folder = install(context);
  function check(examples, ...more) {
    const files = examples.map(({ code }, index) => {
      writeFileSync(join(folder, `example${index}.ts`), code);
      return `example${index}.ts`;
    });
    const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", ...more];
    run(folder, join(root, "web/node_modules/.bin/tsc"), ...options, ...files);
  }
  const mistake = `import { createStance } from "stance";
                   // @ts-expect-error there is no such field
                   (await createStance()).createStage({ sed: 7 });`;
  check([...examplesIn("javascript.md"), { code: mistake }]);
  addThree(folder);
  check(examplesIn("three.md"), "--skipLibCheck"); // three's own types do not pass alone
});

test(
  "the three.js examples draw moving characters from a Vite build",
  needsModels,
  async (context) => {
    const folder = install(context);
    addThree(folder);
    mkdirSync(join(folder, "public"));
    copyFileSync(join(models, "Knight.glb"), join(folder, "public/Knight.glb"));
    writeFileSync(join(folder, "index.html"), '<script type="module" src="/main.js"></script>');
    for (const [index, { code }] of examplesIn("three.md").entries()) {
      writeFileSync(join(folder, "main.js"), code);
      await build({ root: folder, logLevel: "error" });
      const server = await preview({ root: folder, preview: { host: "127.0.0.1", port: 0 } });
      context.after(() => server.close());
      const { page, problems } = await openPage(context, server.resolvedUrls.local[0]);
      await page.locator("canvas").waitFor();
      const first = await page.screenshot();
      await page.keyboard.press("Space");
      await page.waitForTimeout(500);
      const path = join(root, `build/web/three-${index + 1}.png`);
      assert.notDeepEqual(await page.screenshot({ path }), first);
      assert.deepEqual(problems, []);
      await page.close();
    }
  },
);
