/** Programs that are translated once and run many times. */

import { bytesOf } from "./bytes.js";
import { finished, refusal } from "./compiler.js";
import { WORK } from "./jobs.js";
import { loadWasm } from "./load.js";
import { DEAF } from "./memory-system.js";
import type { Code } from "./player/session.js";
import type { AnyFunctions, Vm, VmOptions } from "./player/types.js";
import { startVm } from "./player/vm.js";
import { inWorker } from "./remote.js";
import { jobOf, start } from "./run.js";
import { requireTailCalls } from "./settings.js";
import type { CompileOptions, Diagnostic, ProgramOptions, RunResult } from "./types.js";

export interface Program {
  /** Each run starts from the heap that import time left, and sees only the files that it is given. */
  run(options?: ProgramOptions): Promise<RunResult>;
  /** A VM on the calling thread, whose exports can be called. It starts as a run does. */
  start<Exports = AnyFunctions>(options?: VmOptions): Promise<Vm<Exports>>;
  /** The file that `kindling build` would write, for `load` and `kindling run`. */
  bytes(): Uint8Array<ArrayBuffer>;
  /** The warnings about the source. A program from `load` has none. */
  readonly warnings: Diagnostic[];
}

/** A program is refused, or a built file can't be run. */
export class CompileError extends Error {
  override readonly name = "CompileError";
  /** Every error and warning of the source. A built file has only the message. */
  readonly diagnostics: Diagnostic[];

  constructor(message: string, diagnostics: Diagnostic[] = []) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

export function refusalOf(diagnostics: Diagnostic[]): CompileError {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return new CompileError(errors.map(({ rendered }) => rendered).join("\n"), diagnostics);
}

async function codeOf(built: Uint8Array): Promise<Code> {
  requireTailCalls();
  const files = [loadWasm("player"), loadWasm("jit"), loadWasm("math")] as const;
  const [[module, tables, part], base, tool, math] = await Promise.all([finished(built), ...files]);
  const program = await WebAssembly.compile(module);
  return { base, math: [math], program, tables, jit: () => ({ tool, part }) };
}

function program(main: string, built: Uint8Array<ArrayBuffer>, warnings: Diagnostic[]): Program {
  let code: Code | undefined;
  return {
    async start(options) {
      code ??= await codeOf(built);
      return startVm(code, options);
    },
    run: (options) => start({ ...options, main, built }),
    bytes: () => built.slice(),
    warnings,
  };
}

/** Imports and translates a program. Rejects with a `CompileError` if it is refused. */
export async function compile(options: CompileOptions): Promise<Program> {
  const [job, { signal, worker }] = [jobOf(options), options];
  const { file, diagnostics } = await (signal || worker
    ? inWorker("build", job, DEAF, { signal })
    : WORK.build(job, DEAF));
  if (typeof file !== "number") return program(job.main, file, diagnostics);
  throw refusalOf(diagnostics);
}

/**
 * Takes a file that `kindling build` has written. `name` is the program's `argv[0]`. Rejects with a
 * `CompileError` if the file is damaged or needs a later release.
 */
export async function load(
  file: Uint8Array | ArrayBuffer | Response | Promise<Response>,
  name = "program",
): Promise<Program> {
  const source = await file;
  if (typeof source === "string") throw new TypeError("`load` takes a file's bytes, or a response");
  const isResponse = "ok" in source;
  if (isResponse && !source.ok)
    throw new Error(`can't fetch ${source.url}: status ${source.status}`);
  const built = bytesOf(isResponse ? await source.arrayBuffer() : source, "file");
  const message = await refusal(built);
  if (message !== undefined) throw new CompileError(message);
  return program(name, built, []);
}
