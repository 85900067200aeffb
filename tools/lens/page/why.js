// Explains one frame of one target: every rule of its active states, and what became of it.

import { Clause, Verdict } from "#page/format.js";
import { counted, refusalReason, roughly } from "#page/words.js";

/** @import { Chart, Place, Rule, State } from "#page/chart.js" */
/** @import { Answer, History, Refusal, Trial, Visit } from "#page/history.js" */
/** @import { Tone } from "#page/words.js" */

/**
 * @typedef {{ text: string, tone: Tone, depth?: number, place?: Place }} Detail
 * @typedef {{ text: string, tone: Tone, details: Detail[] }} Finding
 * @typedef {Finding & { rule: Rule, owner: State }} Explanation
 * @typedef {Trial & { turn: number }} Tried
 *
 * @typedef {object} Round the rules tried between two changes of state
 * @property {History} history
 * @property {Chart} chart
 * @property {number} frame
 * @property {Visit[]} visits
 * @property {Tried[]} trials
 * @property {number} first its first turn
 * @property {boolean} last
 */

/**
 * One list for each set of active states whose rules were tried in the frame.
 * @param {History} history
 * @param {Chart} chart
 * @param {number} frame
 */
export function explain(history, chart, frame) {
  return roundsOf(history, chart, frame).map((round) => ({
    states: round.visits.map((visit) => visit.state),
    rules: rulesInOrder(round).map(
      ({ rule, owner }) =>
        /** @type {Explanation} */ ({ rule, owner, ...judge(round, rule, owner) }),
    ),
  }));
}

/**
 * @param {History} history
 * @param {Chart} chart
 * @param {number} frame
 */
function roundsOf(history, chart, frame) {
  /** @type {Round[]} */
  const rounds = [];
  const common = { history, chart, frame, last: false };
  history.trialsAt(frame).forEach((trial, turn) => {
    const visits = history.visitsAt(frame, turn);
    if (!sameVisits(rounds.at(-1)?.visits, visits))
      rounds.push({ ...common, visits, trials: [], first: turn });
    rounds.at(-1)?.trials.push({ ...trial, turn });
  });
  const visits = history.visitsAt(frame);
  if (!rounds.length) rounds.push({ ...common, visits, trials: [], first: 0 });
  for (const round of rounds) round.last = sameVisits(round.visits, visits);
  return rounds.filter((round) => round.visits.length);
}

/**
 * @param {Visit[] | undefined} a
 * @param {Visit[]} b
 */
function sameVisits(a, b) {
  return a?.length === b.length && a.every((visit, index) => visit === b[index]);
}

/**
 * Early before late; then by priority; any-state rules from the outside in; the states' own from
 * the inside out.
 * @param {Round} round
 */
function rulesInOrder({ chart, visits }) {
  const active = [chart.states[0], ...visits.map((visit) => visit.state)];
  /** @type {(state: State) => State[]} */
  const insideOut = (state) => [
    ...active.filter((child) => child.parent === state).flatMap(insideOut),
    state,
  ];
  /** @type {(rule: Rule) => number} */
  const lateness = (rule) => Number(rule.options.has("late"));
  return [
    ...active.flatMap((owner) => owner.anyRules.map((rule) => ({ rule, owner }))),
    ...insideOut(active[0]).flatMap((owner) => owner.rules.map((rule) => ({ rule, owner }))),
  ].sort((a, b) => lateness(a.rule) - lateness(b.rule) || b.rule.priority - a.rule.priority);
}

/**
 * @param {Round} round
 * @param {Rule} rule
 * @param {State} owner
 * @returns {Finding}
 */
function judge(round, rule, owner) {
  // A rule may be tried once for each event. Verdicts rise with how far it got.
  const trial = round.trials
    .filter(
      (each) => each.rule === rule.id && (rule.sources.length < 2 || each.source === owner.id),
    )
    .sort((a, b) => b.verdict - a.verdict)[0];
  if (!trial) return { text: whyUntried(round, rule), tone: "quiet", details: [] };

  const details = rule.clauses.map((_, index) => detailOf(answerOf(round, rule, trial, index)));
  switch (trial.verdict) {
    case Verdict.FIRED:
      return { text: "fired", tone: "good", details };
    case Verdict.BLOCKED:
      return whyBlocked(round, rule, details);
    case Verdict.LOST:
      return { text: "held, but lost to a rule of another region", tone: "waiting", details };
    case Verdict.FALSE: {
      const reason = rule.options.has("code") ? "its condition said no" : "false";
      if (details.length === 1 && details[0].tone !== "good") return { ...details[0], details: [] };
      return { text: reason, tone: "plain", details };
    }
    case Verdict.WAITING:
      return { text: whyWaiting(round, rule, trial), tone: "plain", details: [] };
    case Verdict.ACTIVE: {
      const names = rule.targets.map((id) => round.chart.nameOf(id)).join(" and ");
      const verb = rule.targets.length > 1 ? "are" : "is";
      return { text: `${names} ${verb} already active`, tone: "quiet", details: [] };
    }
    default:
      return { text: whyOff(round, rule) ?? "switched off", tone: "quiet", details: [] };
  }
}

