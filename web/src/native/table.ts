// The shape of the table that describes the C API, as wasm32 lays it out.

export type Scalar = "bool" | "u8" | "i16" | "u16" | "i32" | "u32" | "u64" | "f32" | "f64";

export type Signature = { result: Type; parameters: Type[] };

export type Type =
  | { kind: Scalar | "void" | "text" }
  | { kind: "struct"; name: string }
  | { kind: "enum"; name: string }
  | { kind: "pointer"; of: Type }
  | { kind: "array"; of: Type; length: number }
  | ({ kind: "callback" } & Signature);

/** `count` names the field that has its length, if it is a list. */
export type Field = { name: string; type: Type; offset: number; count?: string };

export type Api = {
  structs: Record<string, { size: number; alignment: number; fields: Field[] }>;
  enums: Record<string, Record<string, number>>;
  functions: Record<string, Signature>;
};

/** One of the package's objects, or an address in the module's memory. */
export type Handle = { readonly pointer: number } | number | null;
