// The running game, as its debugger tells of it, and the commands that go to it.

import { causeOf } from "#page/words.js";

/** @import { Session } from "#page/session.js" */
/** @import { GameLink } from "#page/transports.js" */

/** @typedef {{ number: number, kind: string, scope: string, what: string }} Breakpoint */

/** @param {string | number} word */
function quote(word) {
  return /^[^\s"]+$/.test(String(word)) ? word : `"${String(word).replaceAll('"', '""')}"`;
}

/** @param {string} line */
export function splitWords(line) {
  return [...line.matchAll(/"((?:[^"]|"")*)"|[^ ]+/g)].map(
    ([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain,
  );
}

/** @param {string} text */
function readStatus(text) {
  const lines = text.split("\n").map(splitWords);
  /** @param {string} name */
  const wordsOf = (name) => lines.find(([first]) => first === name)?.slice(1) ?? [];
  /** @param {string} name */
  const number = (name) => Number(wordsOf(name)[0] ?? NaN);
  const [serial, stoppedAt, handle] = wordsOf("stop").map(Number);
  return {
    tick: number("tick"),
    isStage: number("stage") === 1,
    paused: number("paused") === 1,
    speed: number("speed"),
    earliest: number("earliest"),
    full: number("full"),
    failure: wordsOf("failure")[0],
    stop: serial ? { serial, number: stoppedAt, handle } : null,
    /** @type {Breakpoint[]} */
    breakpoints: lines
      .filter(([first]) => first === "break")
      .map(([, slot, kind, scope, what]) => ({ number: Number(slot), kind, scope, what })),
  };
}

export class Game {
  status = readStatus("");
  #lastStop = 0;
  /** Commands go one at a time, so that they arrive in order. @type {Promise<unknown>} */
  #sent = Promise.resolve();

  /**
   * @param {Session} session
   * @param {GameLink} link
   */
  constructor(session, link) {
    this.session = session;
    this.link = link;
  }

  /** Takes in the status, and shows the target that has met a breakpoint. */
  catchUp() {
    const { session } = this;
    this.status = readStatus(this.link.status());
    const { stop, breakpoints } = this.status;
    if (!stop || stop.serial === this.#lastStop) return;
    const target = session.trace.targetWith(stop.handle, session.lastFrame);
    const point = breakpoints.find(({ number }) => number === stop.number);
    if (!target) return;
    this.#lastStop = stop.serial;
    session.choose(target);
    session.follow(true);
    if (point) session.notice = `Paused: ${this.describe(point)}`;
  }

  /**
   * Gives the answer, or null after showing why there is none.
   * @param {(string | number)[]} words
   * @returns {Promise<string | null>}
   */
  send(...words) {
    const answer = this.#sent
      .then(() => this.link.command(words.map(quote).join(" ")))
      .catch((error) => {
        this.session.notice = causeOf(error);
        this.session.changed();
        return null;
      });
    this.#sent = answer;
    return answer;
  }

  /**
   * A command that moves the game on, which the cursor then follows.
   * @param {(string | number)[]} words
   */
  drive(...words) {
    this.session.follow(true);
    return this.send(...words);
  }

  /**
   * A command for the chosen target, as it is now.
   * @param {string} verb
   * @param {(string | number)[]} words
   */
  steer(verb, ...words) {
    return this.drive(verb, this.session.history?.target.handle ?? 0, ...words);
  }

  /** The tick that follows the cursor's frame. */
  get cursorTick() {
    const { trace, frame } = this.session;
    return trace.tickOf(frame) + Number(trace.ran(frame));
  }

  /** Why the game cannot go back to the cursor, or "". */
  whyNoRewind() {
    const { trace, frame, following } = this.session;
    if (following || this.cursorTick >= this.status.tick) return "Scrub back to a moment first";
    if (trace.isUndone(frame)) return "This moment has been undone";
    return this.cursorTick >= this.status.earliest ? "" : "This moment is too long ago";
  }

  /** @param {boolean} resumes */
  async rewind(resumes) {
    const wanted = this.cursorTick;
    const reached = await this.drive("rewind", wanted);
    if (reached === null) return;
    if (resumes) await this.send("resume");
    if (Number(reached) !== wanted)
      this.session.notice = `The nearest snapshot was tick ${reached}`;
  }

  /**
   * The chosen target's own breakpoint of this kind, or one for its whole chart.
   * @param {string} kind
   * @param {string} what
   */
  findBreakpoint(kind, what) {
    const { history, chart } = this.session;
    const scopes = [`@${history?.target.handle}`, chart?.name];
    return this.status.breakpoints.find(
      (point) => point.kind === kind && point.what === what && scopes.includes(point.scope),
    );
  }

  /**
   * @param {string} kind
   * @param {string} what
   */
  toggleBreakpoint(kind, what) {
    const point = this.findBreakpoint(kind, what);
    if (point) return this.send("unbreak", point.number);
    return this.send("break", kind, `@${this.session.history?.target.handle}`, what);
  }

  /** @param {Breakpoint} point */
  describe({ kind, scope, what }) {
    const { trace, lastFrame } = this.session;
    const target = scope[0] === "@" ? trace.targetWith(Number(scope.slice(1)), lastFrame) : null;
    const who = target?.name ?? (scope === "*" ? "anyone" : `any ${scope}`);
    const rule = kind === "rule" && target?.chart.rules[Number(what) - 1];
    /** @type {Record<string, string>} */
    const phrases = {
      enter: `enters ${what || "a state"}`,
      exit: `leaves ${what || "a state"}`,
      rule: `fires ${rule ? rule.label : `rule ${what}`}`,
      refusal: `is refused ${what}`,
      fault: "has a fault",
      when: `has ${what}`,
    };
    return `${who} ${phrases[kind] ?? kind}`.trim();
  }
}
