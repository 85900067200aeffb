// The theme and the panels' sizes, which the browser remembers.

import { drag, part } from "#page/dom.js";

/** @import { Session } from "#page/session.js" */

/** A browser may refuse storage, and then a choice lasts only as long as the page. */
const kept = {
  /** @param {string} name */
  get(name) {
    try {
      return localStorage.getItem(`stance-lens-${name}`);
    } catch {
      return null;
    }
  },

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    try {
      localStorage.setItem(`stance-lens-${name}`, value);
    } catch {
      // It is not kept.
    }
  },
};

/**
 * The size that each grip gives its panel, with the pointer there.
 * @type {Record<string, (event: PointerEvent) => number>}
 */
const SIZES = {
  side: ({ clientX }) => clientX,
  why: ({ clientX }) => innerWidth - clientX,
  timeline: ({ clientY }) => innerHeight - clientY,
  map: ({ clientX }) => part("map").getBoundingClientRect().right - clientX,
  script: ({ clientX }) => part("script").getBoundingClientRect().right - clientX,
};

/**
 * The theme is the system's until the user picks the other.
 * @param {Session} session
 */
function addTheme(session) {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  /** @param {string} theme */
  const apply = (theme) => {
    dataset.theme = theme;
    session.changed();
  };
  system.onchange = () => apply(kept.get("theme") || systemTheme());
  part("theme").onclick = () => {
    const theme = dataset.theme === "dark" ? "light" : "dark";
    kept.set("theme", theme === systemTheme() ? "" : theme);
    apply(theme);
  };
  apply(kept.get("theme") || systemTheme());
}

/** @param {Session} session */
export function addLayout(session) {
  addTheme(session);
  const { style } = document.documentElement;
  for (const [name, sizeAt] of Object.entries(SIZES)) {
    /** @param {string} size "" for the usual one */
    const resize = (size) => {
      style.setProperty(`--${name}-size`, size);
      kept.set(name, size);
    };
    style.setProperty(`--${name}-size`, kept.get(name));
    const grip = part(`${name}-grip`);
    grip.title = "Drag to resize";
    grip.onpointerdown = (event) => drag(event, (moved) => resize(`${sizeAt(moved)}px`));
    grip.ondblclick = () => resize("");
  }
}
