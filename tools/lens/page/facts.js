// What held for one target, and when: open windows, live hitboxes, cooldowns and the like. The
// trace names the lanes, so a new kind of fact needs nothing here.

import { Form, Kind } from "#page/format.js";
import { Readings, Spans, obtain } from "#page/tracks.js";

/** @import { Reader } from "#page/bytes.js" */
/** @import { Span } from "#page/tracks.js" */

/** @typedef {{ form: number, lane: string, name: string, spans: Spans<Span>, readings: Readings }} Track */

/** The figures of the map that have lanes too. @type {Record<number, string>} */
const FIGURE_LANES = { [Form.HITBOX]: "Hitboxes", [Form.HURTBOX]: "Hurtboxes" };

export class Facts {
  /** By lane and name. @type {Map<string, Track>} */
  tracks = new Map();
  /** @type {Map<number, Track>} */
  #bySlot = new Map();

  /**
   * @param {number} kind
   * @param {Float64Array} fields
   * @param {Reader} reader
   * @param {number} frame
   */
  take(kind, fields, reader, frame) {
    const [slot, form] = fields;
    if (kind === Kind.FACT) {
      const [lane, name] = [
        FIGURE_LANES[form] ?? reader.textAt(fields[2]),
        reader.textAt(fields[3]),
      ];
      const make = () => ({ form, lane, name, spans: new Spans(), readings: new Readings() });
      if (lane) this.#bySlot.set(slot, obtain(this.tracks, `${lane} ${name}`, make));
      return;
    }
    const track = this.#bySlot.get(slot);
    if (!track) return;
    if (kind === Kind.FACT_ENDS) return this.#end(slot, frame);
    const body = reader.blockAt(fields[1]);
    if (track.form === Form.NUMBER)
      return track.readings.read(frame, 0, Math.fround(body.double()));
    const label = track.form === Form.SPAN ? body.text() : "";
    const { last } = track.spans;
    if (last?.label === label && last.to >= frame) last.to = Infinity;
    else track.spans.begin({ from: frame, to: Infinity, label });
  }

  /**
   * @param {number} slot
   * @param {number} frame
   */
  #end(slot, frame) {
    const track = this.#bySlot.get(slot);
    this.#bySlot.delete(slot);
    track?.spans.end(frame);
    if (track?.form === Form.NUMBER) track.readings.read(frame, 0, NaN);
  }

  /** @param {number} frame */
  clear(frame) {
    for (const slot of this.#bySlot.keys()) this.#end(slot, frame);
  }

  /**
   * @param {string} lane one whose fact has no name
   * @param {number} frame
   */
  spanAt(lane, frame) {
    return this.tracks.get(`${lane} `)?.spans.at(frame);
  }

  /**
   * The spans that last past a frame, in words.
   * @param {number} frame
   */
  describeAt(frame) {
    return [...this.tracks.values()].flatMap(({ form, lane, name, spans }) => {
      const span = form === Form.SPAN && spans.at(frame);
      return span ? `${name} ${span.label || lane.toLowerCase()}`.trim() : [];
    });
  }
}
