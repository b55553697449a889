/**
 * Kindling turns an interpreter written in RPython into a JIT-compiled virtual machine.
 *
 * A call does its work on the calling thread, unless it is given a `signal` or `worker: true`. A
 * wrong option rejects with a `TypeError`. A wrong program makes only `compile`, `compileShader`
 * and `load` reject.
 */

import * as compiler from "./compiler.js";
import { MemorySystem } from "./memory-system.js";
import { start } from "./run.js";
import type {
  CallGraph,
  CheckResult,
  Diagnostic,
  DumpOptions,
  DumpResult,
  Pipeline,
  PipelineOptions,
  RunOptions,
  RunResult,
  Source,
} from "./types.js";

export { applyEdits } from "./edits.js";
export { disassemble, moduleBytes } from "./listing.js";
export { VmError } from "./player/error.js";
export { CompileError, compile, load, type Program } from "./program.js";
export { ShaderRenderer } from "./renderer.js";
export { compileShader, type Shader, ShaderError, type ShaderOptions } from "./shader.js";
export type * from "./types.js";

/** Translates a program and runs it. If a callback throws, the run ends and the call rejects. */
export async function run(options: RunOptions): Promise<RunResult> {
  return start(options);
}

/** Every error and warning of a program, which is imported but not run. */
export async function check(source: Source): Promise<Diagnostic[]>;
/** Every error and warning of a program, and its inferred types. */
export async function check(source: Source, wanted: { types: true }): Promise<CheckResult>;
export async function check(source: Source, wanted?: { types: true }) {
  const host = { system: new MemorySystem(source) };
  return wanted?.types ? compiler.checkTypes(source, host) : compiler.check(source, host);
}

/** One function's text and control-flow graph after each stage and pass. */
export async function pipeline(options: PipelineOptions): Promise<Pipeline> {
  return compiler.pipeline(options, { system: new MemorySystem(options) });
}

/** A shader's `fragment` after each of the stages that turn it into GLSL. */
export async function shaderPipeline(source: Source): Promise<Pipeline> {
  return compiler.shaderPipeline(source, { system: new MemorySystem(source) });
}

/** The program's functions with their effects, and what becomes of each call. */
export async function callGraph(source: Source): Promise<CallGraph> {
  return compiler.callGraph(source, { system: new MemorySystem(source) });
}

/** The stages that `dump` can show, in the order in which they run. */
export async function stages(): Promise<string[]> {
  return compiler.stages();
}

/** A program as it is after one stage of translation. */
export async function dump(options: DumpOptions): Promise<DumpResult> {
  return compiler.dump(options, { system: new MemorySystem(options) });
}
