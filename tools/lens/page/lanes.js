// Which lanes a target's timeline has, and what each says at the cursor.

import { hueOf } from "#page/dom.js";
import { paintFades, paintPoints, paintReadings, paintSpans } from "#page/paint.js";
import { refusalReason, withValues } from "#page/words.js";

/** @import { History, News, Visit } from "#page/history.js" */
/** @import { Brush } from "#page/paint.js" */
/** @import { Points, Readings, Span, Spans } from "#page/tracks.js" */

/**
 * @typedef {object} Lane
 * @property {string} group
 * @property {string} name
 * @property {(frame: number) => string} valueAt
 * @property {(brush: Brush) => void} paint
 */

const HUES = {
  lock: 20,
  queue: 80,
  input: 250,
  event: 250,
  refusal: 25,
  marker: 310,
  clip: 170,
  fact: 140,
  contact: 60,
  mark: 350,
};
const MOST_LANES = 400;
const MOST_CONTACT_LANES = 12;

/**
 * @template {Span} T
 * @param {string} group
 * @param {string} name
 * @param {Spans<T>} spans
 * @param {(span: T) => number} hue
 * @param {string} [whileOn] what to say in place of the span's label
 * @returns {Lane}
 */
function spanLane(group, name, spans, hue, whileOn) {
  return {
    group,
    name,
    valueAt: (frame) => {
      const span = spans.at(frame);
      return span ? (whileOn ?? span.label) : "";
    },
    paint: (brush) => paintSpans(brush, spans, hue),
  };
}

/** @param {News} news */
function caption(news) {
  if (news.kind === "refused") return refusalReason(news).replace(/^blocked by /, "");
  if (news.kind === "print") return `“${news.text}”`;
  if (news.kind === "event") return withValues(news.text, news.values);
  return "text" in news ? news.text : "";
}

/**
 * @param {string} group
 * @param {Points<News>} points
 * @param {number} hue
 * @returns {Lane[]} none if there are no points
 */
function pointLanes(group, points, hue) {
  /** @type {Lane} */
  const lane = {
    group,
    name: "",
    valueAt: (frame) => points.during(frame).slice(0, 8).map(caption).join(", "),
    paint: (brush) => paintPoints(brush, points, hue, caption),
  };
  return points.frames.length ? [lane] : [];
}

/**
 * @param {string} group
 * @param {string} name
 * @param {Readings} readings
 * @returns {Lane}
 */
function valueLane(group, name, readings) {
  return {
    group,
    name,
    valueAt: (frame) => readings.shownAt(frame),
    paint: (brush) => paintReadings(brush, readings),
  };
}

/** @param {History} history */
function valueLanes({ readings, target: { chart } }) {
  const shared = new Set(chart.gauges.filter((gauge) => gauge.shared).map(({ label }) => label));
  const waits = new Set(chart.rules.map(({ wait }) => wait.gauge?.label));
  return [...readings]
    .filter(([name]) => !waits.has(name))
    .map(([name, values]) => valueLane(shared.has(name) ? "Shared" : "Values", name, values))
    .sort((a, b) => a.group.localeCompare(b.group));
}

/** @param {History} history */
function factLanes({ facts }) {
  const lanes = [...facts.tracks.values()].map(({ lane, name, spans, readings }) =>
    spans.last
      ? spanLane(lane, name, spans, () => HUES.fact, spans.last.label ? undefined : "live")
      : valueLane(lane, name, readings),
  );
  return lanes.sort((a, b) => a.group.localeCompare(b.group));
}

/** @param {History} history */
function contactLanes({ target, trace }) {
  return [...(target.presence?.touching ?? [])]
    .slice(-MOST_CONTACT_LANES)
    .map(([handle, spans]) => {
      const name = trace.nameOf(handle, spans.last?.from ?? 0);
      return spanLane("Contacts", name, spans, () => HUES.contact, "touching");
    });
}

/**
 * A lane is named after the parent of its states, where they all have the same.
 * @param {Spans<Visit>} visits
 */
function stateLane(visits) {
  const parents = new Set(visits.items.map(({ state }) => state.parent?.id && state.parent.label));
  const name = parents.size === 1 ? [...parents][0] || "" : "";
  return spanLane("States", name, visits, ({ state }) => hueOf(state.id));
}

/**
 * A region is active whenever its parent is, so a lane of regions alone would say nothing.
 * @param {Spans<Visit>} visits
 */
function isTelling({ items }) {
  return items.some(({ state }) => !state.parent?.parallel || !state.children.length);
}

/**
 * @param {History} history
 * @returns {Lane[]}
 */
export function lanesOf(history) {
  const slots = [...history.visits].sort(([a], [b]) => a - b).map(([, visits]) => visits);
  const locks = [...history.locks.values()].filter(({ last }) => last);
  return [
    ...slots.filter(isTelling).map(stateLane),
    ...locks.map((spans) =>
      spanLane("Locks", spans.last?.label ?? "", spans, () => HUES.lock, "held"),
    ),
    ...(history.queue.last ? [spanLane("Queue", "", history.queue, () => HUES.queue)] : []),
    ...[...history.held].map(([name, spans]) =>
      spanLane("Input", name, spans, () => HUES.input, "held"),
    ),
    ...pointLanes("Events", history.events, HUES.event),
    ...pointLanes("Refusals", history.refusals, HUES.refusal),
    ...pointLanes("Faults", history.faults, HUES.refusal),
    ...[...history.marks].flatMap(([lane, points]) => pointLanes(lane, points, HUES.mark)),
    ...factLanes(history),
    ...[...history.fades].map(([name, fades]) => ({
      group: "Clips",
      name,
      valueAt: (/** @type {number} */ frame) => fades.weightAt(frame).toFixed(2),
      paint: (/** @type {Brush} */ brush) => paintFades(brush, fades, HUES.clip),
    })),
    ...pointLanes("Markers", history.markers, HUES.marker),
    ...valueLanes(history),
    ...contactLanes(history),
  ].slice(0, MOST_LANES);
}
