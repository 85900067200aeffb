// A chart as the trace describes it.

/** @import { Reader } from "#page/bytes.js" */

/**
 * @typedef {object} State
 * @property {Chart} chart
 * @property {number} id 0 for the chart itself
 * @property {number} index among the states of all the trace's charts
 * @property {string} name
 * @property {string} path
 * @property {State | null} parent
 * @property {State[]} children
 * @property {number} depth
 * @property {number} slot states that take turns share one
 * @property {boolean} parallel
 * @property {boolean} final
 * @property {boolean} history a way in, which is never active
 * @property {number} line
 * @property {Rule[]} rules
 * @property {Rule[]} anyRules those for any child
 *
 * @typedef {{ id: number, label: string, kind: string }} Gauge a value that conditions read
 * @typedef {{ text: string, gauges: Gauge[] }} Clause
 * @typedef {{ state: number, onEnter: boolean, name: string, line: number, clause: Clause }} Guard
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
  return { text: reader.text(), gauges: reader.list(() => gauges[reader.uint()]).filter(Boolean) };
}

/**
 * @param {Reader} reader
 * @param {number} id
 * @param {Gauge[]} gauges
 */
function readRule(reader, id, gauges) {
  const flags = reader.uint();
  return {
    id,
    options: new Set(RULE_FLAGS.filter((_, bit) => (flags >> bit) & 1)),
    label: reader.text(),
    sources: reader.list(() => reader.uint()),
    targets: reader.list(() => reader.uint()),
    line: reader.uint(),
    trigger: TRIGGERS[reader.uint()],
    priority: reader.int(),
    seconds: reader.double(),
    updates: reader.uint(),
    events: reader.list(() => reader.text()),
    clauses: reader.list(() => readClause(reader, gauges)),
  };
}

export class Chart {
  /** How often any target made each change, by `changeKey`. @type {Map<string, number>} */
  changes = new Map();
  /** Changes that no rule's arrow shows, as "source-target". @type {Set<string>} */
  offChart = new Set();

  /**
   * Throws a RangeError if the description is damaged.
   * @param {Reader} reader
   * @param {number} offset of its record, by which its drawing is asked for
   * @param {number} firstIndex
   */
  constructor(reader, offset, firstIndex) {
    this.offset = offset;
    this.name = reader.text();
    this.file = reader.text();
    this.source = reader.text();
    /** By id. @type {State[]} */
    this.states = [];
    reader.list((id) => this.#readState(reader, id, firstIndex));
    /** @type {Gauge[]} */
    this.gauges = reader.list((id) => ({
      id,
      label: reader.text(),
      kind: GAUGE_KINDS[reader.uint()],
    }));
    this.rules = reader.list((index) => readRule(reader, index + 1, this.gauges));
    /** @type {Guard[]} */
    this.guards = reader.list(() => ({
      state: reader.uint(),
      onEnter: reader.uint() === 1,
      name: reader.text(),
      line: reader.uint(),
      clause: readClause(reader, this.gauges),
    }));
    if (reader.overran || !this.states.length) throw new RangeError("a chart is incomplete");
    for (const rule of this.rules)
      for (const source of rule.sources)
        this.states[source]?.[rule.options.has("any") ? "anyRules" : "rules"].push(rule);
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
    /** @type {State} */
    const state = {
      chart: this,
      id,
      index: firstIndex + id,
      name,
      path: parent?.id ? `${parent.path}/${name}` : name,
      parent,
      children: [],
      depth: parent ? parent.depth + 1 : 0,
      slot: reader.uint(),
      parallel: Boolean(flags & 1),
      final: Boolean(flags & 2),
      history,
      line: reader.uint(),
      rules: [],
      anyRules: [],
    };
    if (!history) parent?.children.push(state);
    this.states.push(state);
  }

  /** @param {number} id */
  nameOf(id) {
    return this.states[id]?.name ?? "?";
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
