import { readFile } from "node:fs/promises";

export function readModule(url: URL): Promise<BufferSource> {
  return readFile(url);
}
