// Puts the page together, and keeps it fed.

import { ChartPanel } from "#page/chart-panel.js";
import { changeDetector, part, setText } from "#page/dom.js";
import { MOST_BYTES } from "#page/format.js";
import { addKeys } from "#page/keys.js";
import { Player } from "#page/player.js";
import { addScriptPanel } from "#page/script-panel.js";
import { Session } from "#page/session.js";
import { findSource } from "#page/source.js";
import { TargetList } from "#page/target-list.js";
import { Timeline } from "#page/timeline.js";
import { addSearch, addTheme, addTransport } from "#page/toolbar.js";
import { addWhyPanel } from "#page/why-panel.js";

const POLL_MILLISECONDS = 100;
const QUIET_POLL_MILLISECONDS = 500;
const LIVE_FOR_MILLISECONDS = 1500;
const ADDRESS_DELAY_MILLISECONDS = 400;

const source = findSource();
const session = new Session();
const player = new Player(session);
let grewAt = -Infinity;
let failure = "";

function condition() {
  const { trace } = session;
  if (failure) return "disconnected";
  if (trace.problem) return "damaged";
  if (trace.ended) return "";
  if (performance.now() - grewAt < LIVE_FOR_MILLISECONDS) return "live";
  return source.live ? "not closed" : "cut short";
}

function showCondition() {
  const { trace } = session;
  const tooLong = trace.size >= MOST_BYTES && "Only the first 1 GiB of the trace is shown.";
  const empty = !trace.targets.length && "The trace has no targets yet.";
  setText(part("condition"), condition());
  part("condition").dataset.condition = condition();
  setText(part("problem"), failure || trace.problem || tooLong || empty || "");
  part("live").hidden = !source.live;
}

/** The address names the target and the tick, so that it can be reloaded or passed on. */
function keepAddress() {
  const moved = changeDetector();
  let timer = 0;
  session.addView(() => {
    const { history: chosen, frame, trace, following } = session;
    if (!chosen || !moved(chosen, following || frame)) return;
    const place = new URLSearchParams({ target: chosen.target.name });
    if (!following) place.set("tick", String(trace.tickOf(frame)));
    clearTimeout(timer);
    const write = () => history.replaceState(null, "", `#${place}`);
    timer = window.setTimeout(write, ADDRESS_DELAY_MILLISECONDS);
  });
}

function obeyAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const target = session.find(place.get("target"));
  if (target) session.choose(target);
  if (place.has("tick")) session.goTo(session.trace.frameOf(Number(place.get("tick")) || 0));
  else if (source.live && !session.trace.ended) session.follow(true);
}

/** Returns whether there was anything new. */
async function read() {
  const { trace: before } = session;
  const { size } = before;
  try {
    const trace = await source.read(before);
    failure = "";
    const tick = before.tickOf(session.frame);
    if (trace !== before) session.following = !trace.ended;
    session.receive(trace);
    if (trace !== before && trace.ended) session.goTo(trace.frameOf(tick));
    return trace !== before || trace.size > size;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    failure = `The trace cannot be read: ${cause}`;
    session.receive(before);
    return false;
  }
}

async function poll() {
  if (await read()) grewAt = performance.now();
  setTimeout(poll, condition() === "live" ? POLL_MILLISECONDS : QUIET_POLL_MILLISECONDS);
}

addTheme(session);
await read();
const timeline = new Timeline(session);
const targets = new TargetList(session);
new ChartPanel(session, source);
addTransport(session, player);
addSearch(session);
addWhyPanel(session);
addScriptPanel(session);
addKeys({ session, player, timeline, targets });
session.addView(showCondition);
window.onhashchange = obeyAddress;
obeyAddress();
keepAddress();
session.changed();
if (source.live) setTimeout(poll, POLL_MILLISECONDS);
