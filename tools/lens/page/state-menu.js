// What can be done with a state of a running game, offered where it was clicked.

import { button, make, part } from "#page/dom.js";

/** @import { State } from "#page/chart.js" */
/** @import { Game } from "#page/game.js" */

/**
 * @param {Game} game
 * @param {State} state
 * @param {MouseEvent} click
 */
export function openStateMenu(game, state, { clientX, clientY }) {
  const menu = part("state-menu");
  const path = `/${state.path}`;
  /** @type {(text: string, act: () => unknown) => HTMLElement} */
  const item = (text, act) =>
    button(text, "", () => {
      menu.hidePopover();
      act();
    });
  const toggles = ["enter", "exit"].map((kind) => {
    const verb = game.findBreakpoint(kind, state.path) ? "Do not break" : "Break";
    return item(`${verb} on ${kind}`, () => game.toggleBreakpoint(kind, state.path));
  });
  menu.replaceChildren(
    make("strong", "", state.label),
    item("Go there", () => game.steer("change", path, "reenter")),
    item("Go there by force", () => game.steer("change", path, "force", "reenter")),
    ...toggles,
  );
  menu.showPopover();
  menu.style.left = `${Math.min(clientX, innerWidth - menu.offsetWidth)}px`;
  menu.style.top = `${Math.min(clientY, innerHeight - menu.offsetHeight)}px`;
}
