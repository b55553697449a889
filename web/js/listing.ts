/** Compiled modules as text. `listing.wasm` prints them, and is fetched only for that. */

import { bindings } from "./listing.bindings.js";
import { loadWasm } from "./load.js";
import type { CompiledModule, WasmLine } from "./types.js";

async function instantiate() {
  const printer = bindings();
  printer.initSync({ module: await loadWasm("listing") });
  return (module: Uint8Array) => {
    try {
      const { text, offsets } = printer.list(module);
      return { text, offsets };
    } catch (cause) {
      throw new TypeError("this is no module that Kindling has compiled", { cause });
    }
  };
}

/** Gives a function that prints a module in WebAssembly's text format. */
export async function loadPrinter(): Promise<(module: Uint8Array) => string> {
  const list = await instantiate();
  return (module) => list(module).text;
}

/** The bytes of a module from a run with `watch.modules`. */
export function moduleBytes({ wasm }: Pick<CompiledModule, "wasm">): Uint8Array<ArrayBuffer> {
  if (wasm === undefined) throw new TypeError("a module has its bytes only with `watch.modules`");
  return Uint8Array.from(atob(wasm), (character) => character.charCodeAt(0));
}

/** A module from a run with `watch.modules` as text, each line with the op that it is for. */
export async function disassemble(
  module: Pick<CompiledModule, "wasm" | "ops">,
): Promise<WasmLine[]> {
  const { ops = [] } = module;
  const { text, offsets } = (await instantiate())(moduleBytes(module));
  const lines = text.trimEnd().split("\n");
  let next = 0;
  return lines.map((text, line) => {
    const offset = offsets[line];
    if (!offset) return { text };
    while ((ops[next]?.[0] ?? Infinity) <= offset) next++;
    const op = ops[next - 1]?.[1];
    return op ? { text, op } : { text };
  });
}
