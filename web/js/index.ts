/**
 * Kindling turns an interpreter written in RPython into a JIT-compiled virtual machine.
 *
 * A call does its work on the calling thread, so a page should make it in a worker. A wrong option
 * rejects with a `TypeError`; a wrong program never rejects.
 */

import * as compiler from "./compiler.js";
import { MemorySystem } from "./memory-system.js";
import type {
  Diagnostic,
  DumpOptions,
  DumpResult,
  RunOptions,
  RunResult,
  Source,
} from "./types.js";
import type { CallGraph, CheckResult, Pipeline, PipelineOptions } from "./views.js";

export { disassemble, moduleBytes, stages } from "./compiler.js";
export { applyEdits } from "./edits.js";
export type * from "./types.js";
export type * from "./views.js";

/** Translates a program and runs it. If a callback throws, the call rejects once the run is over. */
export async function run(options: RunOptions): Promise<RunResult> {
  const thrown: unknown[] = [];
  function guarded<Args extends unknown[]>(callback: ((...args: Args) => void) | undefined) {
    if (!callback) return undefined;
    return (...args: Args) => {
      try {
        if (thrown.length === 0) callback(...args);
      } catch (error) {
        thrown.push(error);
      }
    };
  }

  const onOutput = guarded(options.onOutput);
  const output = { stdout: "", stderr: "" };
  const decoder = () => new TextDecoder("utf-8", { ignoreBOM: true });
  const decoders = { stdout: decoder(), stderr: decoder() };
  function append(bytes: Uint8Array | undefined, stream: keyof typeof output) {
    const text = decoders[stream].decode(bytes, { stream: bytes !== undefined });
    output[stream] += text;
    if (text) onOutput?.(text, stream);
  }

  const system = new MemorySystem(options, append);
  const onJitEvent = guarded(options.onJitEvent);
  const outcome = await compiler.run({ ...options, onJitEvent }, { system });
  append(undefined, "stdout");
  append(undefined, "stderr");
  if (thrown.length > 0) throw thrown[0];
  return { ...outcome, ...output };
}

/** Every error and warning of a program, which is imported but not run. */
export async function check(source: Source): Promise<Diagnostic[]>;
/** Those, and the types that were inferred. */
export async function check(source: Source, wanted: { types: true }): Promise<CheckResult>;
export async function check(source: Source, wanted?: { types: true }) {
  const host = { system: new MemorySystem(source) };
  return wanted?.types ? compiler.checkTypes(source, host) : compiler.check(source, host);
}

/** One function's text and control-flow graph after each stage and pass. */
export async function pipeline(options: PipelineOptions): Promise<Pipeline> {
  return compiler.pipeline(options, { system: new MemorySystem(options) });
}

/** The program's functions with their effects, and what becomes of each call. */
export async function callGraph(source: Source): Promise<CallGraph> {
  return compiler.callGraph(source, { system: new MemorySystem(source) });
}

/** A program as it is after one stage of translation. */
export async function dump(options: DumpOptions): Promise<DumpResult> {
  return compiler.dump(options, { system: new MemorySystem(options) });
}
