// Usage: generate.js AST.json API.ts EXPORTS.json
// Writes the table of the C API with its TypeScript types, and the names for the linker to export.
import { readFileSync, writeFileSync } from "node:fs";
import { camelCase, readHeaders } from "./headers.js";

/** @import { Type } from "../src/native/table.js" */

const [astPath, apiPath, exportsPath] = process.argv.slice(2);
const api = readHeaders(JSON.parse(readFileSync(astPath, "utf8")));

// WebAssembly has no threads or files here, and the package has its own fault handler.
const leftOut = /thread_pool|_file$|mailbox|fault_abort/;
for (const name of Object.keys(api.functions))
  if (leftOut.test(name) && name !== "stance_rig_set_file") delete api.functions[name];

/** @type {Record<string, string>} */
const wrapped = { stance_machine: "Machine", stance_stage: "Stage" };

/** @param {string} name */
const typeName = (name) => camelCase(name).replace(/^./, (first) => first.toUpperCase());

/** What C gives, as a result or to a callback. @param {Type} type @returns {string} */
function answerType(type, isCounted = false) {
  switch (type.kind) {
    case "struct":
    case "enum":
      return typeName(type.name);
    case "text":
      return "string";
    case "bool":
      return "boolean";
    case "void":
      return "void";
    case "array":
      return type.of.kind === "u8" ? "string" : `${answerType(type.of)}[]`;
    case "pointer":
      if (isCounted) return type.of.kind === "void" ? "Uint8Array" : `${answerType(type.of)}[]`;
      if (type.of.kind !== "struct") return "number";
      if (type.of.name in api.structs) return `(${typeName(type.of.name)} | undefined)`;
      return wrapped[type.of.name] ?? "number";
    default:
      return "number";
  }
}

/** What C takes. @param {Type} type @returns {string} */
function givenType(type) {
  switch (type.kind) {
    case "struct":
      return `Given${typeName(type.name)}`;
    case "text":
      return "(string | null)";
    case "u64":
      return "(number | bigint)";
    case "array":
      return `readonly (${givenType(type.of)})[]`;
    case "callback": {
      const parameters = type.parameters.map((each, at) => `p${at}: ${answerType(each)}`);
      return `(((${parameters.join(", ")}) => unknown) | number)`;
    }
    case "pointer": {
      if (type.of.kind === "struct" && !(type.of.name in api.structs)) return "Handle";
      if (type.of.kind === "void") return "(Handle | ArrayBufferView)";
      const item = givenType(type.of);
      const one = type.of.kind === "struct" ? `${item} | ` : "";
      return `(${one}readonly (${item})[] | ArrayBufferView | Handle)`;
    }
    default:
      return answerType(type);
  }
}

const lines = [
  "// Generated from the public headers.",
  'import type { Machine } from "../machine.js";',
  'import type { Stage } from "../stage.js";',
  'import type { Api, Handle } from "./table.js";',
];
for (const [name, words] of Object.entries(api.enums)) {
  const choices = Object.keys(words).map((word) => `"${word}"`);
  lines.push(`export type ${typeName(name)} = ${choices.join(" | ")};`);
}
for (const [name, { fields }] of Object.entries(api.structs)) {
  const answers = fields.map(({ name, type, count }) => `${name}: ${answerType(type, !!count)}`);
  const givens = fields.map(({ name, type }) => `${name}?: ${givenType(type)}`);
  const asList = fields.every(({ type }) => type.kind === "f32") ? " | readonly number[]" : "";
  lines.push(`export type ${typeName(name)} = { ${answers.join("; ")} };`);
  lines.push(`export type Given${typeName(name)} = { ${givens.join("; ")} }${asList};`);
}
lines.push("/** @internal */", "export interface Functions {");
for (const [name, { result, parameters }] of Object.entries(api.functions)) {
  const list = parameters.map((type, at) => `p${at}: ${givenType(type)} | undefined`);
  const answer = result.kind === "pointer" ? "number" : answerType(result);
  lines.push(`  ${camelCase(name)}(${list.join(", ")}): ${answer};`);
}
lines.push("}", "/** @internal */", `export const api: Api = ${JSON.stringify(api)};`, "");
writeFileSync(apiPath, lines.join("\n"));

const exported = ["malloc", "free", ...Object.keys(api.functions)];
writeFileSync(exportsPath, JSON.stringify(exported.map((name) => `_${name}`)));
