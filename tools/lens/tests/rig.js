// Makes traces, serves them, and opens them in headless Chromium, or with STANCE_FIREFOX in that.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { Browser, BrowserContext, Page } from "playwright-core" */

const root = fileURLToPath(new URL("../../..", import.meta.url));
const programs = process.env.STANCE_BIN ?? join(root, "build/bin");
const scratch = mkdtempSync(join(tmpdir(), "stance-lens-"));
/** A game runs until it is told to end. @type {import("node:child_process").ChildProcess[]} */
const games = [];
process.on("exit", () => {
  for (const running of games) running.kill();
  rmSync(scratch, { recursive: true });
});

export const stance = join(programs, "stance");
export const game = join(programs, "tests/lens_game");
export const lone = join(programs, "tests/lens_lone");
export const sample = join(root, "tests/lens/boxer-v1.trace");

/** @param {string} name */
export function scratchPath(name) {
  return join(scratch, name);
}

/** @param {string} name */
export function scene(name) {
  return join(root, "tests/lens/scenes", name);
}

/** @param {string} name */
export function example(name) {
  return join(programs, "examples", name);
}

/**
 * @param {string} name
 * @param {string} text in AntBASIC
 * @param {number} ticks
 */
export function traceText(name, text, ticks) {
  const [script, trace] = [scratchPath(`${name}.bas`), scratchPath(`${name}.trace`)];
  writeFileSync(script, text);
  execFileSync(stance, ["run", script, "--ticks", String(ticks), "--trace", trace]);
  return trace;
}

/**
 * Runs one of the scripts in tests/lens/scenes with its scenario.
 * @param {string} name
 * @param {number} ticks
 * @param {string[]} options
 */
export function traceScript(name, ticks, ...options) {
  const trace = scratchPath(`${name}.trace`);
  const run = ["run", `${name}.bas`, "--scenario", `${name}.scenario`, "--ticks", String(ticks)];
  execFileSync(stance, [...run, "--trace", trace, ...options], {
    cwd: join(root, "tests/lens/scenes"),
    stdio: ["ignore", "ignore", "inherit"],
  });
  return trace;
}

/**
 * @param {string} scene
 * @param {number[]} numbers
 */
export function traceGame(scene, ...numbers) {
  const trace = scratchPath(`${[scene, ...numbers].join("-")}.trace`);
  execFileSync(game, [scene, trace, ...numbers.map(String)]);
  return trace;
}

/**
 * Gives the address of a page that holds the trace.
 * @param {string} trace
 */
export function exportPage(trace) {
  const page = scratchPath("page.html");
  execFileSync(stance, ["lens", trace, "--html", page]);
  return pathToFileURL(page).href;
}

/** @type {(() => unknown)[]} */
const cleanups = [];
/** @type {Browser | undefined} */
let browser;
/** @type {BrowserContext | undefined} */
let context;
/** @type {string[]} */
const complaints = [];

/**
 * Gives the address of a server, which lasts until `tidy`.
 * @param {string} trace
 */
export async function serve(trace) {
  const server = spawn(stance, ["lens", trace], { stdio: ["ignore", "pipe", "inherit"] });
  const exit = once(server, "exit");
  cleanups.push(async () => {
    server.kill();
    assert.deepEqual(await exit, [0, null]);
  });
  const [said] = await Promise.race([once(server.stdout, "data"), exit]);
  return String(said).match(/http:\S+/)?.[0] ?? assert.fail("the server did not start");
}

/**
 * @param {string} address
 * @param {import("node:http").RequestOptions} options
 */
export async function ask(address, options, body = "") {
  const sent = request(address, { agent: false, ...options }).end(body);
  const [response] = await once(sent, "response");
  return { status: response.statusCode, body: await buffer(response) };
}

/**
 * The addresses, as Linux spells them, on which a server's port is open.
 * @param {string} address
 */
export function listeners(address) {
  const port = Number(new URL(address).port).toString(16).toUpperCase().padStart(4, "0");
  const tables = ["tcp", "tcp6"].filter((name) => existsSync(`/proc/net/${name}`));
  const table = tables.map((name) => readFileSync(`/proc/net/${name}`, "utf8")).join("");
  return [...(table.match(new RegExp(`\\w+(?=:${port} \\S+ 0A)`, "g")) ?? [])];
}

