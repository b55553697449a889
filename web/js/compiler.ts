/** Serves one request with a fresh instance of the compiler, on any system. */

import { Engine, freeStack, link } from "./engine.js";
import { loadPrinter } from "./listing.js";
import { loadWasm, type WasmFile, type WasmModules } from "./load.js";
import { requireTailCalls, setupOf, timeoutOf } from "./settings.js";
import type { System } from "./system.js";
import type {
  CallGraph,
  CheckResult,
  Diagnostic,
  DumpResult,
  DumpSettings,
  GcPolicy,
  Limits,
  Outcome,
  Pipeline,
  RunSettings,
} from "./types.js";
import { bindings } from "./web.bindings.js";

export interface Target {
  main: string;
  module?: boolean;
  python?: 2 | 3;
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

/** A part of the compiler that has a file of its own. `web/bindgen` says what is in each. */
type Tool = Extract<WasmFile, "coach" | "shader" | "views">;

export function toolsOfRun({ watch }: Pick<RunSettings, "watch">): Tool[] {
  return watch?.findings ? ["coach"] : [];
}

/** Fetches the compiler and these tools, all at once. */
export async function loadCompiler(tools: Tool[]): Promise<WasmModules> {
  const files = ["compiler" as const, ...tools];
  return Object.fromEntries(await Promise.all(files.map(async (it) => [it, await loadWasm(it)])));
}

function linkTool(name: string, tool: WebAssembly.Module, base: object): void {
  try {
    link(tool, base);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.LinkError)) throw cause;
    throw new Error(`${name}.wasm and kindling.wasm are of different builds`, { cause });
  }
}

async function instantiate(tools: Tool[] = []) {
  const { compiler: module, ...toolModules } = await loadCompiler(tools);
  const instance = bindings();
  // The other way looks at `Response`, for which Node takes a tenth of a second to load its `fetch`.
  const base: object = instance.initSync({ module: module as WebAssembly.Module });
  for (const [name, tool] of Object.entries(toolModules)) linkTool(name, tool, base);
  return { ...instance, base };
}

async function open(target: Target, host: Host, tools: Tool[] = [], engine = new Engine()) {
  const { Session, base } = await instantiate(tools);
  const { main, module = false, python, path = [], targetArgs = [], gc } = target;
  const { system, color = false, stackSize = freeStack() } = host;
  const request = { main, module, python, path, targetArgs, gc, color, stackSize };
  const session = new Session(request, system, engine);
  if (session.needsPython3()) linkTool("python3", await loadWasm("python3"), base);
  return session;
}

/** Spares a request Python 3's file, if it reads no source or only a shader's. */
function asRPython(target: Target): Target {
  return { ...target, module: false, python: 2 };
}

function request(options: RunSettings): object {
  const { args = [], watch = {} } = options;
  return { ...setupOf(options), timeout: timeoutOf(options.timeout), args, watch };
}

/** A `built` file stands for the one that `main` names. */
export async function run(
  options: Target & RunSettings & { built?: Uint8Array },
  host: Host,
): Promise<Outcome> {
  requireTailCalls();
  const target = options.built ? asRPython(options) : options;
  const session = await open(target, host, toolsOfRun(options));
  return session.run(request(options), options.built, options.onJitEvent);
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

/** What the player takes of a built file: the module, its tables, and the JIT's part. */
export async function finished(file: Uint8Array) {
  return (await instantiate()).finished(file);
}

/** `player` is the path of `dist/player`. */
export async function writeWebFolder(
  options: Target & { folder: string; built: Uint8Array; player: string },
  host: Host,
): Promise<void> {
  (await open(asRPython(options), host)).writeWebFolder(
    options.folder,
    options.built,
    options.player,
  );
}

/** Only import time tells whether the target is a shader, so a check always has that tool. */
export async function check(target: Target, host: Host): Promise<Diagnostic[]> {
  return (await open(target, host, ["shader"])).check();
}

export async function dump(options: Target & DumpSettings, host: Host): Promise<DumpResult> {
  const { stage, format = "text" } = options;
  const engine = new Engine();
  if (stage === "wasm") engine.print = await loadPrinter();
  const session = await open(options, host, ["views", "shader"], engine);
  const result = session.dump({ stage, function: options.function, format });
  if (typeof result === "string") return { text: result, diagnostics: [] };
  return { text: "", diagnostics: result };
}

export async function stages(): Promise<string[]> {
  return (await instantiate()).stages();
}

export async function checkTypes(target: Target, host: Host): Promise<CheckResult> {
  return (await open(target, host, ["shader"])).checkTypes();
}

export async function pipeline(
  options: Target & { function: string; jit?: boolean },
  host: Host,
): Promise<Pipeline> {
  return (await open(options, host, ["views"])).pipeline(options.function, options.jit ?? true);
}

export async function callGraph(target: Target, host: Host): Promise<CallGraph> {
  return (await open(target, host, ["views"])).callGraph();
}

type ShaderSession = ReturnType<typeof bindings>["ShaderSession"]["prototype"];

/** Gives the diagnostics of a module that is refused. */
export async function shader(
  options: Target & Limits,
  host: Host,
): Promise<ShaderSession | Diagnostic[]> {
  requireTailCalls();
  const { maxMemory, timeout } = options;
  return (await open(asRPython(options), host, ["shader"])).shader(request({ maxMemory, timeout }));
}

export async function shaderPipeline(target: Target, host: Host): Promise<Pipeline> {
  return (await open(asRPython(target), host, ["views", "shader"])).shaderPipeline();
}
