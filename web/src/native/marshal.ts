// Turns JavaScript values into C's and back, by the table's types.
import { api } from "./api.js";
import type { Memory } from "./memory.js";
import type { Field, Signature, Type } from "./table.js";

type Bag = Record<string, unknown>;
export type Callback = (...values: never[]) => unknown;

/** What marshalling needs from the runtime. */
export interface Host {
  memory: Memory;
  addressOf(callback: Callback, signature: Signature): number;
  /** The object for an opaque pointer of that C type. */
  wrap(name: string, address: number): unknown;
  faultHandler: number;
}

const accessors = {
  bool: "Uint8",
  u8: "Uint8",
  i16: "Int16",
  u16: "Uint16",
  i32: "Int32",
  f32: "Float32",
  f64: "Float64",
} as const;

function accessorOf(type: Type) {
  return accessors[type.kind as keyof typeof accessors] ?? "Uint32";
}

export function sizeOf(type: Type): number {
  if (type.kind === "struct") return api.structs[type.name].size;
  if (type.kind === "array") return type.length * sizeOf(type.of);
  if (type.kind === "void" || type.kind === "bool") return 1;
  return Number(/\d+/.exec(type.kind) ?? 32) / 8;
}

function refuse(what: string, wanted: string, value: unknown): never {
  const got = typeof value === "string" ? JSON.stringify(value) : typeof value;
  throw new TypeError(`${what} must be ${wanted}, not ${got}`);
}

function lowerPointer(host: Host, of: Type, value: unknown, what: string): number {
  if (typeof value === "number") return value;
  if (ArrayBuffer.isView(value)) return host.memory.borrowCopy(value);
  if (typeof value === "object" && "pointer" in value!) return value.pointer as number;
  if (of.kind === "void") refuse(what, "a typed array", value);
  if (of.kind === "struct" && !(of.name in api.structs))
    refuse(what, `a ${of.name.replace("stance_", "")}`, value);
  const items = Array.isArray(value) ? value : [value];
  // One more item, all zero, ends a list of names.
  const address = host.memory.borrow((items.length + 1) * sizeOf(of));
  items.forEach((item, index) => write(host, of, address + index * sizeOf(of), item, what));
  return address;
}

/** The value as a function's argument. What it points to is borrowed. */
export function lower(host: Host, type: Type, value: unknown, what: string): number | bigint {
  if (type.kind === "struct") {
    const address = host.memory.borrow(sizeOf(type));
    write(host, type, address, value, what);
    return address;
  }
  if (type.kind === "u64") return BigInt((value ?? 0) as number);
  if (value === undefined || value === null) return 0;
  switch (type.kind) {
    case "bool":
      return value ? 1 : 0;
    case "text":
      return typeof value === "string"
        ? host.memory.borrowText(value)
        : refuse(what, "a string", value);
    case "enum": {
      const words = api.enums[type.name];
      return Object.hasOwn(words, value as string)
        ? words[value as string]
        : refuse(what, `one of ${Object.keys(words).join(", ")}`, value);
    }
    case "callback":
      return typeof value === "function"
        ? host.addressOf(value as Callback, type)
        : refuse(what, "a function", value);
    case "pointer":
      return lowerPointer(host, type.of, value, what);
    default:
      return typeof value === "number" || typeof value === "boolean"
        ? Number(value)
        : refuse(what, "a number", value);
  }
}

function lengthOf(field: Field, list: unknown): number {
  if (!ArrayBuffer.isView(list)) return Array.isArray(list) ? list.length : 1;
  return "of" in field.type ? list.byteLength / sizeOf(field.type.of) : 0;
}

function writeStruct(host: Host, name: string, address: number, value: unknown, what: string) {
  const { fields } = api.structs[name];
  if (typeof value !== "object") refuse(what, "an object", value);
  const given: Bag = Array.isArray(value)
    ? Object.fromEntries(fields.map((field, index) => [field.name, value[index]]))
    : { ...value };
  for (const key of Object.keys(given))
    if (!fields.some((field) => field.name === key)) {
      const known = fields.map((field) => field.name).join(", ");
      throw new TypeError(`${what} has no field "${key}"; it takes ${known}`);
    }
  for (const field of fields)
    if (field.count && given[field.name]) given[field.count] ??= lengthOf(field, given[field.name]);
  for (const { name, type, offset } of fields)
    if (name === "onFault") host.memory.view.setUint32(address + offset, host.faultHandler, true);
    else write(host, type, address + offset, given[name], `"${name}"`);
}

/** Into zeroed memory. */
export function write(host: Host, type: Type, address: number, value: unknown, what: string): void {
  if (value === undefined || value === null) return;
  if (type.kind === "struct") return writeStruct(host, type.name, address, value, what);
  if (type.kind === "array") {
    if (!Array.isArray(value) || value.length > type.length)
      refuse(what, `a list of at most ${type.length}`, value);
    const size = sizeOf(type.of);
    return value.forEach((item, index) => write(host, type.of, address + index * size, item, what));
  }
  const lowered = lower(host, type, value, what);
  if (typeof lowered === "bigint") host.memory.view.setBigUint64(address, lowered, true);
  else host.memory.view[`set${accessorOf(type)}`](address, lowered, true);
}

/** The value for a function's result, or a callback's argument. */
export function raise(host: Host, type: Type, value: number | bigint): unknown {
  if (typeof value === "bigint") {
    const unsigned = BigInt.asUintN(64, value);
    return unsigned > Number.MAX_SAFE_INTEGER ? unsigned : Number(unsigned);
  }
  switch (type.kind) {
    case "bool":
      return value !== 0;
    case "u32":
      return value >>> 0;
    case "text":
      return host.memory.text(value);
    case "struct":
      return read(host, type, value);
    case "enum":
      return Object.keys(api.enums[type.name]).find((word) => api.enums[type.name][word] === value);
    case "pointer":
      if (type.of.kind !== "struct") return value;
      if (!(type.of.name in api.structs)) return host.wrap(type.of.name, value);
      return value ? read(host, type.of, value) : undefined;
    default:
      return value;
  }
}

export function readList(host: Host, of: Type, address: number, count: number): unknown {
  if (of.kind === "void") return host.memory.copy(address, count);
  const length = address ? count : 0;
  return Array.from({ length }, (_, index) => read(host, of, address + index * sizeOf(of)));
}

function readStruct(host: Host, name: string, address: number): Bag {
  const { fields } = api.structs[name];
  const answer: Bag = {};
  for (const { name, type, offset, count } of fields)
    if (!count) answer[name] = read(host, type, address + offset);
  for (const { name, type, offset, count } of fields)
    if (count && "of" in type) {
      const at = address + offset;
      const first = type.kind === "array" ? at : host.memory.view.getUint32(at, true);
      answer[name] = readList(host, type.of, first, answer[count] as number);
    }
  return answer;
}

export function read(host: Host, type: Type, address: number): unknown {
  const { view } = host.memory;
  if (type.kind === "struct") return readStruct(host, type.name, address);
  if (type.kind === "u64") return raise(host, type, view.getBigUint64(address, true));
  if (type.kind !== "array")
    return raise(host, type, view[`get${accessorOf(type)}`](address, true));
  return type.of.kind === "u8"
    ? host.memory.text(address)
    : readList(host, type.of, address, type.length);
}