/**
 * Starts a game that prints the address of its Lens. It lasts until `tidy`.
 * @param {string} program
 * @param {string[]} options
 */
export async function play(program, ...options) {
  // Graphviz, which draws for the Lens inside the game, loses some memory.
  const env = { ...process.env, LSAN_OPTIONS: `suppressions=${scene("../graphviz.leaks")}` };
  const running = spawn(program, options, { env });
  const closed = once(running, "close");
  games.push(running);
  const heard = { stdout: "", stderr: "" };
  const address = await new Promise((resolve, reject) => {
    for (const stream of /** @type {const} */ (["stdout", "stderr"]))
      running[stream].on("data", (text) => {
        const found = (heard[stream] += text).match(/http:\S+\/\s/);
        if (found) resolve(found[0].trim());
      });
    void closed.then(() => reject(new Error(`the game ended: ${heard.stderr}`)));
  });
  /** Gives what it printed. */
  const end = async () => {
    if (program === lone) running.stdin.end();
    else running.kill("SIGINT");
    assert.deepEqual(await closed, [0, null], heard.stderr);
    return heard.stdout;
  };
  cleanups.push(end);
  /** @param {string} text */
  const command = async (text) => {
    const { status, body } = await ask(`${address}command`, { method: "POST" }, text);
    assert.equal(status, 200, String(body));
    return String(body);
  };
  /** Stands in for a browser that is slow to start, so that the game is not let go. */
  const attend = () => {
    const timer = setInterval(() => command("status").catch(() => clearInterval(timer)), 500);
    cleanups.push(() => clearInterval(timer));
  };
  return { address: String(address), command, attend, end, printed: () => heard.stdout };
}

/** Starting a process for each page takes longer than most tests do. */
const ONE_PROCESS = {
  "fission.autostart": false,
  "dom.ipc.processCount": 1,
  "dom.ipc.keepProcessesAlive.web": 1,
  "dom.ipc.processPrelaunch.enabled": false,
};

function launchBrowser() {
  const { STANCE_FIREFOX, STANCE_CHROMIUM } = process.env;
  if (STANCE_FIREFOX)
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: STANCE_FIREFOX,
      firefoxUserPrefs: ONE_PROCESS,
    });
  return chromium.launch({
    executablePath: STANCE_CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/**
 * @param {string} address
 * @param {{ options?: Parameters<Browser["newPage"]>[0], prepare?: () => void }} [setup] `prepare`
 *   runs in the page before its own scripts
 */
export async function open(address, { options, prepare } = {}) {
  browser ??= await launchBrowser();
  context ??= await browser.newContext({ viewport: { width: 1200, height: 760 } });
  const page = await (options ? browser.newPage(options) : context.newPage());
  cleanups.push(() => page.close());
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => {
    const own = request.url().startsWith(address.split("#")[0]);
    if (!own && !request.url().startsWith("data:")) complaints.push(`fetched ${request.url()}`);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(address);
  return page;
}

/** Ends what a test started, and fails it if a page threw or reached outside. */
export async function tidy() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  assert.deepEqual(complaints.splice(0), []);
}

export async function closeBrowser() {
  await browser?.close();
}

/**
 * Waits until the elements that match have exactly these texts, or values.
 * @param {Page} page
 * @param {string} selector
 * @param {string[]} expected
 */
export async function expectTexts(page, selector, ...expected) {
  const read = () =>
    page.$$eval(selector, (all) =>
      all.map((each) => (each instanceof HTMLInputElement ? each.value : each.textContent?.trim())),
    );
  for (let tries = 0; tries < 400 && String(await read()) !== String(expected); tries++)
    await page.waitForTimeout(50);
  assert.deepEqual(await read(), expected);
}

/**
 * @param {Page} page
 * @param {number} tick
 */
export async function goToTick(page, tick) {
  await page.fill("#tick", String(tick));
  await page.keyboard.press("Enter");
  await page.locator("#why-when", { hasText: new RegExp(`tick ${tick}$`) }).waitFor();
}
