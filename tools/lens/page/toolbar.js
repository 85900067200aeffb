// The bar along the top: the trace's condition, moving through time, and searching.

import { byId, changeDetector, option, part, setText } from "#page/dom.js";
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
  const targetsChanged = changeDetector();
  let targets = 0;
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
    setText(part("seconds"), `${(trace.clock[frame] ?? 0).toFixed(2)} s`);
    const ticks = counted(trace.ticksBefore.at(-1) ?? 0, "tick");
    if (targetsChanged(trace, trace.targets.length))
      targets = trace.targets.filter(({ isScenery }) => !isScenery).length;
    setText(part("extent"), `${counted(targets, "target")} · ${ticks}`);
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
        wanted.state = state.value;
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
      const charts = [...trace.charts.values()].filter(({ states }) => states.length > 1);
      const several = new Set(charts.map(({ title }) => title)).size > 1;
      const states = new Map(
        charts.flatMap((chart) => chart.outline()).map((each) => [each.key, each]),
      );
      const options = [...states.values()]
        .slice(0, MOST_STATES_LISTED)
        .map(({ key, path, chart }) =>
          option(`to ${path}${several ? ` of ${chart.title}` : ""}`, key),
        );
      state.replaceChildren(new Option("to any state", ""), ...options);
    }
    kind.value = String(wanted.kind);
    state.value = wanted.state;
    state.hidden = wanted.kind !== Logged.ENTERED && !stops.has(Logged.ENTERED);
  });
}
