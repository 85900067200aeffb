// The bar that holds the game's own clock: pause, step, speed and rewind.

import { byId, changeDetector, make, part, setText } from "#page/dom.js";

/** @import { Game } from "#page/game.js" */
/** @import { Session } from "#page/session.js" */

/** @param {Game} game */
async function saveScenario(game) {
  const text = await game.send("scenario");
  if (text === null) return;
  const file = game.session.chart?.file.split(/[\\/]/).pop() || "game";
  const link = make("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = `${file.replace(/\.\w+$/, "")}.scenario`;
  link.click();
}

/**
 * @param {Session} session
 * @param {Game} game
 */
export function addGameBar(session, game) {
  const speed = byId("game-speed", HTMLSelectElement);
  const rewinds = ["game-rewind", "game-replay"].map((id) => byId(id, HTMLButtonElement));
  const [chosenChanged, speedChanged] = [changeDetector(), changeDetector()];
  part("game-bar").hidden = false;
  part("game-pause").onclick = () => game.drive(game.status.paused ? "resume" : "pause");
  part("game-step").onclick = () => game.drive("step");
  speed.onchange = () => game.send("speed", speed.value);
  rewinds.forEach((button, index) => (button.onclick = () => game.rewind(index === 1)));
  part("game-follow").onclick = () => session.follow(true);
  part("game-save").onclick = () => saveScenario(game);

  session.addView(() => {
    const { status } = game;
    const obstacle = game.whyNoRewind();
    setText(part("game-pause"), status.paused ? "Resume" : "Pause");
    part("game-pause").ariaPressed = String(status.paused);
    part("game-follow").ariaPressed = String(session.following);
    if (status.speed && speedChanged(status.speed)) speed.value = String(status.speed);
    for (const button of rewinds) button.disabled = Boolean(obstacle);
    setText(part("game-hint"), obstacle || `The game can go back to tick ${game.cursorTick}`);
    const target = session.history?.target;
    if (target && status.isStage && chosenChanged(target)) void game.send("pose", target.handle);
  });
}