/**
 * @param {Round} round
 * @param {Rule} rule
 */
function whyOff({ visits }, rule) {
  const final = visits.find(({ state }) => state.final && state.parent?.anyRules.includes(rule));
  return final && `off: ${final.state.label} is final`;
}

/**
 * @param {Round} round
 * @param {Rule} rule
 */
function whyUntried(round, rule) {
  const { history, chart, frame, trials } = round;
  const off = whyOff(round, rule);
  if (off) return off;
  if (frame >= history.trace.ticks.length) return "unknown: the trace ends inside this tick";
  if (history.paces.at(frame)?.paused) return "not tried: the machine is paused";
  const held = history.facts.spanAt("Freeze", frame - 1);
  if (held && !trials.length) return "not tried: frozen";
  const isEvent = rule.trigger === "event";
  if (isEvent && !eventCame(round, rule)) return "no such event";
  if (!isEvent && !history.trace.ran(frame)) return "not tried between ticks";
  const later = isEvent ? [] : history.trialsAt(frame).slice(round.first + trials.length);
  if (later.some((trial) => trial.rule === rule.id)) return "not tried yet: an event came first";
  const lost = trials.some(({ verdict, rule: id }) => {
    const winner = chart.rules[id - 1];
    const changes = winner && (winner.targets.length > 0 || winner.options.has("pop"));
    const queued = verdict === Verdict.BLOCKED && winner?.options.has("buffer");
    if (isEvent && winner?.trigger === "event" && (queued || verdict === Verdict.FIRED))
      return true;
    return verdict === Verdict.FIRED && changes;
  });
  if (lost) return "lost to an earlier rule";
  if (isEvent) return "the event went elsewhere";
  return history.changes.during(frame).length
    ? "not tried: the state has just changed"
    : "not tried";
}

/**
 * @param {Round} round
 * @param {Rule} rule
 */
function eventCame({ history, frame, first, trials, last }, rule) {
  const end = last ? Infinity : first + trials.length;
  return history.events.during(frame).some((news) => {
    if (news.kind !== "event" || news.turn < first || news.turn >= end) return false;
    return rule.events.some((name) => name === "*" || `${news.text}.`.startsWith(`${name}.`));
  });
}

/**
 * @param {Round} round
 * @param {Rule} rule
 * @param {Detail[]} details
 * @returns {Finding}
 */
function whyBlocked(round, rule, details) {
  const news = round.history.news.during(round.frame);
  const refusal = news.find((each) => each.kind === "refused" && each.rule === rule.id);
  const queued = news.some((each) => each.kind === "queued" && each.rule === rule.id);
  if (refusal?.kind !== "refused") return { text: "held, but blocked", tone: "bad", details };
  // A trace of version 1 does not say which guard it was.
  const guard =
    refusal.guard ??
    round.chart.guards.find(
      ({ name, onEnter, state }) =>
        name === refusal.text &&
        refusal.status === (onEnter ? "enter_guard" : "exit_guard") &&
        isGateOf(round, rule, state, onEnter),
    );
  const cooling = refusal.text === "cooldown" && !guard;
  if (cooling) details = [...details, ...cooldownsLeft(round, refusal)];
  const text = `held, but ${refusalReason(refusal)}${queued ? "; queued" : ""}`;
  return { text, tone: "bad", details: [...details, ...explainGuard({ ...refusal, guard })] };
}

/**
 * Those of the state that was wanted, and of the states around it and in it.
 * @param {Round} round
 * @param {Refusal} refusal
 * @returns {Detail[]}
 */
function cooldownsLeft({ history, chart, frame }, { state }) {
  const wanted = `${chart.states[state]?.path}/`;
  return [...history.facts.tracks.values()].flatMap(({ lane, name, readings }) => {
    const isOnTheWay = wanted.startsWith(`${name}/`) || name.startsWith(wanted);
    const left = lane === "Cooldown" && isOnTheWay && readings.shownAt(frame);
    return left ? { text: `${name} cools down for ${left} s more`, tone: "bad" } : [];
  });
}

