// A chart as the trace describes it.

/** @import { Reader } from "#page/bytes.js" */

/**
 * @typedef {object} State
 * @property {Chart} chart
 * @property {number} id 0 for the chart itself
 * @property {number} index among the states of all the trace's charts
 * @property {string} name
 * @property {string} path
 * @property {string} label as much of the end of its path as tells it from the others
 * @property {string} key the same for this state in a chart that has been reloaded
 * @property {State | null} parent
 * @property {State[]} children
 * @property {number} depth
 * @property {number} slot states that take turns share one
 * @property {boolean} parallel
 * @property {boolean} final
 * @property {boolean} history a way in, which is never active
 * @property {Place} place
 * @property {Rule[]} rules
 * @property {Rule[]} anyRules those for any child
 *
 * @typedef {{ id: number, label: string, kind: string, shared?: boolean }} Gauge a value that conditions read
 * @typedef {{ name: string, text: string }} Script
 * @typedef {{ script: Script, line: number }} Place the line is 0 where there is none
 * @typedef {{ text: string, depth: number, gauges: Gauge[] }} Clause
 * @typedef {{ text: string, depth: number, labels: string[] }} GuardClause
 * @typedef {{ state: number, onEnter: boolean, name: string, place: Place, text: string,
 *   clauses: GuardClause[] }} Guard
 * @typedef {ReturnType<typeof readRule>} Rule
 */

const TRIGGERS = ["condition", "event", "after", "every"];
const GAUGE_KINDS = ["variable", "asked", "time", "ticks"];
const RULE_FLAGS = [
  "any",
  "force",
  "reenter",
  "late",
  "immediate",
  "push",
  "pop",
  "buffer",
  "code",
];
const MOST_DEPTH = 32;

/**
 * @param {Reader} reader
 * @param {Gauge[]} gauges
 * @returns {Clause}
 */
function readClause(reader, gauges) {
  const text = reader.text();
  return { text, depth: 0, gauges: reader.list(() => gauges[reader.uint()]).filter(Boolean) };
}

/**
 * Items that each start with a text, until an empty one.
 * @template T
 * @param {Reader} reader
 * @param {(text: string) => T} readItem
 */
function readUntilEmpty(reader, readItem) {
  const items = [];
  for (let text = reader.text(); text; text = reader.text()) items.push(readItem(text));
  return items;
}

/** @param {State[]} states */
function labelStates(states) {
  for (let parts = 1, vague = states; vague.length && parts <= MOST_DEPTH; parts++) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    /** @type {(state: State) => string} */
    const ending = (state) => state.path.split("/").slice(-parts).join("/");
    for (const state of states) counts.set(ending(state), (counts.get(ending(state)) ?? 0) + 1);
    for (const state of vague) state.label = ending(state);
    vague = vague.filter(({ label }) => counts.get(label) !== 1);
  }
}

/**
 * @param {Reader} reader
 * @param {number} id
 * @param {Gauge[]} gauges
 * @param {Script} script
 */
function readRule(reader, id, gauges, script) {
  const flags = reader.uint();
  return {
    id,
    options: new Set(RULE_FLAGS.filter((_, bit) => (flags >> bit) & 1)),
    label: reader.text(),
    sources: reader.list(() => reader.uint()),
    targets: reader.list(() => reader.uint()),
    place: { script, line: reader.uint() },
    trigger: TRIGGERS[reader.uint()],
    priority: reader.int(),
    seconds: reader.double(),
    updates: reader.uint(),
    events: reader.list(() => reader.text()),
    clauses: reader.list(() => readClause(reader, gauges)),
    /** With a gauge, that has what is left of its timer. */
    wait: /** @type {{ gauge?: Gauge, inTicks?: boolean }} */ ({}),
  };
}

export class Chart {
  /** How often any target made each change, by `changeKey`. @type {Map<string, number>} */
  changes = new Map();
  /** Changes that no rule's arrow shows, as "source-target". @type {Set<string>} */
  offChart = new Set();
  /** The input that it names. @type {string[]} */
  actions = [];

