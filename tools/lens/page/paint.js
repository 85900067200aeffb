// Paints the timeline. However long the trace, the work is bounded by the pixels in view.

import { leftToRight } from "#page/words.js";

/** @import { Trace } from "#page/trace.js" */
/** @import { Fades, Points, Readings, Span, Spans } from "#page/tracks.js" */

export const LANE_HEIGHT = 22;
export const RULER_HEIGHT = 24;
const INSET = 3;
const BAR_HEIGHT = LANE_HEIGHT - 2 * INSET;
const LEAST_LABEL_WIDTH = 22;

const COLORS = [
  "text",
  "quiet",
  "line",
  "wire",
  "accent",
  "good",
  "bad",
  "waiting",
  "hot",
  "panel",
  "raised",
];

/**
 * Also gives the context the page's type.
 * @param {CanvasRenderingContext2D} context
 */
export function readTheme(context) {
  const style = getComputedStyle(context.canvas);
  /** @param {string} name */
  const setting = (name) => style.getPropertyValue(`--${name}`);
  context.font = `11px ${style.fontFamily}`;
  context.textBaseline = "middle";
  return {
    colors: Object.fromEntries(COLORS.map((name) => [name, setting(name)])),
    shades: { fill: setting("fill-shade"), ink: setting("ink-shade") },
  };
}

/** A canvas, the frames that it shows, and the theme's colours. A lane's top is at y = 0. */
export class Brush {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{ from: number, to: number, end: number, width: number }} view
   */
  constructor(context, { from, to, end, width }) {
    const theme = readTheme(context);
    this.context = context;
    this.from = from;
    this.to = Math.min(to, end);
    this.width = width;
    this.scale = width / (to - from);
    this.colors = theme.colors;
    this.shades = theme.shades;
  }

  /** @param {number} frame */
  x(frame) {
    return (Math.min(frame, this.to) - this.from) * this.scale;
  }

  /** @param {number} x */
  frameAt(x) {
    return this.from + x / this.scale;
  }

  /**
   * @param {"fill" | "ink"} shade
   * @param {number} hue
   */
  color(shade, hue) {
    return `oklch(${this.shades[shade]} ${hue})`;
  }

  /**
   * Writes as much as fits.
   * @param {string} text
   * @param {number} x
   * @param {number} room
   */
  label(text, x, room, color = this.colors.text) {
    if (room < LEAST_LABEL_WIDTH) return;
    const fitting = Math.floor((text.length * room) / this.context.measureText(text).width);
    const shown = fitting >= text.length ? text : `${text.slice(0, Math.max(0, fitting - 2))}…`;
    this.context.fillStyle = color;
    if (shown.length > 2 || shown === text)
      this.context.fillText(leftToRight(shown), x, LANE_HEIGHT / 2 + 0.5);
  }
}

/**
 * @template {Span} T
 * @param {Brush} brush
 * @param {Spans<T>} spans
 * @param {(span: T) => number} hue
 */
export function paintSpans(brush, spans, hue) {
  const { context } = brush;
  let index = Math.max(0, spans.countBy(brush.from) - 1);
  for (let span; (span = spans.items[index]) && span.from < brush.to;) {
    const left = Math.max(-4, brush.x(span.from));
    const width = Math.max(1, brush.x(span.to) - left - 1);
    if (span.to >= brush.from) {
      context.fillStyle = brush.color(span.to === span.from ? "ink" : "fill", hue(span));
      context.beginPath();
      context.roundRect(left, INSET, width, BAR_HEIGHT, width > 6 ? 3 : 0);
      context.fill();
      brush.label(span.label, Math.max(left, 0) + 5, width + Math.min(left, 0) - 8);
    }
    index = Math.max(index + 1, spans.countBy(brush.frameAt(left + 1)) - 1);
  }
}

/**
 * @template T
 * @param {Brush} brush
 * @param {Points<T>} points
 * @param {number} hue
 * @param {(value: T) => string} caption
 */
