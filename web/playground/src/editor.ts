// A project's files, one to a tab.
import { indentWithTab } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { make, part } from "./page.js";
import type { Project } from "./projects.js";

const shade = (percent: number) => `color-mix(in srgb, var(--accent) ${percent}%, transparent)`;

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontSize: "12.5px" },
  ".cm-gutters": { background: "var(--panel)", color: "var(--quiet)", border: "none" },
  ".cm-foldGutter": { display: "none !important" },
  ".cm-activeLine, .cm-activeLineGutter": { background: shade(7) },
  ".cm-selectionBackground": { background: `${shade(25)} !important` },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-tooltip, .cm-panels": { background: "var(--panel)", color: "var(--text)" },
  ".cm-tooltip-hover": { padding: "2px 6px" },
});

export class Editor {
  readonly #view = new EditorView({ parent: part("editor") });
  /** Each file keeps its own cursor and history. */
  #states: EditorState[] = [];
  #files: Project["files"] = [];
  #shown = 0;

  constructor(
    private readonly language: Extension,
    private readonly onEdit: () => void,
  ) {}

  /** The name of the file that is shown. */
  get file(): string {
    return this.#files[this.#shown][0];
  }

  /** Edits go into `files` as they are made. */
  open(files: Project["files"]): void {
    this.#files = files;
    this.#states = files.map((file) => {
      const follow = EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        file[1] = state.doc.toString();
        this.onEdit();
      });
      const extensions = [
        basicSetup,
        EditorView.lineWrapping,
        keymap.of([indentWithTab]),
        theme,
        this.language,
        follow,
      ];
      return EditorState.create({ doc: file[1], extensions });
    });
    const tabs = files.map(([name], index) =>
      Object.assign(make("button", name), { onclick: () => this.show(index) }),
    );
    part("tabs").replaceChildren(...tabs);
    this.#display(0);
  }

  show(index: number): void {
    this.#states[this.#shown] = this.#view.state;
    this.#display(index);
  }

  /** As an edit, which can be undone. */
  replace(index: number, text: string): void {
    this.show(index);
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  #display(index: number): void {
    this.#shown = index;
    this.#view.setState(this.#states[index]);
    [...part("tabs").children].forEach((tab, at) => (tab.ariaPressed = String(at === index)));
  }
}
