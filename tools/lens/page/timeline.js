// The lanes along the bottom, which scrub, zoom and pan.

import {
  byId,
  changeDetector,
  drag,
  freshContext,
  make,
  part,
  setText,
  watchBox,
} from "#page/dom.js";
import { lanesOf } from "#page/lanes.js";
import { Brush, LANE_HEIGHT, RULER_HEIGHT, paintRuler } from "#page/paint.js";

/** @import { Lane } from "#page/lanes.js" */
/** @import { Session } from "#page/session.js" */

const FEWEST_FRAMES = 12;
/** A live trace shows this many of its latest frames until the user zooms. */
const LIVE_FRAMES = 600;

export class Timeline {
  #from = 0;
  /** How many frames are in view; 0 until the user zooms. */
  #span = 0;
  /** @type {{ lane: Lane, value: HTMLElement }[]} */
  #rows = [];
  #canvas = byId("lanes", HTMLCanvasElement);
  #labels = part("lane-labels");
  #lanesChanged = changeDetector();
  #cursorMoved = changeDetector();
  #pictureChanged = changeDetector();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const plot = part("plot");
    plot.onpointerdown = (event) => this.#press(event);
    plot.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.plotBox = watchBox(plot, () => session.changed());
    this.labelBox = watchBox(this.#labels, () => session.changed());
    part("zoom-in").onclick = () => this.zoom(0.5);
    part("zoom-out").onclick = () => this.zoom(2);
    part("zoom-all").onclick = () => this.zoom(Infinity);
    session.addView(() => this.#draw());
  }

  get #end() {
    return Math.max(FEWEST_FRAMES, this.session.trace.frameCount);
  }

  get #shown() {
    return Math.min(this.#end, this.#span || Infinity);
  }

  /**
   * @param {number} factor below 1 to look closer
   * @param {number} [around] the frame that stays where it is
   */
  zoom(factor, around = this.session.frame + 0.5) {
    const before = this.#shown;
    this.#span = before * factor >= this.#end ? Infinity : Math.max(FEWEST_FRAMES, before * factor);
    this.#panTo(around - ((around - this.#from) * this.#shown) / before);
    this.session.changed();
  }

  /** @param {number} from */
  #panTo(from) {
    this.#from = Math.max(0, Math.min(this.#end - this.#shown, from));
  }

  /** @param {MouseEvent} event */
  #frameAt({ clientX }) {
    const { left, width } = this.#canvas.getBoundingClientRect();
    return this.#from + ((clientX - left) / width) * this.#shown;
  }

  /** @param {PointerEvent} pressed */
  #press(pressed) {
    const grabbed = this.#frameAt(pressed);
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (pressed.button === 0 && !pressed.shiftKey) return this.session.goTo(this.#frameAt(event));
      this.#panTo(this.#from + grabbed - this.#frameAt(event));
      this.session.changed();
    };
    move(pressed);
    drag(pressed, move);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!sideways) return this.zoom(2 ** (event.deltaY / 300), this.#frameAt(event));
    const pixels = event.deltaX || event.deltaY;
    this.#panTo(this.#from + (pixels * this.#shown) / this.#canvas.clientWidth);
    this.session.changed();
  }

  #draw() {
    const { history, frame, trace, following } = this.session;
    if (this.#lanesChanged(history, history?.revision)) this.#listLanes();
    if (following && !this.#span) this.#span = LIVE_FRAMES;
    if (this.#cursorMoved(frame))
      this.#panTo(Math.min(frame, Math.max(this.#from, frame + 1 - this.#shown)));
    this.#panTo(this.#from);
    for (const { lane, value } of this.#rows) setText(value, lane.valueAt(frame));

    const { width, height } = this.plotBox;
    const scale = width / this.#shown;
    part("cursor").style.translate = `${(frame - this.#from) * scale}px`;
    part("cursor").style.width = `${scale}px`;
    const look = [width, height, devicePixelRatio, document.documentElement.dataset.theme];
    const view = [this.#from, this.#shown, this.labelBox.scroll];
    if (this.#pictureChanged(this.#rows, trace.frameCount, ...view, ...look))
      this.#paint(width, height);
  }

  #listLanes() {
    const lanes = this.session.history ? lanesOf(this.session.history) : [];
    this.#rows = lanes.map((lane) => ({ lane, value: make("span", "value") }));
    const labels = this.#rows.map(({ lane, value }, index) => {
      const first = lane.group !== lanes[index - 1]?.group;
      const group = make("span", "group", first && lane.group);
      const label = make(
        "div",
        first ? "lane first" : "lane",
        group,
        make("span", "name", lane.name),
        value,
      );
      label.dataset.group = lane.group;
      return label;
    });
    this.#labels.replaceChildren(...labels);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #paint(width, height) {
    const { trace } = this.session;
    if (!width) return;
    const context = freshContext(this.#canvas, width, height);
    const view = { from: this.#from, to: this.#from + this.#shown, end: trace.frameCount, width };
    const brush = new Brush(context, view);
    this.#rows.forEach(({ lane }, index) => {
      const top = RULER_HEIGHT + index * LANE_HEIGHT - this.labelBox.scroll;
      if (top < 0 || top > height) return;
      context.save();
      context.translate(0, top);
      context.fillStyle = brush.colors.line;
      if (index && lane.group !== this.#rows[index - 1].lane.group)
        context.fillRect(0, 0, width, 1);
      lane.paint(brush);
      context.restore();
    });
    paintRuler(brush, trace, height);
  }
}
