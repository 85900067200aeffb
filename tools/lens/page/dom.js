// Building the page. Whatever comes from a trace goes in as text, never as markup.

import { leftToRight } from "#page/words.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children)
    if (child) element.append(typeof child === "string" ? leftToRight(child) : child);
  return element;
}

/**
 * It acts as it is pressed, since a running game may have it replaced before it is released.
 * @param {string} text
 * @param {string} className
 * @param {() => unknown} act
 */
export function button(text, className, act) {
  const element = make("button", className, text);
  element.onpointerdown = (event) => void (event.button || act());
  element.onclick = ({ detail }) => void (detail || act());
  return element;
}

/**
 * @param {string} text
 * @param {string} value
 */
export function option(text, value) {
  return new Option(leftToRight(text), value);
}

/**
 * Clears a canvas and gives it this size, in the page's pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshContext(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) throw new TypeError("the browser cannot draw");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export function part(id) {
  return byId(id, HTMLElement);
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  const shown = leftToRight(text);
  if (element.textContent !== shown) element.textContent = shown;
}

/**
 * Gives a function that says whether its arguments differ from last time, to spare redrawing.
 * @returns {(...inputs: unknown[]) => boolean}
 */
export function changeDetector() {
  /** @type {unknown[]} */
  let before = [];
  return (...inputs) => {
    const changed = inputs.some((input, index) => input !== before[index]);
    before = inputs;
    return changed;
  };
}

/**
 * A hue for a state. Neighbours differ by the golden angle, so they are easy to tell apart.
 * @param {number} id
 */
export function hueOf(id) {
  return Math.round(75 + id * 137.5) % 360;
}

/** @param {number} id */
export function swatch(id) {
  const dot = make("i", "swatch");
  dot.style.setProperty("--hue", String(hueOf(id)));
  return dot;
}

/**
 * Calls `move` until the pointer that was just pressed is released.
 * @param {PointerEvent} pressed
 * @param {(event: PointerEvent) => void} move
 */
export function drag(pressed, move) {
  const ending = new AbortController();
  const options = { signal: ending.signal };
  pressed.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", () => ending.abort(), options);
  window.addEventListener("pointercancel", () => ending.abort(), options);
}

/**
 * An element's size and scroll, kept up to date. Asking the element itself while the page is being
 * changed would have the browser lay it all out again.
 * @param {HTMLElement} element
 * @param {() => void} changed
 */
export function watchBox(element, changed) {
  const box = { width: 0, height: 0, scroll: 0 };
  const measure = () => {
    box.width = element.clientWidth;
    box.height = element.clientHeight;
    box.scroll = element.scrollTop;
    changed();
  };
  element.addEventListener("scroll", measure);
  new ResizeObserver(measure).observe(element);
  return box;
}
