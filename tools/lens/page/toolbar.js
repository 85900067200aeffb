// The bar along the top: the trace's condition, moving through time, and searching.

import { byId, changeDetector, part, setText } from "#page/dom.js";
import { Logged } from "#page/trace.js";
import { counted } from "#page/words.js";

/** @import { Player } from "#page/player.js" */
/** @import { Session } from "#page/session.js" */

const MOST_STATES_LISTED = 2000;
const STOPS = { entry: Logged.ENTERED, refusal: Logged.REFUSED, fault: Logged.FAULT };

/**
 * @param {Session} session
 * @param {Player} player
 */
export function addTransport(session, player) {
  const tick = byId("tick", HTMLInputElement);
  const speed = byId("speed", HTMLSelectElement);
  part("earlier").onclick = () => session.skip(-1);
  part("back").onclick = () => session.goTo(session.frame - 1);
  part("play").onclick = () => player.toggle();
  part("forward").onclick = () => session.goTo(session.frame + 1);
  part("later").onclick = () => session.skip(1);
  part("follow").onclick = () => session.follow(!session.following);
  speed.onchange = () => (player.speed = Number(speed.value));
  tick.onfocus = () => tick.select();
  tick.onchange = () => {
    const wanted = Number(tick.value.replaceAll(",", ""));
    if (Number.isFinite(wanted)) session.goTo(session.trace.frameOf(wanted));
    tick.blur();
    session.changed();
  };

  session.addView(() => {
    const { trace, frame } = session;
    if (document.activeElement !== tick) tick.value = String(trace.tickOf(frame));
    setText(part("seconds"), `${(trace.secondsBefore[frame] ?? 0).toFixed(2)} s`);
    const ticks = counted(trace.ticksBefore.at(-1) ?? 0, "tick");
    setText(part("extent"), `${counted(trace.targets.length, "target")} · ${ticks}`);
    setText(part("notice"), session.notice);
    part("play").ariaPressed = String(player.playing);
    part("follow").ariaPressed = String(session.following);
  });
}

/** @param {Session} session */
export function addSearch(session) {
  const { wanted, stops } = session;
  const kind = byId("find-kind", HTMLSelectElement);
  const state = byId("find-state", HTMLSelectElement);
  const scope = byId("find-scope", HTMLSelectElement);
  const statesChanged = changeDetector();
  kind.append(...Object.entries(STOPS).map(([name, value]) => new Option(name, String(value))));
  kind.onchange =
    state.onchange =
    scope.onchange =
      () => {
        wanted.kind = Number(kind.value);
        wanted.path = state.value;
        wanted.everywhere = scope.value === "all";
        session.changed();
      };
  part("find-previous").onclick = () => session.seek(-1);
  part("find-next").onclick = () => session.seek(1);
  for (const [name, value] of Object.entries(STOPS)) {
    const box = byId(`stop-${name}`, HTMLInputElement);
    box.onchange = () => {
      stops[box.checked ? "add" : "delete"](value);
      session.changed();
    };
  }

  session.addView(() => {
    const { trace } = session;
    if (statesChanged(trace, trace.states.length)) {
      const states = [...trace.charts.values()].flatMap((chart) => chart.outline());
      const paths = [...new Set(states.map(({ path }) => path))].slice(0, MOST_STATES_LISTED);
      const options = paths.map((path) => new Option(`to ${path}`, path));
      state.replaceChildren(new Option("to any state", ""), ...options);
    }
    kind.value = String(wanted.kind);
    state.value = wanted.path;
    state.hidden = wanted.kind !== Logged.ENTERED && !stops.has(Logged.ENTERED);
  });
}

/**
 * The theme is the system's until the user picks the other.
 * @param {Session} session
 */
export function addTheme(session) {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} dark */
  const apply = (dark) => {
    dataset.theme = dark ? "dark" : "light";
    session.changed();
  };
  system.onchange = () => apply(system.matches);
  part("theme").onclick = () => apply(dataset.theme !== "dark");
  apply(system.matches);
}
