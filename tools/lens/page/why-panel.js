// The panel that answers "why": where the target is, what happened, and each rule's verdict.

import { leavesOf } from "#page/chart.js";
import { button, changeDetector, make, part, setText, swatch } from "#page/dom.js";
import { explain, explainGuard } from "#page/why.js";
import { changeCause, counted, refusalReason, roughly, ruleOutcome, tell } from "#page/words.js";

/** @import { Chart, Place } from "#page/chart.js" */
/** @import { History, Visit } from "#page/history.js" */
/** @import { Session } from "#page/session.js" */
/** @import { Detail, Explanation } from "#page/why.js" */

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
    const breakpoints = JSON.stringify(session.game?.status.breakpoints);
    if (!changed(history, frame, finished, finished || history?.revision, breakpoints)) return;
    const between = finished && !trace.ran(frame);
    setText(part("why-when"), `${between ? "before tick" : "tick"} ${trace.tickOf(frame)}`);
    setText(part("why-who"), history?.target.name ?? "");
    if (!history || !chart) return part("why-body").replaceChildren();
    part("why-body").replaceChildren(
      whereabouts(session, history),
      ...waiting(session, history, chart),
      ...happenings(session, history, chart),
      ...rules(session, history, chart),
    );
  });
}

/**
 * @param {Session} session
 * @param {Place | undefined} place
 */
function lineLink(session, place) {
  if (!place?.line) return null;
  const { script, line } = place;
  const isOwn = script === session.chart?.scripts[0];
  const text = isOwn ? `line ${line}` : `${script.name.split(/[\\/]/).pop()}:${line}`;
  return script.text
    ? button(text, "link", () => session.showLine(place))
    : make("span", "link", text);
}

/**
 * @param {Session} session
 * @param {Detail[]} details
 */
function detailRows(session, details) {
  return details.map(({ text, tone, depth = 0, place }) => {
    const row = make("div", `detail ${tone}`, text, lineLink(session, place));
    row.style.setProperty("--depth", String(depth));
    return row;
  });
}

/**
 * Why the queue's request did not get through on this tick.
 * @param {Session} session
 * @param {History} history
 * @param {Chart} chart
 */
function waiting(session, history, chart) {
  const refusal = history.retries.during(session.frame).at(-1);
  if (!refusal) return [];
  const text = `${chart.nameOf(refusal.state)} is still ${refusalReason(refusal)}`;
  const details = detailRows(session, explainGuard(refusal));
  const row = make("div", "rule waiting", make("div", "verdict", text), ...details);
  return [make("h3", "", "In the queue"), row];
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
  const queued = history.queue.at(frame);
  if (queued) {
    const since = `${queued.found ? "before " : ""}tick ${trace.tickOf(queued.from)}`;
    chips.push(make("span", "chip waiting", `${queued.label} queued since ${since}`));
  }
  for (const text of history.facts.describeAt(frame)) chips.push(make("span", "chip", text));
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
    const when = button(`tick ${session.trace.tickOf(visit.from)}`, "link", () =>
      session.goTo(visit.from),
    );
    story.append(", since ", when, make("span", "", `, ${changeCause(visit.change)}`));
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
function happenings(session, history, chart) {
  const { frame, trace } = session;
  const lines = history.news.during(frame).map((news) => {
    // A rule's own refusal is explained with its verdict.
    const explains = news.kind === "passed" || (news.kind === "refused" && !news.rule);
    return { ...tell(chart, news), details: explains ? explainGuard(news) : [] };
  });
  const jump = trace.jumps.get(frame);
  if (jump)
    lines.unshift({ tag: "jump", text: JUMP_WORDS[jump] ?? jump, tone: "waiting", details: [] });
  if (!lines.length) return [];
  const rows = rowsOf(lines, ({ tag, text, tone, details }) =>
    make(
      "li",
      tone,
      make("span", "tag", tag),
      make("span", "", text),
      ...detailRows(session, details),
    ),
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
    const names = leavesOf(round.states).map(({ label }) => label);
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
  const anywhere = owner.id ? `any in ${owner.label}` : "any state";
  const nested = owner.depth > 1 || owner.children.length > 0;
  const tags = [
    rule.options.has("any") ? anywhere : nested && `from ${owner.label}`,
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
  const verdict = make("div", "verdict", text);
  const marks = [breakToggle(session, String(rule.id)), lineLink(session, rule.place)];
  return make("li", `rule ${tone}`, ...marks, says, verdict, ...detailRows(session, details));
}

/**
 * @param {Session} session
 * @param {string} rule its number
 */
function breakToggle({ game }, rule) {
  if (!game) return null;
  const toggle = button("", "break", () => game.toggleBreakpoint("rule", rule));
  toggle.title = "Pause the game when this rule fires";
  toggle.ariaPressed = String(Boolean(game.findBreakpoint("rule", rule)));
  return toggle;
}