export function paintPoints(brush, points, hue, caption) {
  const { context } = brush;
  const { frames, values } = points;
  for (let index = points.countBy(brush.from - 1); frames[index] < brush.to;) {
    const x = brush.x(frames[index] + 0.5);
    const next = points.countBy(Math.max(frames[index], brush.frameAt(x + 2) - 0.5));
    context.fillStyle = brush.color("ink", hue);
    context.beginPath();
    context.moveTo(x, LANE_HEIGHT / 2 - 5);
    context.lineTo(x + 4, LANE_HEIGHT / 2);
    context.lineTo(x, LANE_HEIGHT / 2 + 5);
    context.lineTo(x - 4, LANE_HEIGHT / 2);
    context.fill();
    const room = (frames[next] < brush.to ? brush.x(frames[next]) : brush.width) - x - 14;
    brush.label(caption(values[index]), x + 8, room, brush.colors.quiet);
    index = next;
  }
}

/**
 * Visits the frames in view in groups of at least a pixel.
 * @param {Brush} brush
 * @param {(first: number, end: number) => void} visit
 */
function eachColumn(brush, visit) {
  const stride = Math.ceil(1 / brush.scale);
  for (let frame = Math.floor(brush.from / stride) * stride; frame < brush.to; frame += stride)
    visit(frame, frame + stride);
}

/**
 * @param {Brush} brush
 * @param {Fades} fades
 * @param {number} hue
 */
export function paintFades(brush, fades, hue) {
  const { context } = brush;
  const floor = INSET + BAR_HEIGHT;
  context.beginPath();
  context.moveTo(-brush.scale, floor);
  eachColumn(brush, (first, end) => {
    const y = floor - fades.weightAt(first) * BAR_HEIGHT;
    context.lineTo(brush.x(first), y);
    context.lineTo(brush.x(end), y);
  });
  context.lineTo(brush.x(brush.to), floor);
  context.fillStyle = brush.color("fill", hue);
  context.fill();
}

/**
 * Where many frames share a pixel it shows their whole range, so that no spike is lost.
 * @param {Brush} brush
 * @param {Readings} readings
 */
export function paintReadings(brush, readings) {
  const { context } = brush;
  const { least, most, values } = readings;
  /** @param {number} value */
  const y = (value) => INSET + BAR_HEIGHT * (most > least ? (most - value) / (most - least) : 0.5);
  context.beginPath();
  eachColumn(brush, (first, end) => {
    const last = readings.countBy(end - 1) - 1;
    let [low, high] = [Infinity, -Infinity];
    for (let index = Math.max(0, readings.countBy(first - 1) - 1); index <= last; index++) {
      if (values[index] < low) low = values[index];
      if (values[index] > high) high = values[index];
    }
    const [left, right] = [brush.x(first), brush.x(end)];
    if (high > low) context.rect(left - 0.6, y(high), 1.2, y(low) - y(high));
    // A value that is known for less than a pixel still shows.
    const shown = Number.isNaN(values[last]) && end - first > 1 ? low : values[last];
    if (Number.isFinite(shown)) context.rect(left, y(shown) - 0.6, right - left, 1.2);
  });
  context.fillStyle = brush.colors.accent;
  context.fill();
}

/**
 * Paints the tick numbers and the jumps, with their lines down to `height`.
 * @param {Brush} brush
 * @param {Trace} trace
 * @param {number} height
 */
export function paintRuler(brush, trace, height) {
  const { context, colors } = brush;
  const least = Math.max(1, 70 / brush.scale);
  const power = 10 ** Math.floor(Math.log10(least));
  const stride = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
  context.fillStyle = colors.panel;
  context.fillRect(0, 0, brush.width, RULER_HEIGHT);
  context.fillStyle = colors.line;
  context.fillRect(0, RULER_HEIGHT - 1, brush.width, 1);
  // Numbers fall on round ticks, wherever rollbacks and calls between ticks have put those.
  for (let frame = Math.floor(brush.from); frame < brush.to;) {
    const toRound = (stride - (trace.tickOf(frame) % stride)) % stride;
    if (!toRound) {
      context.fillStyle = colors.line;
      context.fillRect(Math.round(brush.x(frame)), 5, 1, RULER_HEIGHT - 5);
      brush.label(String(trace.tickOf(frame)), brush.x(frame) + 5, 70, colors.quiet);
    }
    frame += toRound || stride;
  }
  context.fillStyle = colors.waiting;
  let painted = -Infinity;
  for (const frame of trace.jumps.keys()) {
    const x = Math.round(brush.x(frame));
    if (frame < brush.from || frame >= brush.to || x < painted + 3) continue;
    context.fillRect(x - 2, RULER_HEIGHT - 6, 5, 5);
    if (x > painted + 20) context.fillRect(x, RULER_HEIGHT, 1, height);
    painted = x;
  }
}
