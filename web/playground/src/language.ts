// AntBASIC for CodeMirror. Stance's own loader gives the errors, the completions and the hovers.
import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { linter, lintGutter, type Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type * as stance from "stance";
import { make } from "./page.js";

type Place = stance.Diagnostic["place"];

/** Each is about the file that is being edited. */
export type Service = {
  diagnose(): stance.Diagnostic[];
  complete(text: string, cursor: Place): stance.ScriptName[];
  lookUp(text: string, cursor: Place): stance.ScriptName | undefined;
};

/** No word is reserved, so it goes by the custom of writing them in capitals. */
const tokens = StreamLanguage.define({
  languageData: { commentTokens: { line: "'" } },
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^('|REM\b).*/i)) return "comment";
    if (stream.match(/^"[^"]*"?/)) return "string";
    if (stream.match(/^\d[\d.]*/)) return "number";
    if (stream.column() === stream.indentation() && stream.match(/^\w+(?=(\([^)]*\))?:)/))
      return "labelName";
    if (stream.match(/^[A-Z][A-Z0-9]*\b/)) return "keyword";
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
});

const colors = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.labelName, fontWeight: "bold" },
]);

/** Stance counts characters, and CodeMirror the halves of some. */
function placeOf(doc: Text, offset: number): Place {
  const { number, text, from } = doc.lineAt(offset);
  return { line: number, column: [...text.slice(0, offset - from)].length + 1 };
}

function rangeOf(doc: Text, { line, column }: Place): { from: number; to: number } {
  const { text, from } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const start = [...text].slice(0, Math.max(column - 1, 0)).join("").length;
  const word = /^("[^"]*"?|\w+|.?)/u.exec(text.slice(start))![0];
  return { from: from + start, to: from + start + word.length };
}

function complete(service: Service, context: CompletionContext) {
  const { state, pos } = context;
  const before = state.sliceDoc(state.doc.lineAt(pos).from, pos);
  const rest = before.replace(/"[^"]*"/g, (text) => " ".repeat(text.length));
  const [, sign, inside = ""] = /(["'])(.*)/.exec(rest) ?? [];
  const typed = sign ? inside : /\w*$/.exec(rest)![0];
  if (sign === "'" || (!sign && !typed && !context.explicit)) return null;
  const closing = state.sliceDoc(pos, pos + 1) === '"' ? "" : '"';
  const options = service.complete(state.doc.toString(), placeOf(state.doc, pos)).map((item) => {
    const { name, kind, needsQuotes } = item;
    const apply = sign ? name + closing : (needsQuotes && `"${name}"`) || name;
    return { label: name, apply, detail: kind, info: item.detail || undefined };
  });
  return { from: pos - typed.length, options, validFor: sign ? /^[^"]*$/ : /^\w*$/ };
}

export function antBasic(service: Service): Extension {
  const lint = ({ state: { doc } }: { state: { doc: Text } }) =>
    service.diagnose().map(({ severity, place, message, advice }): Diagnostic => ({
      ...rangeOf(doc, place),
      severity: severity === "error" ? "error" : "warning",
      message: `${message}\n${advice}`.trim(),
    }));
  const hover = hoverTooltip(({ state }, pos) => {
    const found = service.lookUp(state.doc.toString(), placeOf(state.doc, pos));
    if (!found?.detail) return null;
    return {
      pos,
      create: () => ({ dom: make("div", `${found.kind} ${found.name}: ${found.detail}`) }),
    };
  });
  return [
    tokens,
    syntaxHighlighting(colors),
    linter(lint, { delay: 400 }),
    lintGutter(),
    autocompletion({ icons: false, override: [(context) => complete(service, context)] }),
    hover,
  ];
}
