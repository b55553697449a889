/** The exports of `web/src/lib.rs`. The build writes `bindings.js`. */

import type { Engine } from "./engine.js";
import type { ShaderCode } from "./shader-types.js";
import type { System } from "./system.js";
import type { Diagnostic, JitEvent, Outcome } from "./types.js";
import type { CallGraph, CheckResult, Pipeline } from "./views.js";

/** A call that fails throws its traceback, as a string. */
export interface ShaderSession {
  code(): ShaderCode;
  animate(time: number): (number[] | [width: number, height: number, texels: Uint8Array])[];
  render(width: number, height: number): Uint8Array<ArrayBuffer>;
}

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
