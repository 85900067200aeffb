// What the C library asks of an operating system. It gets a console, and no files.
import type { Memory } from "./memory.js";

const NOT_SUPPORTED = 52;

export function systemImports(module: WebAssembly.Module, memory: () => Memory) {
  const decoder = new TextDecoder();
  let line = "";
  function write(stream: number, pieces: number, count: number, written: number): number {
    const { view } = memory();
    let total = 0;
    for (let piece = pieces; piece < pieces + 8 * count; piece += 8) {
      const bytes = memory().copy(view.getUint32(piece, true), view.getUint32(piece + 4, true));
      const lines = (line + decoder.decode(bytes, { stream: true })).split("\n");
      line = lines.pop()!;
      for (const whole of lines) console[stream === 2 ? "error" : "log"](whole);
      total += bytes.length;
    }
    view.setUint32(written, total, true);
    return 0;
  }
  const imports: WebAssembly.Imports = {};
  for (const { module: library, name } of WebAssembly.Module.imports(module))
    (imports[library] ??= {})[name] = name === "fd_write" ? write : () => NOT_SUPPORTED;
  return imports;
}
