// The chart's script, with the active states' lines and the line that was asked for marked.

import { changeDetector, make, part, setText } from "#page/dom.js";

/** @import { Script } from "#page/chart.js" */
/** @import { Session } from "#page/session.js" */

/** @param {Script} script */
function linesOf({ text }) {
  return text.trimEnd().split(/\r\n|\r|\n/);
}

/**
 * Where the line that was asked for is in this script, which may have been edited since. 0 if it
 * cannot be told.
 * @param {Session["asked"]} asked
 * @param {Script} script
 */
function findLine(asked, script) {
  if (asked?.script.name !== script.name) return 0;
  if (asked.script.text === script.text) return asked.line;
  const wanted = linesOf(asked.script)[asked.line - 1];
  /** @type {(each: Script) => number[]} */
  const placesIn = (each) => linesOf(each).flatMap((text, at) => (text === wanted ? at + 1 : []));
  const [before, now] = [placesIn(asked.script), placesIn(script)];
  return before.length === now.length ? now[before.indexOf(asked.line)] : 0;
}

/** @param {Session} session */
export function addScriptPanel(session) {
  const [scriptChanged, lineChanged] = [changeDetector(), changeDetector()];
  const list = part("script-lines");
  part("script-toggle").onclick = () => {
    session.scriptOpen = !session.scriptOpen;
    session.changed();
  };

  session.addView(() => {
    const { chart, history, frame, asked } = session;
    const script =
      chart?.scripts.find(({ name }) => name === asked?.script.name) ?? chart?.scripts[0];
    const open = Boolean(script?.text) && session.scriptOpen;
    part("script-toggle").hidden = !script?.text;
    part("script-toggle").ariaPressed = String(open);
    part("script").hidden = !open;
    const moved = lineChanged(asked, script, open);
    if (!script || !open) return;
    if (scriptChanged(script)) {
      setText(part("script-name"), script.name || "Script");
      list.replaceChildren();
      for (const text of linesOf(script)) list.append(make("li", "", text));
    }
    for (const marked of list.querySelectorAll(".active")) marked.classList.remove("active");
    for (const { state } of history?.visitsAt(frame) ?? [])
      if (state.place.script === script)
        list.children[state.place.line - 1]?.classList.add("active");
    if (!moved) return;
    const line = list.children[findLine(asked, script) - 1];
    list.querySelector(".asked")?.classList.remove("asked");
    line?.classList.add("asked");
    line?.scrollIntoView({ block: "center" });
  });
}
