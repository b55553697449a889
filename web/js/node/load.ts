import { readFileSync } from "node:fs";
import { WASM_FILES, type WasmFile } from "../load.js";

export async function readWasm(file: WasmFile): Promise<WebAssembly.Module> {
  return new WebAssembly.Module(readFileSync(WASM_FILES[file]()));
}
