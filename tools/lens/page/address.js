// The address names what is being looked at, so that it can be reloaded or passed on.

import { changeDetector } from "#page/dom.js";

/** @import { Session } from "#page/session.js" */

const DELAY_MILLISECONDS = 400;

/**
 * Names and tick numbers may repeat, and then `handle` and `step` tell which is meant.
 * @param {Session} session
 */
function describe({ history, trace, frame, following, filter }) {
  const place = new URLSearchParams();
  const target = history?.target;
  if (target) place.set("target", target.name);
  if (trace.targets.some((other) => other !== target && other.name === target?.name))
    place.set("handle", String(target?.handle));
  if (!following) {
    const alike = trace.framesOf(trace.tickOf(frame));
    place.set("tick", String(trace.tickOf(frame)));
    if (alike.length > 1) place.set("step", String(alike.indexOf(frame) + 1));
  }
  if (filter.state) place.set("in", filter.state);
  if (filter.words) place.set("search", filter.words);
  return `#${place}`;
}

/**
 * @param {Session} session
 * @param {URLSearchParams} place
 */
function obey(session, place) {
  const { trace } = session;
  const name = place.get("target");
  const target = session.find(name, Number(place.get("handle")));
  if (target) session.choose(target);
  const missing = name !== null && !target ? [`no target "${name}"`] : [];
  if (place.has("tick")) {
    const tick = Number(place.get("tick")) || 0;
    session.goTo(trace.framesOf(tick)[Number(place.get("step")) - 1] ?? trace.frameOf(tick));
    if (trace.tickOf(session.frame) !== tick) missing.push(`no tick ${tick}`);
  }
  if (missing.length) session.notice = `This trace has ${missing.join(" and ")}`;
}

/**
 * @param {Session} session
 * @param {boolean} live
 */
export function keepAddress(session, live) {
  const moved = changeDetector();
  /** What the address asks for, until there is a trace to find it in. */
  let asked = /** @type {URLSearchParams | null} */ (null);
  let timer = 0;
  /** @param {string} address */
  const readAddress = (address) => {
    asked = new URLSearchParams(new URL(address).hash.slice(1));
    session.filter = { state: asked.get("in") ?? "", words: asked.get("search") ?? "" };
    if (!asked.has("tick") && live && !session.trace.ended) session.follow(true);
    obeyIfReady();
  };
  const obeyIfReady = () => {
    if (!asked || !session.history) return;
    obey(session, asked);
    asked = null;
    session.changed();
  };
  const write = () => history.replaceState(null, "", describe(session));
  // The page's own write may come between a change of address and the news of it.
  window.onhashchange = ({ newURL }) => readAddress(newURL);
  readAddress(location.href);
  session.addView(() => {
    const { history: chosen, frame, following, filter, trace } = session;
    obeyIfReady();
    const moment = following || `${frame} ${trace.jumps.size}`;
    if (!chosen || !moved(chosen, moment, filter.state, filter.words)) return;
    clearTimeout(timer);
    timer = window.setTimeout(write, DELAY_MILLISECONDS);
  });
}
