// The keyboard, and the list that tells of it.

import { byId, make, part } from "#page/dom.js";

/** @import { Player } from "#page/player.js" */
/** @import { Session } from "#page/session.js" */
/** @import { TargetList } from "#page/target-list.js" */
/** @import { Timeline } from "#page/timeline.js" */

/**
 * A pair of keys goes back and forward.
 * @typedef {{ keys: string[], shown: string, help: string,
 *   act: (direction: number, event: KeyboardEvent) => void }} Binding
 */

const STRIDE = 10;

/**
 * @param {{ session: Session, player: Player, timeline: Timeline, targets: TargetList }} parts
 * @returns {Binding[]}
 */
function bindings({ session, player, timeline, targets }) {
  /** @type {(keys: string[], shown: string, help: string, act: Binding["act"]) => Binding} */
  const bind = (keys, shown, help, act) => ({ keys, shown, help, act });
  const gameKeys = [
    bind(["k"], "K", "Pause or resume the game", () => part("game-pause").click()),
    bind(["l"], "L", "Step the game by one tick", () => part("game-step").click()),
    bind(["j"], "J", "Rewind the game to the cursor", () => part("game-rewind").click()),
  ];
  return [
    ...(session.game ? gameKeys : []),
    bind([" "], "Space", "Play or pause", () => player.toggle()),
    bind(["ArrowLeft", "ArrowRight"], "← →", "One tick; ten with Shift", (direction, event) => {
      player.stop();
      session.goTo(session.frame + direction * (event.shiftKey ? STRIDE : 1));
    }),
    bind([",", "."], ", .", "Previous or next thing that happened", (way) => session.skip(way)),
    bind(["Home", "End"], "Home End", "First or last tick", (way) => session.goTo(way * Infinity)),
    bind(["ArrowUp", "ArrowDown"], "↑ ↓", "Previous or next target", (way) => targets.step(way)),
    bind(["p", "n"], "P N", "Find the previous or the next", (way) => session.seek(way)),
    bind(["-", "+", "="], "− +", "Zoom the timeline", (way) => timeline.zoom(2 ** -way)),
    bind(["0"], "0", "Show the whole timeline", () => timeline.zoom(Infinity)),
    bind(["f"], "F", "Follow a live game", () => session.follow(!session.following)),
    bind(["/"], "/", "Search the targets", () => part("target-search").focus()),
    bind(["g"], "G", "Go to a tick", () => part("tick").focus()),
    bind(["s"], "S", "Show or hide the script", () => part("script-toggle").click()),
    bind(["m"], "M", "Show or hide the map", () => part("map-toggle").click()),
    bind(["t"], "T", "Light or dark", () => part("theme").click()),
    bind(["?"], "?", "These keys", () => part("help-open").click()),
  ];
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (target instanceof HTMLSelectElement) return !/^(ArrowLeft|ArrowRight|\S)$/.test(key);
  if (target instanceof HTMLInputElement && target.type !== "checkbox")
    return key !== "ArrowUp" && key !== "ArrowDown";
  return key === " " && target !== document.body;
}

/** @param {Parameters<typeof bindings>[0]} parts */
export function addKeys(parts) {
  const all = bindings(parts);
  for (const { shown, help } of all) {
    const caps = shown.split(" ").map((key) => make("kbd", "", key));
    part("help-keys").append(make("dt", "", ...caps), make("dd", "", help));
  }
  part("help-open").onclick = () => byId("help", HTMLDialogElement).showModal();
  part("help").onclick = () => byId("help", HTMLDialogElement).close();

  // A control that was clicked gives the keys back; one reached with Tab keeps them.
  document.addEventListener("click", ({ detail, target }) => {
    const control = target instanceof Element && target.closest("button, [type=checkbox]");
    if (detail && control instanceof HTMLElement) control.blur();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const binding = all.find(({ keys }) => keys.includes(key));
    if (!binding) return;
    event.preventDefault();
    binding.act(binding.keys.indexOf(key) ? 1 : -1, event);
  });
}
