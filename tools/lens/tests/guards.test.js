// Who may reach a game's own server, and what a browser cannot do to the game.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { afterEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { ask, listeners, lone, play, scene, scratchPath, stance, tidy } from "./rig.js";

afterEach(tidy);

/** @param {string[]} patience */
const playLamps = (...patience) => play(lone, scene("lamp.bas"), ...patience);

/** @param {Awaited<ReturnType<typeof play>>} game */
async function tickOf(game) {
  return Number((await game.command("status")).match(/^tick (\d+)/)?.[1]);
}

test("every request needs the token, and each game has its own", async () => {
  const [game, other] = [await playLamps(), await playLamps()];
  const [own, foreign] = [game, other].map(({ address }) => new URL(address).pathname);
  assert.match(own, /^\/[0-9a-f]{32}\/$/);
  const nearly = `${own.slice(0, -2)}${own.at(-2) === "0" ? "1" : "0"}/`;
  for (const [method, name] of [
    ["GET", ""],
    ["GET", "feed"],
    ["GET", "drawing"],
    ["POST", "command"],
  ]) {
    /** @param {string} start */
    const status = async (start) =>
      (await ask(game.address, { method, path: start + name }, name === "command" ? "status" : ""))
        .status;
    for (const start of ["/", foreign, nearly])
      assert.equal(await status(start), 403, start + name);
    assert.equal(await status(own), name === "drawing" ? 404 : 200, name);
  }
});

test("a foreign Host or Origin is refused, and a command is only ever posted", async () => {
  const game = await playLamps();
  const address = `${game.address}command`;
  /** @param {Record<string, string>} headers */
  const status = async (headers) =>
    (await ask(address, { method: "POST", headers }, "pause")).status;
  const { origin } = new URL(address);
  for (const foreign of ["http://game.test", "null", "http://127.0.0.1:1", `${origin}.game.test`])
    assert.equal(await status({ origin: foreign }), 403, foreign);
  assert.equal(await status({ host: "game.test" }), 403);
  assert.equal((await ask(`${address}?pause`, {})).status, 404);
  assert.match(await game.command("status"), /paused 0/);
  assert.equal(await status({ origin }), 200);
  assert.match(await game.command("status"), /paused 1/);
});

test("it listens on loopback alone", { skip: !existsSync("/proc/net/tcp") }, async () => {
  assert.deepEqual(listeners((await playLamps()).address), ["0100007F"]);
});

test("a command is limited in size, however it is sent", async () => {
  const address = `${(await playLamps()).address}command`;
  for (const headers of [{}, { "transfer-encoding": "chunked" }]) {
    /** @param {number} size */
    const status = async (size) =>
      (await ask(address, { method: "POST", headers }, "status".padEnd(size))).status;
    assert.equal(await status(2048), 200);
    assert.equal(await status(2049), 413);
  }
});

test("commands are limited in rate", async () => {
  const address = `${(await playLamps()).address}command`;
  const started = performance.now();
  /** @type {(number | undefined)[]} */
  const statuses = [];
  while (!statuses.includes(429) && statuses.length < 20000) {
    const burst = Array.from({ length: 40 }, () => ask(address, { method: "POST" }, "status"));
    statuses.push(...(await Promise.all(burst)).map(({ status }) => status));
  }
  const taken = statuses.filter((status) => status === 200).length;
  assert.ok(statuses.includes(429));
  assert.ok(taken >= 100 && taken <= 100 + (50 * (performance.now() - started)) / 1000, `${taken}`);
});

test("browsers that stall hold up no tick, and the game can end under them", async (context) => {
  const game = await playLamps("60");
  const { port, pathname } = new URL(game.address);
  const requests = [
    `POST ${pathname}command HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\npau`,
    `GET ${pathname} HTTP/1.1\r\nHost: localhost\r\n\r\n`.repeat(50),
    `GET ${pathname}feed HTTP/1.1\r\nHost: localhost\r\n\r\n`.repeat(50),
  ];
  for (const request of requests) {
    const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
    context.after(() => socket.destroy());
    await once(socket, "connect");
    socket.pause().write(request);
  }
  const start = await tickOf(game);
  while ((await tickOf(game)) < start + 30) await setTimeout(100);
  assert.match(await game.end(), /end\n/);
});

test("a paused game resumes by itself once the browser has gone", async () => {
  const game = await playLamps("0.3");
  await game.command("break enter *");
  await game.command("pause");
  const entered = game.printed().split("\n").length;
  while (game.printed().split("\n").length < entered + 6) await setTimeout(50);
  assert.doesNotMatch(await game.command("status"), /paused 1|break/);
});

test("a port that is taken gets a message", async () => {
  const { port } = new URL((await playLamps()).address);
  const second = spawnSync(stance, ["run", scene("lamp.bas"), "--lens", "--port", port]);
  assert.equal(second.status, 1);
  assert.match(String(second.stderr), new RegExp(`cannot listen on port ${port}`));
});

test("a Luau script opens the Lens", { skip: !process.env.STANCE_HAS_LUA }, async () => {
  const script = scratchPath("door.luau");
  const lines = [
    'local state = require("state")',
    "local stage = ...",
    "local address = stage:lens()",
    "assert(address == stage:lens())",
    'return state.define({ name = "Door", states = { { name = "Shut" } } })',
  ];
  writeFileSync(script, lines.join("\n"));
  const game = await play(stance, "run", script);
  await game.command("break enter Door");
  assert.match(await game.command("status"), /stage 1/);
});
