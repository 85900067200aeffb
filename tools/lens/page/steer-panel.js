// The panel that acts on the chosen target as it is now: variables, events, input, locks and
// breakpoints. Its controls stay in place while the game runs, so that they can be typed in.

import { button, byId, changeDetector, make, option, part, setText } from "#page/dom.js";
import { splitWords } from "#page/game.js";

/** @import { Game } from "#page/game.js" */
/** @import { Session } from "#page/session.js" */

const MOST_VARIABLES = 200;
/** The stage sends these itself. */
const STAGE_EVENTS = /^(pressed|released|marker|collide|separate|strike)\.|^done$|^\*$/;

/**
 * @param {string} id of a form
 * @param {() => Promise<string | null>} send
 */
function onSubmit(id, send) {
  part(id).onsubmit = (event) => {
    event.preventDefault();
    void send();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  };
}

/**
 * What was typed for a variable: a number, true or false, a target's name, or a text.
 * @param {Session} session
 * @param {HTMLInputElement} input
 */
function valueOf(session, { name, value }) {
  const { history, lastFrame, trace } = session;
  const typed = value.trim();
  if (history?.readings.get(name)?.shownAt(lastFrame).startsWith('"'))
    return typed.match(/^"(.*)"$/)?.[1] ?? typed;
  const truth = ["false", "true"].indexOf(typed.toLowerCase());
  if (truth >= 0) return truth;
  return trace.targets.findLast((target) => target.name === typed)?.handle ?? typed;
}

/**
 * @param {Session} session
 * @param {Game} game
 */
function addVariables(session, game) {
  const chartChanged = changeDetector();
  /** @type {HTMLInputElement[]} */
  let inputs = [];
  session.addView(() => {
    const { history, lastFrame } = session;
    const chart = history?.target.chart;
    if (chartChanged(history, chart)) {
      const variables = chart?.gauges.filter(({ kind }) => kind === "variable") ?? [];
      inputs = variables.slice(0, MOST_VARIABLES).map(({ label }) => {
        const input = Object.assign(make("input"), { name: label, autocomplete: "off" });
        input.onfocus = () => input.select();
        input.onblur = () => session.changed();
        input.onkeydown = ({ key }) => {
          if (key !== "Enter") return;
          void game.steer("set", label, valueOf(session, input));
          input.blur();
        };
        return input;
      });
      const rows = inputs.map((each) => make("label", "", make("span", "name", each.name), each));
      part("steer-variables").replaceChildren(...rows);
    }
    for (const input of inputs)
      if (input !== document.activeElement)
        input.value = history?.readings.get(input.name)?.shownAt(lastFrame) ?? "";
  });
}

/**
 * @param {Session} session
 * @param {Game} game
 */
function addEventsAndInput(session, game) {
  const chartChanged = changeDetector();
  const event = byId("steer-event", HTMLInputElement);
  onSubmit("steer-send", () => game.steer("send", ...splitWords(event.value)));
  session.addView(() => {
    const { history, lastFrame } = session;
    const chart = history?.target.chart;
    if (chart && chartChanged(chart, game.status.isStage)) {
      const events = new Set(chart.rules.flatMap((rule) => rule.events));
      const own = [...events].filter((name) => !STAGE_EVENTS.test(name));
      part("steer-events").replaceChildren(...own.map((name) => option(name, name)));
      const keys = (game.status.isStage ? chart.actions : []).map((action) => {
        const key = Object.assign(make("button", "", action), { value: action });
        key.title = "Click to tap it. With Shift, it stays held until the next click.";
        key.onclick = ({ shiftKey }) => {
          if (key.ariaPressed !== "true") void game.steer("press", action);
          if (key.ariaPressed === "true" || !shiftKey) void game.steer("release", action);
        };
        return key;
      });
      part("steer-input").replaceChildren(...keys);
    }
    for (const key of part("steer-input").querySelectorAll("button"))
      key.ariaPressed = String(Boolean(history?.held.get(key.value)?.at(lastFrame)));
  });
}

/**
 * @param {Session} session
 * @param {Game} game
 */
function addLocks(session, game) {
  const locksChanged = changeDetector();
  session.addView(() => {
    const locks = [...(session.history?.locks.values() ?? [])].flatMap(({ open }) => open ?? []);
    if (!locksChanged(JSON.stringify(locks))) return;
    const rows = locks.map(({ label, path }) => {
      const free = button("Free", "", () => game.steer("unlock", label, `/${path}`));
      return make("li", "", make("span", "name", `"${label}" on ${path}`), free);
    });
    part("steer-locks").replaceChildren(...rows);
  });
}

/**
 * @param {Session} session
 * @param {Game} game
 */
function addBreakpoints(session, game) {
  const [listChanged, choiceChanged] = [changeDetector(), changeDetector()];
  const [kind, state, scope] = ["kind", "state", "scope"].map((name) =>
    byId(`break-${name}`, HTMLSelectElement),
  );
  const condition = byId("break-condition", HTMLInputElement);
  kind.onchange = () => session.changed();
  onSubmit("break-add", () => {
    const target = session.history?.target;
    const scopes = { one: `@${target?.handle}`, chart: target?.chart.name || "*", all: "*" };
    const what = state.hidden ? "" : state.value;
    const where = scopes[/** @type {keyof scopes} */ (scope.value)];
    return game.send("break", kind.value, where, condition.hidden ? what : condition.value);
  });
  session.addView(() => {
    const chart = session.history?.target.chart;
    condition.hidden = kind.value !== "when";
    state.hidden = kind.value === "when" || kind.value === "fault";
    if (chart && choiceChanged(chart)) {
      const states = chart.outline().map(({ label, path }) => option(label, path));
      state.replaceChildren(option("any state", ""), ...states);
      setText(scope.options[1], `every ${chart.title}`);
    }
    const { breakpoints, stop } = game.status;
    if (!listChanged(JSON.stringify(breakpoints), stop?.number)) return;
    const rows = breakpoints.map((point) => {
      const remove = button("×", "icon", () => game.send("unbreak", point.number));
      remove.title = "Remove this breakpoint";
      const words = make("span", "", game.describe(point));
      return make("li", point.number === stop?.number ? "met" : "", words, remove);
    });
    part("breakpoints").replaceChildren(...rows);
  });
}

/**
 * @param {Session} session
 * @param {Game} game
 */
export function addSteerPanel(session, game) {
  const side = part("side");
  for (const name of ["targets", "steer"]) {
    part(`${name}-tab`).onclick = () => {
      side.dataset.tab = name;
      session.changed();
    };
  }
  side.dataset.tab = "targets";
  addVariables(session, game);
  addEventsAndInput(session, game);
  addLocks(session, game);
  addBreakpoints(session, game);
  session.addView(() => {
    setText(part("steer-who"), session.history?.target.name ?? "");
    for (const name of ["targets", "steer"])
      part(`${name}-tab`).ariaPressed = String(side.dataset.tab === name);
  });
}
