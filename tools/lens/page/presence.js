// What the map shows of one target: its place, its figures, and whom it touches. This is kept for
// every target, as places in the trace's bytes that are read when they are drawn.

import { Reader } from "#page/bytes.js";
import { Form, Kind, Touch } from "#page/format.js";
import { Points, Spans, obtain } from "#page/tracks.js";

/** @import { Trace } from "#page/trace.js" */
/** @import { Span } from "#page/tracks.js" */

/**
 * @typedef {[number, number, number]} Point
 * @typedef {{ form: number, name: string, bodies: Points<number> }} Track 0 where there is none
 */

/**
 * @param {Reader} body
 * @returns {Point}
 */
export function readPoint(body) {
  return [body.float(), body.float(), body.float()];
}

export class Presence {
  /** By form, slot and name. @type {Map<string, Track>} */
  #tracks = new Map();
  /** @type {Map<number, Track>} */
  #bySlot = new Map();
  /** By the other's handle. @type {Map<number, Spans<Span>>} */
  touching = new Map();

  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
  }

  /**
   * @param {number} kind
   * @param {Float64Array} fields
   * @param {Reader} reader
   */
  take(kind, fields, reader) {
    const frame = this.trace.ticks.length;
    const [slot, form] = fields;
    if (kind === Kind.CONTACT) {
      const spans = obtain(this.touching, fields[2], () => new Spans());
      if (fields[0] === Touch.SEPARATES) spans.end(frame);
      else if (spans.last?.to === frame && fields[0] === Touch.FOUND) spans.last.to = Infinity;
      else if (!spans.open) spans.begin({ from: frame, to: Infinity, label: "" });
    } else if (kind === Kind.FACT && form >= Form.PLACE) {
      const name = reader.textAt(fields[3]);
      const make = () => ({ form, name, bodies: new Points() });
      this.#bySlot.set(slot, obtain(this.#tracks, `${form} ${slot} ${name}`, make));
      this.trace.hasPlaces = true;
    } else if (kind !== Kind.FACT) {
      this.#bySlot.get(slot)?.bodies.add(frame, kind === Kind.FACT_IS ? fields[1] : 0);
      if (kind === Kind.FACT_ENDS) this.#bySlot.delete(slot);
    }
  }

  /** The target has gone, or is about to be introduced again. */
  clear() {
    const frame = this.trace.ticks.length;
    for (const { bodies } of this.#bySlot.values()) bodies.add(frame, 0);
    for (const spans of this.touching.values()) spans.end(frame);
    this.#bySlot.clear();
  }

  /** @param {number} frame */
  factsAt(frame) {
    const whole = new Reader(this.trace.bytes, 0, this.trace.parsed);
    return [...this.#tracks.values()].flatMap(({ form, name, bodies }) => {
      const place = bodies.at(frame);
      return place ? { form, name, body: whole.blockAt(place) } : [];
    });
  }
}
