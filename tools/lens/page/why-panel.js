// The panel that answers "why": where the target is, what happened, and each rule's verdict.

import { leavesOf } from "#page/chart.js";
import { changeDetector, make, part, setText, swatch } from "#page/dom.js";
import { explain } from "#page/why.js";
import { changeCause, counted, roughly, ruleOutcome, tell } from "#page/words.js";

/** @import { Chart } from "#page/chart.js" */
/** @import { History, Visit } from "#page/history.js" */
/** @import { Session } from "#page/session.js" */
/** @import { Explanation } from "#page/why.js" */

const MOST_ROWS = 300;
const SHOWN_OPTIONS = ["force", "reenter", "buffer", "late", "immediate"];
/** @type {Record<string, string>} */
const JUMP_WORDS = {
  restore: "A snapshot or a save was restored before this tick",
  reload: "A chart was reloaded before this tick",
};

/** @param {Session} session */
export function addWhyPanel(session) {
  const changed = changeDetector();
  session.addView(() => {
    const { history, chart, frame, trace } = session;
    const finished = frame < trace.ticks.length;
    if (!changed(history, frame, finished, finished || history?.revision)) return;
    const between = finished && !trace.ran(frame);
    setText(part("why-when"), `${between ? "before tick" : "tick"} ${trace.tickOf(frame)}`);
    setText(part("why-who"), history?.target.name ?? "");
    if (!history || !chart) return part("why-body").replaceChildren();
    part("why-body").replaceChildren(
      whereabouts(session, history),
      ...happenings(session, history, chart),
      ...rules(session, history, chart),
    );
  });
}

/**
 * @param {string} text
 * @param {() => void} act
 */
function link(text, act) {
  const button = make("button", "link", text);
  button.onclick = act;
  return button;
}

/**
 * @param {Session} session
 * @param {number | undefined} line
 */
function lineLink(session, line) {
  if (!line) return null;
  const text = `line ${line}`;
  return session.chart?.source
    ? link(text, () => session.showLine(line))
    : make("span", "link", text);
}

/**
 * @param {Session} session
 * @param {History} history
 */
function whereabouts(session, history) {
  const { frame, trace } = session;
  const visits = history.visitsAt(frame);
  const leaves = leavesOf(visits.map(({ state }) => state));
  const rows = visits
    .filter(({ state }) => leaves.includes(state))
    .map((visit) => visitRow(session, history, visit));
  const nowhere = history.charts.at(frame) ? "Stopped" : "Not there on this tick";
  if (!rows.length) rows.push(make("div", "visit quiet", nowhere));

  const chips = [];
  for (const spans of history.locks.values()) {
    const lock = spans.at(frame);
    if (lock) chips.push(make("span", "chip bad", `lock "${lock.label}" on ${lock.path}`));
  }
  const waiting = history.queue.at(frame);
  if (waiting) {
    const since = `${waiting.label} queued since tick ${trace.tickOf(waiting.from)}`;
    chips.push(make("span", "chip waiting", since));
  }
  const pace = history.paces.at(frame);
  if (pace?.paused) chips.push(make("span", "chip waiting", "paused"));
  if (pace && pace.scale !== 1) chips.push(make("span", "chip", `time × ${roughly(pace.scale)}`));
  return make("div", "whereabouts", ...rows, chips.length > 0 && make("div", "chips", ...chips));
}

/**
 * @param {Session} session
 * @param {History} history
 * @param {Visit} visit
 */
function visitRow(session, history, visit) {
  const { seconds, updates } = history.clockOf(visit, session.frame + 1);
  const story = make("div", "quiet", `for ${seconds.toFixed(2)} s (${counted(updates, "tick")})`);
  if (visit.change) {
    const when = link(`tick ${session.trace.tickOf(visit.from)}`, () => session.goTo(visit.from));
    story.append(", since ", when, `, ${changeCause(visit.change)}`);
  }
  const name = make("strong", "", swatch(visit.state.id), visit.state.path.replaceAll("/", " › "));
  return make("div", "visit", name, story);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} makeRow
 */
function rowsOf(items, makeRow) {
  const rest = items.length - MOST_ROWS;
  const rows = items.slice(0, MOST_ROWS).map(makeRow);
  return rest > 0 ? [...rows, make("li", "quiet", `and ${rest} more`)] : rows;
}

/**
 * @param {Session} session
 * @param {History} history
 * @param {Chart} chart
 */
function happenings({ frame, trace }, history, chart) {
  const lines = history.news.during(frame).map((news) => tell(chart, news));
  const jump = trace.jumps.get(frame);
  if (jump) lines.unshift({ tag: "jump", text: JUMP_WORDS[jump] ?? jump, tone: "waiting" });
  if (!lines.length) return [];
  const rows = rowsOf(lines, ({ tag, text, tone }) =>
    make("li", tone, make("span", "tag", tag), make("span", "", text)),
  );
  return [make("h3", "", "What happened"), make("ul", "news", ...rows)];
}

/**
 * @param {Session} session
 * @param {History} history
 * @param {Chart} chart
 */
function rules(session, history, chart) {
  return explain(history, chart, session.frame).flatMap((round, index) => {
    const names = leavesOf(round.states).map(({ name }) => name);
    const heading = make("h3", "", `${index ? "Then the rules" : "Rules"} in ${names.join(", ")}`);
    if (!round.rules.length)
      return [heading, make("p", "quiet", "There are none. Only a direct change leads out.")];
    const rows = rowsOf(round.rules, (each) => ruleRow(session, chart, each));
    return [heading, make("ol", "rules", ...rows)];
  });
}

/**
 * @param {Session} session
 * @param {Chart} chart
 * @param {Explanation} explanation
 */
function ruleRow(session, chart, { rule, owner, text, tone, details }) {
  const anywhere = owner.id ? `any in ${owner.name}` : "any state";
  const nested = owner.depth > 1 || owner.children.length > 0;
  const tags = [
    rule.options.has("any") ? anywhere : nested && `from ${owner.name}`,
    rule.priority !== 0 && `priority ${rule.priority}`,
    ...SHOWN_OPTIONS.filter((option) => rule.options.has(option)),
  ];
  const says = make(
    "div",
    "says",
    make("code", "", rule.label),
    make("span", "outcome", `→ ${ruleOutcome(chart, rule)}`),
    ...tags.map((tag) => tag && make("span", "tag", tag)),
  );
  const notes = details.map((detail) =>
    make("div", `detail ${detail.tone}`, detail.text, lineLink(session, detail.line)),
  );
  const verdict = make("div", "verdict", text);
  return make("li", `rule ${tone}`, lineLink(session, rule.line), says, verdict, ...notes);
}
