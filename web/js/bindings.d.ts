/** The exports of `web/src/lib.rs`. The build writes `bindings.js`. */

import type { ShaderSession } from "./compiler.js";
import type { Engine } from "./engine.js";
import type { System } from "./system.js";
import type { Diagnostic, JitEvent, Outcome } from "./types.js";
import type { CallGraph, CheckResult, Pipeline } from "./views.js";

interface Session {
  run(request: object, built?: Uint8Array, log?: (event: JitEvent) => void): Outcome;
  build(request: object): [file: Uint8Array<ArrayBuffer> | number, diagnostics: Diagnostic[]];
  check(): Diagnostic[];
  checkTypes(): CheckResult;
  pipeline(name: string, withJit: boolean): Pipeline;
  callGraph(): CallGraph;
  shader(request: object): ShaderSession | Diagnostic[];
  shaderPipeline(): Pipeline;
  dump(request: object): string | Diagnostic[];
}

interface Bindings {
  initSync(options: { module: WebAssembly.Module }): unknown;
  Session: new (request: object, system: System, engine: Engine) => Session;
  stages(): string[];
  refusal(file: Uint8Array): string | undefined;
  disassemble(module: Uint8Array): [offset: number | null, text: string][];
}

/** Bindings that share nothing with any others. `initSync` instantiates the compiler. */
export function bindings(): Bindings;