/**
 * A line for each clause of the guard that refused, if one did.
 * @param {Refusal} refusal
 * @returns {Detail[]}
 */
export function explainGuard({ guard, answers }) {
  if (!guard?.text) return [];
  const { text, place } = guard;
  if (!answers?.length) return [{ text: `${text}: false`, tone: "bad", place }];
  const isWhole = answers.length === 1;
  return answers.map((answer, index) => {
    const detail = detailOf(isWhole ? { ...answer, text } : answer);
    const tone = detail.tone === "plain" && !answer.depth ? "bad" : detail.tone;
    return { ...detail, tone, place: index ? undefined : place };
  });
}

/**
 * Guards of different states may share a name.
 * @param {Round} round
 * @param {Rule} rule
 * @param {number} id
 * @param {boolean} onEnter
 */
function isGateOf({ chart, visits }, rule, id, onEnter) {
  if (!onEnter) return visits.some(({ state }) => state.id === id);
  const guarded = `${chart.states[id]?.path}/`;
  const wanted = rule.targets.map((target) => `${chart.states[target]?.path}/`);
  return wanted.some((path) => path.startsWith(guarded) || guarded.startsWith(path));
}

/**
 * @param {Round} round
 * @param {Rule} rule
 * @param {Tried} trial
 */
function clockSeen({ history, frame, visits }, rule, trial) {
  const visit = visits.find(({ state }) => state.id === trial.source) ?? visits[0];
  return history.clockOf(visit, frame + Number(rule.options.has("late")));
}

/**
 * @param {Round} round
 * @param {Rule} rule
 * @param {Tried} trial
 */
function whyWaiting(round, rule, trial) {
  const { gauge, inTicks } = rule.wait;
  if (gauge) {
    const left = Number(round.history.readings.get(gauge.label)?.shownAt(round.frame, trial.turn));
    if (left < 0) return "has already fired";
    return `waiting: ${inTicks ? counted(left, "tick") : `${roughly(left)} s`} to go`;
  }
  const { seconds, updates } = clockSeen(round, rule, trial);
  const [passed, whole] = rule.seconds ? [seconds, rule.seconds] : [updates, rule.updates];
  const length = rule.seconds ? `${whole} s` : counted(whole, "tick");
  if (rule.trigger === "after" && passed > whole) return "has already fired in this visit";
  return `waiting: ${roughly(rule.trigger === "every" ? passed % whole : passed)} of ${length}`;
}

/**
 * @param {Round} round
 * @param {Rule} rule
 * @param {Tried} trial
 * @param {number} index
 * @returns {Answer}
 */
function answerOf(round, rule, trial, index) {
  const { text, depth, gauges } = rule.clauses[index];
  const group = trial.clauses[Math.floor(index / Clause.IN_A_TRIAL)];
  /** @type {(gauge: gauges[0]) => string} */
  const valueOf = ({ kind, label }) => {
    if (kind === "time") return roughly(clockSeen(round, rule, trial).seconds);
    if (kind === "ticks") return String(clockSeen(round, rule, trial).updates);
    return round.history.readings.get(label)?.shownAt(round.frame, trial.turn) || "?";
  };
  const bits = group >> (2 * (index % Clause.IN_A_TRIAL));
  return { text, depth, bits, readings: gauges.map((gauge) => [gauge.label, valueOf(gauge)]) };
}

/**
 * A value goes without its name only where the clause compares just that with a number.
 * @param {Answer} answer
 */
function valuesSeen({ text, readings }) {
  /** @type {(words: string) => string} */
  const plain = (words) => words.toLowerCase().replaceAll(" ", "");
  if (!readings.length) return "";
  const [label, value] = readings[0];
  const side = plain(text).replace(/(?<=.)[<>=!~]+-?[\d.]+$/, "");
  if (plain(text) === plain(label) && /^[01]$/.test(value)) return "";
  if (readings.length === 1 && side === plain(label)) return ` (${value})`;
  return ` (${readings.map((reading) => reading.join(" = ")).join(", ")})`;
}

/**
 * @param {Answer} answer
 * @returns {Detail}
 */
function detailOf(answer) {
  const { text, depth, bits } = answer;
  if (!(bits & Clause.ASKED)) return { text: `${text}: not asked`, tone: "quiet", depth };
  const held = Boolean(bits & Clause.HELD);
  return { text: `${text}: ${held}${valuesSeen(answer)}`, tone: held ? "good" : "plain", depth };
}
