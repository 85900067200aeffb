// Puts the page together, and keeps it fed.

import { keepAddress } from "#page/address.js";
import { ChartPanel } from "#page/chart-panel.js";
import { part, setText } from "#page/dom.js";
import { MOST_BYTES } from "#page/format.js";
import { addGameBar } from "#page/game-bar.js";
import { Game } from "#page/game.js";
import { addKeys } from "#page/keys.js";
import { addLayout } from "#page/layout.js";
import { MapPanel } from "#page/map-panel.js";
import { Player } from "#page/player.js";
import { addScriptPanel } from "#page/script-panel.js";
import { Session } from "#page/session.js";
import { addSteerPanel } from "#page/steer-panel.js";
import { TargetList } from "#page/target-list.js";
import { Timeline } from "#page/timeline.js";
import { addSearch, addTransport } from "#page/toolbar.js";
import { addWhyPanel } from "#page/why-panel.js";
import { causeOf, counted } from "#page/words.js";

/** @import { Transport } from "#page/transports.js" */

const POLL_MILLISECONDS = 100;
const QUIET_POLL_MILLISECONDS = 500;
const LIVE_FOR_MILLISECONDS = 1500;

class Feed {
  #grewAt = -Infinity;
  #failure = "";

  /**
   * @param {Session} session
   * @param {Transport} transport
   */
  constructor(session, transport) {
    this.session = session;
    this.transport = transport;
  }

  async read() {
    const { session, transport } = this;
    const before = session.trace;
    const { size } = before;
    try {
      const trace = await transport.read(before);
      this.#failure = "";
      const tick = before.tickOf(session.frame);
      if (trace !== before) session.following = !trace.ended;
      session.receive(trace);
      if (trace !== before && trace.ended) session.goTo(trace.frameOf(tick));
      if (size > 0 && (trace !== before || trace.size > size)) this.#grewAt = performance.now();
      session.game?.catchUp();
    } catch (error) {
      this.#failure = transport.game
        ? "The game does not answer. If it has been run again, open the new address that it printed."
        : `The trace cannot be read: ${causeOf(error)}`;
      session.receive(before);
    }
  }

  async keepReading() {
    for (;;) {
      const wait = this.#condition() === "live" ? POLL_MILLISECONDS : QUIET_POLL_MILLISECONDS;
      if (!this.transport.game || this.#failure)
        await new Promise((resolve) => setTimeout(resolve, wait));
      await this.read();
    }
  }

  #condition() {
    const { trace, game } = this.session;
    if (this.#failure) return "disconnected";
    if (trace.problem) return "damaged";
    if (trace.ended) return "";
    if (game?.status.paused) return "paused";
    if (performance.now() - this.#grewAt < LIVE_FOR_MILLISECONDS) return "live";
    if (game) return "not ticking";
    return this.transport.live ? "not closed" : "cut short";
  }

  #problem() {
    const { trace, game } = this.session;
    if (this.#failure || trace.problem) return this.#failure || trace.problem;
    if (game?.status.failure) return `The trace has stopped: ${game.status.failure}.`;
    if (game?.status.full)
      return `Only the first ${counted(game.status.full, "target")} are shown.`;
    if (trace.size >= MOST_BYTES) return "Only the first 1 GiB of the trace is shown.";
    if (game && !trace.size) return "Waiting for the game's next tick…";
    return trace.targets.length ? "" : "The trace has no targets yet.";
  }

  show() {
    setText(part("condition"), this.#condition());
    part("condition").dataset.condition = this.#condition();
    setText(part("problem"), this.#problem());
  }
}

/**
 * Runs the Lens in a document that has body.html and the style sheets.
 * @param {Transport} transport
 */
export async function start(transport) {
  const session = new Session();
  const player = new Player(session);
  const feed = new Feed(session, transport);
  if (transport.game) session.game = new Game(session, transport.game);
  addLayout(session);
  await feed.read();
  const timeline = new Timeline(session);
  const targets = new TargetList(session);
  new ChartPanel(session, transport);
  new MapPanel(session);
  addTransport(session, player);
  addSearch(session);
  addWhyPanel(session);
  addScriptPanel(session);
  if (session.game) {
    addGameBar(session, session.game);
    addSteerPanel(session, session.game);
  }
  addKeys({ session, player, timeline, targets });
  part("live").hidden = !transport.live || Boolean(transport.game);
  session.addView(() => feed.show());
  keepAddress(session, transport.live);
  session.changed();
  if (transport.live) void feed.keepReading();
}
