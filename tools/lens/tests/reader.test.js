// The page's reading of traces, with no browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Census } from "#page/census.js";
import { History } from "#page/history.js";
import { fromHost } from "#page/host.js";
import { Trace } from "#page/trace.js";
import { explain } from "#page/why.js";
import { sample, traceGame, traceScript } from "./rig.js";

/** @param {Uint8Array} bytes */
function read(bytes) {
  const trace = new Trace();
  trace.append(bytes);
  return trace;
}

/**
 * @param {Trace} trace
 * @param {number} index
 */
function historyOf(trace, index = 0) {
  const history = new History(trace, trace.targets[index]);
  history.catchUp();
  return history;
}

/** @param {History} history */
function story(history) {
  return Array.from({ length: history.trace.frameCount }, (_, frame) => {
    const rounds = explain(history, history.charts.at(frame) ?? history.target.chart, frame);
    const verdicts = rounds.flatMap(({ rules }) => rules.map(({ text }) => text));
    const states = history.visitsAt(frame).map(({ label }) => label);
    return [history.trace.tickOf(frame), ...states, ...verdicts].join(" | ");
  });
}

test("a trace that arrives a byte at a time reads as one that arrives whole", () => {
  const bytes = readFileSync(sample);
  const trace = new Trace();
  let history;
  for (const byte of bytes) {
    trace.append(Uint8Array.of(byte));
    assert.equal(trace.problem, "");
    history ??= trace.targets[0] && new History(trace, trace.targets[0]);
    history?.catchUp();
  }
  assert.deepEqual(history && story(history), story(historyOf(read(bytes))));
});

test("a trace with one byte wrong is read or called damaged, and never throws", () => {
  const bytes = readFileSync(sample);
  let damaged = 0;
  for (let at = 0; at < bytes.length; at += 13) {
    const trace = read(bytes.map((byte, index) => (index === at ? byte ^ (1 << (at % 8)) : byte)));
    damaged += Number(Boolean(trace.problem));
    new Census(trace).moveTo(trace.frameCount - 1);
    if (trace.targets.length) story(historyOf(trace));
  }
  assert.ok(damaged > 0);
});

test("the census agrees with each target's history, whichever way it moves", () => {
  for (const path of [
    traceGame("crowd", 20, 500),
    traceGame("jumps"),
    traceScript("sentry", 420),
  ]) {
    const trace = read(readFileSync(path));
    const census = new Census(trace);
    const histories = trace.targets.map((_, index) => historyOf(trace, index));
    for (let step = 0; step < 200; step++) {
      const frame = (step * 7919) % trace.frameCount;
      census.moveTo(frame);
      for (const history of histories) {
        const counted = census.statesOf(history.target).filter(({ id }) => id);
        const visited = history.visitsAt(frame).map(({ state }) => state.path);
        assert.deepEqual(counted.map(({ path }) => path).sort(), visited.sort());
      }
    }
  }
});

test("a ring tells the same story as the end of a whole trace", () => {
  const whole = read(readFileSync(traceGame("crowd", 20, 1010)));
  const ring = read(readFileSync(traceGame("ring", 20, 1010)));
  assert.equal(ring.frameCount, 110);
  for (let index = 0; index < 20; index += 4)
    assert.deepEqual(story(historyOf(ring, index)), story(historyOf(whole, index)).slice(900));
});

test("a game in the same browser is read in parts, drawn, and read afresh when replaced", async () => {
  const bytes = readFileSync(traceScript("boxer", 60));
  const makeHost = () => {
    /** @type {Uint8Array[]} */
    const chunks = [Uint8Array.of(1, 2, 3)];
    return {
      watch: (/** @type {boolean} */ watched) => watched && chunks.push(bytes),
      restate: () => chunks.push(bytes.subarray("STNTRACE".length + 1)),
      command: (/** @type {string} */ text) => `did ${text}`,
      take: () => chunks.splice(0),
      draw: async (/** @type {Uint8Array} */ record) => Buffer.from(record).toString(),
    };
  };
  let host = makeHost();
  const transport = fromHost(() => host, 100);
  const first = await transport.read(new Trace());
  const second = await transport.read(first);
  assert.notEqual(second, first);
  assert.deepEqual([second.size, second.problem], [first.size, ""]);
  assert.equal(transport.game?.status(), "did status");
  const { chart } = second.targets[0];
  assert.match(await transport.drawing(chart), /STATE Boxer/);
  host = makeHost();
  assert.notEqual(await transport.read(second), second);
});
