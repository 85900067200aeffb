// Runs the grammar in the tokenizer that VS Code itself uses.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { before, test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const source = path.join(__dirname, "../../../src");
let grammar;

before(async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require("../syntaxes/antbasic.tmLanguage.json"),
  });
  grammar = await registry.loadGrammar("source.antbasic");
});

function scopeOf(line, part) {
  const start = line.indexOf(part);
  const token = grammar
    .tokenizeLine(line, textmate.INITIAL)
    .tokens.find(
      ({ startIndex, endIndex }) => startIndex <= start && start + part.length <= endIndex,
    );
  return token?.scopes[1]?.replace(".antbasic", "");
}

function quotedIn(file, pattern) {
  return [...fs.readFileSync(path.join(source, file), "utf8").matchAll(pattern)].map(([, word]) =>
    word.toUpperCase(),
  );
}

test("every word of the loader and of expressions has a colour", () => {
  const ofOtherBasics = ["NEXT", "SLEEP", "WAIT", "WEND"];
  const keywords = fs
    .readdirSync(path.join(source, "lang/basic"), { recursive: true })
    .filter((file) => /\.[ch]$/.test(file))
    .flatMap((file) => quotedIn(`lang/basic/${file}`, /"([A-Z]+)"/g));
  const values = quotedIn("chart/expression/words.c", /"([a-z][a-z0-9]*)"/g);
  assert.ok(keywords.includes("GOTO") && values.includes("CLAMP"));
  const plain = [...new Set([...keywords, ...values])].filter((word) => !scopeOf(word, word));
  assert.deepEqual(plain.sort(), ofOtherBasics);
});

test("labels, names, numbers, texts and comments are told apart", () => {
  for (const [line, part, scope] of [
    ["  Move: GAIT", "Move", "entity.name.function.label"],
    ["Reel(damage): hp -= damage", "Reel", "entity.name.function.label"],
    ["when done goto Combat/Move", "Combat/Move", "entity.name.function.label"],
    ["when done goto Combat/Move", "when", "keyword.control"],
    ["STATE Jäger EXTENDS Base", "Jäger", "entity.name.type"],
    ["WHEN EVENT hit.fire DO count += 1.5", "hit.fire", "entity.name.tag"],
    ["WHEN EVENT hit.fire DO count += 1.5", "count", "variable.other"],
    ["WHEN EVENT hit.fire DO count += 1.5", "1.5", "constant.numeric"],
    ["WHEN speed > top2", "speed", undefined],
    ["WHEN speed > top2", "2", undefined],
    ['PRINT "it\'s ""GOTO""" \' why', '"it\'s ""GOTO"""', "string.quoted.double"],
    ['PRINT "it\'s ""GOTO""" \' why', "' why", "comment.line.apostrophe"],
    ["Idle: REM GOTO x", "REM GOTO x", "comment.line.rem"],
  ])
    assert.equal(scopeOf(line, part), scope, `${part} in ${line}`);
});
