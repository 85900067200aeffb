import assert from "node:assert/strict";
import { test } from "node:test";
import { createStance, StanceError } from "stance";

const stance = await createStance();

function start(definition) {
  const machine = stance.createMachine(stance.defineChart(definition));
  machine.start();
  return machine;
}

test("callbacks run in order, and get their machine", () => {
  const log = [];
  const logged = (name) => ({
    name,
    enter: (m) => log.push(`+${name} from ${m.transition.source || "nowhere"}`),
    exit: () => log.push(`-${name}`),
  });
  const machine = start({
    vars: { dist: 12 },
    states: [
      { ...logged("Idle"), update: (m, seconds) => (m.vars.dist -= seconds) },
      logged("Chase"),
    ],
    rules: [{ from: "Idle", to: "Chase", when: "dist < 10" }],
  });
  for (let step = 0; step < 4; step++) machine.update(1);
  machine.dispose();
  assert.deepEqual(log, ["+Idle from nowhere", "-Idle", "+Chase from Idle", "-Chase"]);
});

test("a refusal is a value, which names its lock or guard", () => {
  const guard = { name: "key", gate: "enter", guard: (m) => m.data.hasKey };
  const machine = start({ states: ["Shut", { name: "Open", guards: [guard] }] });
  machine.lock("Shut", "rust");
  assert.equal(machine.change("Open").detail, "rust");
  machine.unlock("Shut", "rust");
  assert.equal(machine.change("Open").status, "enter_guard");
  assert.match(machine.change("Opne").message, /did you mean "Open"/);
  machine.data.hasKey = true;
  assert.equal(machine.change("Open").ok, true);
});

test("a fault is an exception, or goes to the handler", async () => {
  assert.throws(() => start({ states: ["A"] }).update(-1), StanceError);
  const faults = [];
  const other = await createStance({ onFault: (fault) => faults.push(fault.status) });
  assert.equal(other.createMachine(other.defineChart({ states: ["A"] })).update(-1).ok, false);
  assert.deepEqual(faults, ["bad_argument"]);
});

test("a callback that throws lets the change finish, and then its error is thrown", () => {
  const problem = { code: 7 };
  const exit = () => {
    throw problem;
  };
  const machine = start({ states: [{ name: "A", exit }, "B"] });
  assert.throws(
    () => machine.change("B"),
    (error) => error === problem,
  );
  assert.equal(machine.state, "B");
  assert.equal(machine.change("A").ok, true);
});

test("events carry values and bytes, and expressions call the game", () => {
  const heard = [];
  const machine = start({
    functions: { note: (_, ...values) => heard.push(values) },
    states: [{ name: "A", event: (_, event) => heard.push([event.values[0], ...event.payload]) }],
    rules: [{ event: "ask", when: 'note("x", 1 + 2) < 0' }],
  });
  machine.send("hit", { values: [12], payload: new Uint8Array([1, 2]) });
  machine.send("ask");
  assert.deepEqual(heard.slice(0, 2), [
    [12, 1, 2],
    ["x", 3],
  ]);
});

test("a mistake in a description names the field, and leaves nothing behind", () => {
  const { used } = stance.memory;
  assert.throws(() => stance.defineChart({ states: [{ name: "A", entre() {} }] }), /"entre"/);
  assert.throws(() => stance.defineChart({ states: ["A"], rules: [{ after: "1" }] }), /"after"/);
  assert.throws(() => stance.defineChart({ states: ["A"], rules: [{ to: "B" }] }), /"B"/);
  assert.equal(stance.memory.used, used);
});

test("objects may be disposed in any order, twice, or from their own callbacks", () => {
  const { used } = stance.memory;
  const chart = stance.defineChart({ states: ["A", { name: "B", enter: (m) => m.dispose() }] });
  const machine = stance.createMachine(chart);
  chart.dispose();
  assert.throws(() => stance.createMachine(chart), /chart has been disposed/);
  machine.start();
  assert.equal(machine.change("B").ok, true);
  assert.throws(() => machine.state, /machine has been disposed/);
  machine.dispose();
  assert.equal(stance.memory.used, used);
});

test("a snapshot brings a machine back, and fits no other", () => {
  const [machine, other] = [0, 1].map(() => start({ vars: { hp: 3 }, states: ["A", "B"] }));
  const snapshot = machine.snapshot();
  machine.vars.hp = 0;
  machine.change("B");
  machine.restore(snapshot);
  assert.deepEqual([machine.state, { ...machine.vars }], ["A", { hp: 3 }]);
  assert.throws(() => other.restore(snapshot), /something else/);
});

test("an animator gives its markers, and rolls back", () => {
  const animator = stance.createAnimator(stance.figure());
  animator.play("Punch");
  const snapshot = animator.snapshot();
  const play = () => [animator.update(0, 0.5).map(({ name }) => name), [...animator.pose("model")]];
  const first = play();
  assert.ok(first[0].includes("hit"));
  animator.restore(snapshot);
  assert.deepEqual(play(), first);
});
