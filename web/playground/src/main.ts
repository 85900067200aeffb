// Starts the playground, and wires up its toolbar.
import { createStance } from "stance";
import { Assets, type Asset } from "./assets.js";
import { acceptFiles } from "./dropping.js";
import { causeOf, log, part, showStatus } from "./page.js";
import { Playground } from "./playground.js";
import * as projects from "./projects.js";

addEventListener("error", ({ message }) => showStatus(message, true));
addEventListener("unhandledrejection", ({ reason }) => showStatus(causeOf(reason), true));

const stance = await createStance({ onFault: ({ message }) => log(message, true) });
const assets = new Assets(stance);
await assets.restore();
const playground = new Playground(stance, assets);

/** The script then leaves the address, so that a reload keeps the edits made to it. */
function openAddress(): void {
  const { hash } = location;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const shared = projects.fromAddress(hash);
    playground.open(shared ? projects.add("Shared script", shared) : projects.lastTitle());
  } catch {
    playground.open(projects.lastTitle());
    showStatus("That address is damaged, or was cut short. Ask for it again.", true);
  }
}

function withAssets(use: (added: Asset[]) => void) {
  return async (files: File[]) => {
    try {
      showStatus("Reading…");
      const added = [];
      for (const file of files) added.push(await assets.add(file));
      use(added);
    } catch (error) {
      showStatus(causeOf(error), true);
    }
  };
}

const chooser = part<HTMLSelectElement>("projects");
chooser.onchange = () => playground.open(chooser.value);
part("restart").onclick = () => playground.restart();
part("discard").onclick = () => {
  if (!confirm(`Throw away your work on "${playground.title}"?`)) return;
  projects.discard(playground.title);
  playground.open(projects.lastTitle());
};
part("share").onclick = () => {
  const address = part<HTMLInputElement>("address");
  address.value = projects.addressOf(playground.project);
  part<HTMLDialogElement>("shared").showModal();
  address.select();
};
acceptFiles(
  withAssets((added) => playground.useModel(added)),
  withAssets((added) => playground.useClips(added)),
);
onhashchange = openAddress;
openAddress();

let last = performance.now();
requestAnimationFrame(function frame(now) {
  playground.advance(Math.max(now - last, 0) / 1000);
  last = now;
  requestAnimationFrame(frame);
});
