// Moves the cursor at the game's own pace.

/** @import { Session } from "#page/session.js" */

/** How long a frame between ticks is shown. */
const CALLS_SECONDS = 1 / 60;
const LONGEST_WAIT_SECONDS = 0.25;

export class Player {
  playing = false;
  speed = 1;
  #request = 0;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  toggle() {
    const { session } = this;
    cancelAnimationFrame(this.#request);
    this.playing = !this.playing;
    if (this.playing) {
      session.goTo(session.frame === session.lastFrame ? 0 : session.frame);
      this.#request = requestAnimationFrame((now) => this.#advance(now, now, 0));
    }
    session.changed();
  }

  stop() {
    if (this.playing) this.toggle();
  }

  /**
   * @param {number} before
   * @param {number} now
   * @param {number} owed seconds of the game not yet shown
   */
  #advance(before, now, owed) {
    const { session } = this;
    const { secondsBefore } = session.trace;
    /** @type {(frame: number) => number} */
    const length = (frame) => secondsBefore[frame + 1] - secondsBefore[frame] || CALLS_SECONDS;
    let { frame } = session;
    owed += Math.min(LONGEST_WAIT_SECONDS, (now - before) / 1000) * this.speed;
    while (frame < session.lastFrame && owed >= length(frame)) owed -= length(frame++);
    if (session.following) return this.stop();
    session.goTo(frame);
    if (frame === session.lastFrame) this.stop();
    else this.#request = requestAnimationFrame((next) => this.#advance(now, next, owed));
  }
}
