/** Serves one request with a fresh instance of the compiler, on any system. */

import { bindings } from "./bindings.js";
import { Engine, hasStack } from "./engine.js";
import { compileCompiler, requireTailCalls } from "./load.js";
import type { ShaderCode } from "./shader-types.js";
import type { System } from "./system.js";
import type {
  Diagnostic,
  DumpResult,
  DumpSettings,
  GcPolicy,
  Limits,
  Outcome,
  RunSettings,
} from "./types.js";
import type { CallGraph, CheckResult, CompiledModule, Pipeline, WasmLine } from "./views.js";

export interface Target {
  main: string;
  path?: string[];
  targetArgs?: string[];
  gc?: GcPolicy;
}

export interface Host {
  system: System;
  /** Whether messages have ANSI colours. */
  color?: boolean;
  /** The bytes that are free on this thread's stack, if that is known. */
  stackSize?: number;
}

let loader = compileCompiler;
let compiled: Promise<WebAssembly.Module> | undefined;

/** The compiler's module, which is compiled once. */
export function load(): Promise<WebAssembly.Module> {
  compiled ??= loader().catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** Takes the compiler's module from elsewhere than the network. */
export function loadWith(other: () => Promise<WebAssembly.Module>): void {
  loader = other;
}

async function instantiate() {
  const compiler = bindings();
  // The other way looks at `Response`, for which Node takes a tenth of a second to load its `fetch`.
  compiler.initSync({ module: await load() });
  return compiler;
}

/** About 1 MB on a main thread, and half that in a worker. */
function measureStack(): number {
  let bytes = 960 << 10;
  while (!hasStack(bytes)) bytes = (bytes * 0.9) & ~7;
  return bytes;
}

let measuredStack: number | undefined;

async function open({ main, path = [], targetArgs = [], gc }: Target, host: Host) {
  const { Session } = await instantiate();
  measuredStack ??= host.stackSize ? undefined : measureStack();
  const { system, color = false, stackSize = measuredStack } = host;
  return new Session({ main, path, targetArgs, gc, color, stackSize }, system, new Engine());
}

function jitText(jit: RunSettings["jit"]): string | undefined {
  if (jit === undefined || typeof jit === "string") return jit;
  if (!jit) return "off";
  const given = Object.entries(jit).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${name}=${value}`).join(",") || "on";
}

function request(options: RunSettings): object {
  const { args = [], timeout, gcStress, watch = {} } = options;
  if (timeout !== undefined && !(timeout > 0)) {
    throw new TypeError("the timeout must be a positive number of seconds");
  }
  const [jit, maxMemory] = [jitText(options.jit), options.maxMemory?.toString()];
  return { args, jit, maxMemory, timeout, gcStress, watch };
}

/** A `built` file stands for the one that `main` names. */
export async function run(
  options: Target & RunSettings & { built?: Uint8Array },
  host: Host,
): Promise<Outcome> {
  requireTailCalls();
  return (await open(options, host)).run(request(options), options.built, options.onJitEvent);
}

export interface Built {
  /** The exit status, if the program is refused. */
  file: Uint8Array<ArrayBuffer> | number;
  diagnostics: Diagnostic[];
}

export async function build(options: Target & Limits, host: Host): Promise<Built> {
  const { maxMemory, timeout } = options;
  const [file, diagnostics] = (await open(options, host)).build(request({ maxMemory, timeout }));
  return { file, diagnostics };
}

/** Why a built file can't be run, if it can't. */
export async function refusal(file: Uint8Array): Promise<string | undefined> {
  return (await instantiate()).refusal(file);
}

export async function check(target: Target, host: Host): Promise<Diagnostic[]> {
  return (await open(target, host)).check();
}

export async function dump(options: Target & DumpSettings, host: Host): Promise<DumpResult> {
  const { stage, format = "text" } = options;
  const result = (await open(options, host)).dump({ stage, function: options.function, format });
  if (typeof result === "string") return { text: result, diagnostics: [] };
  return { text: "", diagnostics: result };
}

/** The stages that `dump` can show, in the order in which they run. */
export async function stages(): Promise<string[]> {
  return (await instantiate()).stages();
}

export async function checkTypes(target: Target, host: Host): Promise<CheckResult> {
  return (await open(target, host)).checkTypes();
}

export async function pipeline(
  options: Target & { function: string; jit?: boolean },
  host: Host,
): Promise<Pipeline> {
  return (await open(options, host)).pipeline(options.function, options.jit ?? true);
}

export async function callGraph(target: Target, host: Host): Promise<CallGraph> {
  return (await open(target, host)).callGraph();
}

/** A call that fails throws its traceback, as a string. */
export interface ShaderSession {
  code(): ShaderCode;
  animate(time: number): (number[] | [width: number, height: number, texels: Uint8Array])[];
  render(width: number, height: number): Uint8Array<ArrayBuffer>;
}

/** Gives the diagnostics of a module that is refused. */
export async function shader(
  options: Target & Limits,
  host: Host,
): Promise<ShaderSession | Diagnostic[]> {
  requireTailCalls();
  const { maxMemory, timeout } = options;
  return (await open(options, host)).shader(request({ maxMemory, timeout }));
}

export async function shaderPipeline(target: Target, host: Host): Promise<Pipeline> {
  return (await open(target, host)).shaderPipeline();
}

/** The bytes of a module from a run with `watch.modules`. */
export function moduleBytes({ wasm }: Pick<CompiledModule, "wasm">): Uint8Array<ArrayBuffer> {
  if (wasm === undefined) throw new TypeError("a module has its bytes only with `watch.modules`");
  return Uint8Array.from(atob(wasm), (character) => character.charCodeAt(0));
}

/** Such a module in WebAssembly's text format, each line with the op that it is for. */
export async function disassemble(
  module: Pick<CompiledModule, "wasm" | "ops">,
): Promise<WasmLine[]> {
  const { ops = [] } = module;
  let next = 0;
  return (await instantiate()).disassemble(moduleBytes(module)).map(([offset, text]) => {
    if (offset === null) return { text };
    while ((ops[next]?.[0] ?? Infinity) <= offset) next++;
    const op = ops[next - 1]?.[1];
    return op ? { text, op } : { text };
  });
}
