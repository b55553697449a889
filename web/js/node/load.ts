import { readFileSync } from "node:fs";

export async function compileCompiler(): Promise<WebAssembly.Module> {
  return new WebAssembly.Module(readFileSync(new URL("../kindling.wasm", import.meta.url)));
}
