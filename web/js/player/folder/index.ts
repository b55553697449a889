/** The `index.js` of a folder that `kindling build --web` writes. `core/src/web_folder` puts the program before it. */

import { requireTailCalls } from "../../settings.js";
import type { Code } from "../session.js";
import type { RunOptions, RunResult, Vm, VmOptions } from "../types.js";
import { startVm } from "../vm.js";
import { jit, loadJit as load } from "./jit-file.js";
import { unpack } from "./packing.js";
import { runMain } from "./run.js";

export { VmError } from "../error.js";

declare const kindlingProgram: { math: string[] } & Record<
  "name" | "base" | "module" | "tables",
  string
>;

let loading: Promise<Code> | undefined;

/** A page's main thread may compile only so much without a promise, which takes some milliseconds longer. */
const LARGE = 4 << 20;

async function compile(packed: string): Promise<WebAssembly.Module> {
  const bytes = unpack(packed);
  return bytes.length < LARGE ? new WebAssembly.Module(bytes) : WebAssembly.compile(bytes);
}

async function loadCode(): Promise<Code> {
  requireTailCalls();
  const parts = kindlingProgram;
  const math = await Promise.all(parts.math.map(compile));
  const [base, program] = [await compile(parts.base), await compile(parts.module)];
  return { base, math, program, tables: unpack(parts.tables), jit };
}

function code(): Promise<Code> {
  loading ??= loadCode();
  return loading;
}

export async function start(options?: VmOptions): Promise<Vm> {
  return startVm(await code(), options);
}

export async function run(options: RunOptions = {}): Promise<RunResult> {
  return runMain(await code(), kindlingProgram.name, options);
}

export async function loadJit(): Promise<boolean> {
  return (await load()) !== "never";
}
