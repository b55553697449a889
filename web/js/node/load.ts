import { readFileSync } from "node:fs";

export async function compileCompiler(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(readFileSync(new URL("../kindling.wasm", import.meta.url)));
}
