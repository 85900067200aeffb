// The chart's script, with the active states' lines and the line that was asked for marked.

import { changeDetector, make, part, setText } from "#page/dom.js";

/** @import { Session } from "#page/session.js" */

/** @param {Session} session */
export function addScriptPanel(session) {
  const [sourceChanged, lineChanged] = [changeDetector(), changeDetector()];
  const list = part("script-lines");
  part("script-toggle").onclick = () => {
    session.scriptOpen = !session.scriptOpen;
    session.changed();
  };

  session.addView(() => {
    const { chart, history, frame, line } = session;
    const open = Boolean(chart?.source) && session.scriptOpen;
    part("script-toggle").hidden = !chart?.source;
    part("script-toggle").ariaPressed = String(open);
    part("script").hidden = !open;
    if (chart && open && sourceChanged(chart)) {
      setText(part("script-name"), chart.file || "Script");
      list.replaceChildren();
      for (const text of chart.source.trimEnd().split(/\r\n|\r|\n/))
        list.append(make("li", "", text));
    }
    for (const marked of list.querySelectorAll("[class]")) marked.removeAttribute("class");
    for (const { state } of history?.visitsAt(frame) ?? [])
      list.children[state.line - 1]?.classList.add("active");
    const asked = list.children[line - 1];
    asked?.classList.add("asked");
    if (lineChanged(line, open)) asked?.scrollIntoView({ block: "center" });
  });
}
