/** Gets the folder's second file, which has the JIT and the program's jitcodes. */

import type { JitCode } from "../session.js";
import { unpack } from "./packing.js";

/** How long a worker waits for the file before its program goes on in the interpreter. */
const PATIENCE_MS = 300;

let state: JitCode | "later" | "never" | undefined;
let loading: Promise<JitCode | "never"> | undefined;

function open(packed: string): JitCode {
  const tool = new WebAssembly.Module(unpack(packed));
  const [part] = WebAssembly.Module.customSections(tool, "kindling");
  return { tool, part: new Uint8Array(part as ArrayBuffer) };
}

/** A long call lets no `import` finish. So a thread that may wait reads the file as text. */
function readAtOnce(): string | undefined {
  const url = new URL("./jit.js", import.meta.url);
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  if (files) return files.readFileSync(url, "utf8");
  if (typeof document === "object") return undefined;
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.timeout = PATIENCE_MS;
  request.send();
  return request.responseText;
}

function openAtOnce(): JitCode | undefined {
  try {
    const packed = readAtOnce()?.split('"', 2)[1];
    return packed ? open(packed) : undefined;
  } catch {
    // A bundler may have moved the file, and then `import` finds it.
    return undefined;
  }
}

async function importJit(): Promise<JitCode | "never"> {
  try {
    state = open((await import("./jit.js")).default);
  } catch {
    state = typeof state === "object" ? state : "never";
  }
  return state;
}

/** Resolves once the JIT is there, or can't be had. */
export async function loadJit(): Promise<JitCode | "never"> {
  if (typeof state === "object") return state;
  loading ??= importJit();
  return loading;
}

/** For a loop that is hot now. */
export function jit(): JitCode | "later" | "never" {
  state ??= openAtOnce() ?? "later";
  if (state === "later") loading ??= importJit();
  return state;
}