  /**
   * Throws a RangeError if the description is damaged.
   * @param {Reader} reader
   * @param {{ offset: number, number: number, firstIndex: number, version: number }} facts
   *   `offset` is its record's, by which its drawing is asked for
   */
  constructor(reader, { offset, number, firstIndex, version }) {
    this.offset = offset;
    this.end = reader.size;
    this.name = reader.text();
    this.title = this.name || (number ? `Chart ${number + 1}` : "Chart");
    this.file = reader.text();
    const script = { name: this.file, text: reader.text() };
    /** Its own, and those that it includes. @type {Script[]} */
    this.scripts = [script];
    /** By id. @type {State[]} */
    this.states = [];
    reader.list((id) => this.#readState(reader, id, firstIndex));
    /** @type {Gauge[]} */
    this.gauges = reader.list((id) => ({
      id,
      label: reader.text(),
      kind: GAUGE_KINDS[reader.uint()],
    }));
    this.rules = reader.list((index) => readRule(reader, index + 1, this.gauges, script));
    /** @type {Guard[]} */
    this.guards = reader.list(() => ({
      state: reader.uint(),
      onEnter: reader.uint() === 1,
      name: reader.text(),
      place: { script, line: reader.uint() },
      text: readClause(reader, this.gauges).text,
      clauses: [],
    }));
    if (version > 1) this.#readDetails(reader);
    labelStates(this.states);
    if (reader.overran || !this.states.length) throw new RangeError("a chart is incomplete");
    for (const rule of this.rules)
      for (const source of rule.sources)
        this.states[source]?.[rule.options.has("any") ? "anyRules" : "rules"].push(rule);
  }

  /** @param {Reader} reader */
  #readDetails(reader) {
    const items = [...this.states, ...this.rules, ...this.guards];
    const lines = items.map(({ place }) => place.line);
    reader.list(() => {
      const script = { name: reader.text(), text: reader.text() };
      const before = reader.uint();
      this.scripts.push(script);
      items.forEach((item, index) => {
        if (lines[index] > before) item.place = { script, line: lines[index] - before };
      });
    });
    for (const gauge of this.gauges) gauge.shared = gauge.kind === "variable" && reader.uint() > 0;
    for (const rule of this.rules) {
      rule.wait = { gauge: this.gauges[reader.uint() - 1], inTicks: reader.uint() > 0 };
      for (const clause of rule.clauses) clause.depth = reader.uint();
    }
    for (const guard of this.guards) {
      guard.clauses = readUntilEmpty(reader, (text) => ({
        text,
        depth: reader.uint(),
        labels: readUntilEmpty(reader, String),
      }));
    }
    this.actions = reader.list(() => reader.text());
  }

  /**
   * @param {Reader} reader
   * @param {number} id
   * @param {number} firstIndex
   */
  #readState(reader, id, firstIndex) {
    const name = reader.text();
    const parent = this.states[reader.uint()] ?? null;
    const flags = reader.uint();
    reader.uint(); // what it remembers, and where it starts, matter only to the drawing
    const history = reader.uint() > 0;
    reader.list(() => reader.uint());
    if (id > 0 && (!parent || parent.depth > MOST_DEPTH))
      throw new RangeError("a state has no parent");
    const path = parent?.id ? `${parent.path}/${name}` : name;
    /** @type {State} */
    const state = {
      chart: this,
      id,
      index: firstIndex + id,
      name,
      path,
      label: name,
      key: `${this.title}/${path}`,
      parent,
      children: [],
      depth: parent ? parent.depth + 1 : 0,
      slot: reader.uint(),
      parallel: Boolean(flags & 1),
      final: Boolean(flags & 2),
      history,
      place: { script: this.scripts[0], line: reader.uint() },
      rules: [],
      anyRules: [],
    };
    if (!history) parent?.children.push(state);
    this.states.push(state);
  }

  /** @param {number} id */
  nameOf(id) {
    return this.states[id]?.label ?? "?";
  }

  /**
   * The states that can be active, each before its children.
   * @param {State} [parent]
   * @returns {State[]}
   */
  outline(parent = this.states[0]) {
    return parent.children.flatMap((child) => [child, ...this.outline(child)]);
  }
}

/**
 * @param {number} rule 0 if no rule's arrow shows the change
 * @param {number} source
 * @param {number} target
 */
export function changeKey(rule, source, target) {
  return `${rule} ${source} ${target}`;
}

/**
 * True for the state itself too.
 * @param {State | null | undefined} state
 * @param {number} outer
 */
export function isWithin(state, outer) {
  while (state && state.id !== outer) state = state.parent;
  return Boolean(state);
}

/**
 * The innermost of some active states: one for each region.
 * @param {State[]} states
 */
export function leavesOf(states) {
  return states.filter((state) => state.id && !states.some((other) => other.parent === state));
}
