// Reads the public headers, from clang's JSON dump of them, into the table that the package calls
// the library by. So a new field or function of the C API needs no glue.

/** @import { Api, Field, Type } from "../src/native/table.js" */
/**
 * @typedef {object} Declaration
 * @property {string} id
 * @property {string} kind
 * @property {string} [name]
 * @property {{ qualType: string }} [type]
 * @property {string} [value]
 * @property {Declaration} [ownedTagDecl]
 * @property {Declaration[]} [inner]
 */

/** @type {Record<string, "bool" | "u8" | "i16" | "u16" | "i32" | "u32" | "u64" | "f32" | "f64" | "void">} */
const scalars = {
  bool: "bool",
  _Bool: "bool",
  char: "u8",
  uint8_t: "u8",
  int16_t: "i16",
  uint16_t: "u16",
  int: "i32",
  int32_t: "i32",
  "unsigned int": "u32",
  uint32_t: "u32",
  size_t: "u32",
  uint64_t: "u64",
  float: "f32",
  double: "f64",
  void: "void",
};

/** @param {string} name */
export function camelCase(name) {
  return name.replace(/^stance_/, "").replace(/_(.)/g, (_, letter) => letter.toUpperCase());
}

/** Splits at the commas that are outside brackets. @param {string} list */
function splitParameters(list) {
  return list === "void" ? [] : (list.match(/(\([^()]*\)|[^,])+/g) ?? []);
}

/** Each constant without the words that they all start with. @param {Declaration} declaration */
function enumWords(declaration) {
  const constants = (declaration.inner ?? []).filter(({ kind }) => kind === "EnumConstantDecl");
  const words = constants.map(({ name = "" }) => name.toLowerCase().split("_"));
  const shared = words[0].findIndex((word, at) =>
    words.some((other) => other[at] !== word || other.length === at + 1),
  );
  let value = -1;
  return Object.fromEntries(
    constants.map(({ inner }, index) => {
      const given = inner?.find(({ kind }) => kind === "ConstantExpr")?.value;
      value = given === undefined ? value + 1 : Number(given);
      return [words[index].slice(shared).join("_"), value];
    }),
  );
}

class Reader {
  /** @type {Api} */
  api = { structs: {}, enums: {}, functions: {} };
  /** @type {Map<string, string>} */
  aliases = new Map();

  /** @param {string} spelling @returns {Type} */
  type(spelling) {
    const text = spelling.replace(/\b(const|struct|enum)\b/g, "").trim();
    const callback = /^([^(]*)(?:\(\*\))?\((.*)\)$/.exec(text);
    const array = /^([^[]*)\[(\d+)\](.*)$/.exec(text);
    if (callback) {
      const parameters = splitParameters(callback[2]).map((each) => this.type(each));
      return { kind: "callback", result: this.type(callback[1]), parameters };
    }
    if (array) return { kind: "array", length: +array[2], of: this.type(array[1] + array[3]) };
    if (/^char *\*$/.test(text)) return { kind: "text" };
    if (text.endsWith("*")) {
      const of = this.type(text.slice(0, -1));
      return of.kind === "callback" ? of : { kind: "pointer", of };
    }
    if (text in scalars) return { kind: scalars[text] };
    if (text in this.api.enums) return { kind: "enum", name: text };
    const alias = this.aliases.get(text);
    return alias ? this.type(alias) : { kind: "struct", name: text };
  }

  /** @param {Type} type @returns {{ size: number, alignment: number }} */
  measure(type) {
    if (type.kind === "struct") return this.api.structs[type.name];
    if (type.kind === "array") {
      const item = this.measure(type.of);
      return { size: item.size * type.length, alignment: item.alignment };
    }
    const size = type.kind === "bool" ? 1 : Number(/\d+/.exec(type.kind) ?? 32) / 8;
    return { size, alignment: size };
  }

  /** @param {string} name @param {Declaration} record */
  addStruct(name, record) {
    let [size, alignment] = [0, 1];
    /** @param {number} step */
    const alignTo = (step) => (size = Math.ceil(size / step) * step);
    /** @type {Field[]} */
    const fields = [];
    for (const [index, field] of (record.inner ?? []).entries()) {
      if (field.kind !== "FieldDecl") continue;
      let spelling = field.type?.qualType ?? "";
      if (spelling.includes("(unnamed") && record.inner) {
        spelling = spelling.replace(/\(unnamed[^)]*\)/, `${name}_${field.name}`);
        this.addStruct(`${name}_${field.name}`, record.inner[index - 1]);
      }
      const type = this.type(spelling);
      const room = this.measure(type);
      fields.push({ name: camelCase(field.name ?? ""), type, offset: alignTo(room.alignment) });
      size += room.size;
      alignment = Math.max(alignment, room.alignment);
    }
    for (const field of fields.filter(({ type }) => "of" in type)) {
      const counts = [field.name, field.name.replace(/s$/, "")].map((stem) => `${stem}Count`);
      counts.push(`${field.name}Size`, ...(fields.length === 2 ? ["count", "size"] : []));
      field.count = counts.find((count) => fields.some((other) => other.name === count));
    }
    if (fields.length > 0) this.api.structs[name] = { size: alignTo(alignment), alignment, fields };
  }
}

/** @param {Declaration} unit @returns {Api} */
export function readHeaders(unit) {
  const reader = new Reader();
  const declarations = unit.inner ?? [];
  const byId = new Map(declarations.map((declaration) => [declaration.id, declaration]));
  for (const declaration of declarations.filter(({ name }) => name?.startsWith("stance_"))) {
    const { kind, name = "", inner = [] } = declaration;
    const spelling = declaration.type?.qualType ?? "";
    const body = byId.get(inner[0]?.ownedTagDecl?.id ?? "");
    if (kind === "RecordDecl") reader.addStruct(name, declaration);
    else if (body?.kind === "RecordDecl") reader.addStruct(name, body);
    else if (body) reader.api.enums[name] = enumWords(body);
    else if (kind === "TypedefDecl" && !spelling.startsWith("struct "))
      reader.aliases.set(name, spelling);
    else if (kind === "FunctionDecl") {
      const parameters = inner.filter((each) => each.kind === "ParmVarDecl");
      reader.api.functions[name] = {
        result: reader.type(spelling.slice(0, spelling.indexOf("("))),
        parameters: parameters.map((each) => reader.type(each.type?.qualType ?? "")),
      };
    }
  }
  return reader.api;
}
