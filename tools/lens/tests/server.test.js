// What the server answers, and what it does not.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { afterEach, test } from "node:test";
import { ask, listeners, sample, scratchPath, serve, stance, tidy } from "./rig.js";

afterEach(tidy);

test("it serves the page and the trace, and nothing else", async () => {
  const address = await serve(sample);
  const bytes = readFileSync(sample);
  assert.match(String((await ask(address, { path: "/" })).body), /^<!doctype html>/);
  assert.deepEqual((await ask(address, { path: "/trace" })).body, bytes);
  assert.deepEqual((await ask(address, { path: "/trace?from=100" })).body, bytes.subarray(100));
  assert.equal((await ask(address, { path: "/trace?from=999999999999999999999" })).body.length, 0);
  assert.match(String((await ask(address, { path: "/drawing?chart=9&seen=1-99,x" })).body), /<svg/);
  for (const path of ["/boxer-v1.trace", "/../CMakeLists.txt", "/trace/", "/drawing?chart=1"])
    assert.equal((await ask(address, { path })).status, 404, path);
});

test("it serves a trace's first gibibyte", async () => {
  const trace = scratchPath("long.trace");
  copyFileSync(sample, trace);
  const address = await serve(trace);
  const path = `/trace?from=${2 ** 30 - 10}`;
  for (const extra of [-1, 0, 1]) {
    truncateSync(trace, 2 ** 30 + extra);
    assert.equal((await ask(address, { path })).body.length, extra < 0 ? 9 : 10);
  }
});

test("it is read-only", async () => {
  const address = await serve(sample);
  for (const method of ["POST", "PUT", "DELETE"])
    assert.equal((await ask(address, { method, path: "/trace" })).status, 405, method);
});

test("it answers only to the names of loopback", async () => {
  const address = await serve(sample);
  /** @param {string} host */
  const statusAs = async (host) =>
    (await ask(address, { path: "/trace", headers: { host } })).status;
  for (const host of ["localhost", "LOCALHOST:8000", "127.0.0.1:1"])
    assert.equal(await statusAs(host), 200, host);
  for (const host of ["game.test", "localhost.game.test", "127.0.0.1.test:80", "localhost:1.test"])
    assert.equal(await statusAs(host), 403, host);
  const headers = { origin: "http://game.test" };
  assert.equal((await ask(address, { path: "/trace", headers })).status, 403);
});

test("it listens on loopback alone", { skip: !existsSync("/proc/net/tcp") }, async () => {
  assert.deepEqual(listeners(await serve(sample)), ["0100007F"]);
});

test("a port that is taken gets a message", async () => {
  const { port } = new URL(await serve(sample));
  const second = spawnSync(stance, ["lens", sample, "--port", port], { encoding: "utf8" });
  assert.equal(second.status, 1);
  assert.match(second.stderr, new RegExp(`cannot listen on port ${port}`));
});

test("a file that is no longer a trace is not served", async () => {
  const trace = scratchPath("replaced");
  copyFileSync(sample, trace);
  const address = await serve(trace);
  writeFileSync(trace, "a private note");
  const { status, body } = await ask(address, { path: "/trace" });
  assert.equal(status, 409);
  assert.match(String(body), /this is not a trace/);
});
