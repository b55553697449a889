/** The `kindling` command. It runs in the worker that `bin.ts` starts. */

import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { parentPort, resourceLimits, workerData } from "node:worker_threads";
import * as compiler from "../compiler.js";
import { EXIT } from "../generated/command.js";
import { WorkerLink } from "../link.js";
import { adoptWasm, loadWasmWith } from "../load.js";
import type { Diagnostic, DumpSettings, GcPolicy, Limits } from "../types.js";
import { type CommandLine, parse, type Subcommand } from "./args.js";
import { readWasm } from "./load.js";
import { OutputFile } from "./outputs.js";
import { CLOSED_PIPE, NodeSystem, pathOf } from "./system.js";
import { reporter } from "./watch.js";

const tell = (message: unknown) => parentPort?.postMessage(message);
const system = new NodeSystem(new WorkerLink(workerData.memory), workerData.inherited);
const host: compiler.Host = {
  system,
  color: !process.env.NO_COLOR && system.isTerminal(2),
  stackSize: ((resourceLimits.stackSizeMb ?? 2) - 1) << 20,
};

function print(descriptor: 1 | 2, text: string): void {
  try {
    if (!system.isInterrupted()) system.write(descriptor, Buffer.from(text));
  } catch (error) {
    // If stderr fails, the exit status is all that is left to say.
    if (descriptor === 2 || system.isInterrupted()) return;
    throw new TypeError(`can't write to stdout: ${(error as Error).message}`);
  }
}

function printDiagnostics(diagnostics: Diagnostic[]): number {
  for (const { rendered } of diagnostics) print(2, `${rendered}\n`);
  return statusOf(diagnostics);
}

function statusOf(diagnostics: Diagnostic[]): number {
  return diagnostics.some(({ severity }) => severity === "error") ? EXIT.refused : 0;
}

function requireFile(path: string): void {
  const stats = statSync(pathOf(path), { throwIfNoEntry: false });
  if (!stats) throw new TypeError(`can't read \`${path}\`: no such file`);
  if (stats.isDirectory()) throw new TypeError(`\`${path}\` is a folder, not a program`);
}

function targetOf({ main, options }: CommandLine<Subcommand>): compiler.Target {
  const { module, path } = options;
  if (!module) requireFile(main);
  if (options.python !== undefined && !["2", "3"].includes(options.python)) {
    throw new TypeError(`\`${options.python}\` is no version of Python; write 2 for RPython, or 3`);
  }
  const python = number(options.python) as 2 | 3 | undefined;
  // The compiler refuses any other name.
  const gc = options.gc as GcPolicy | undefined;
  return { main, module, python, path, targetArgs: options["target-arg"], gc };
}

function jsonLine(value: unknown, indent = 0): Uint8Array {
  return Buffer.from(`${JSON.stringify(value, null, indent)}\n`);
}

function number(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

function limitsOf(options: { "max-memory"?: string; timeout?: string }): Limits {
  return { maxMemory: options["max-memory"], timeout: number(options.timeout) };
}

async function run(line: CommandLine<"run">): Promise<number> {
  const gcStress = number(line.options["gc-stress"]);
  if (gcStress !== undefined && !(Number.isInteger(gcStress) && gcStress > 0)) {
    throw new TypeError("`--gc-stress` needs a positive whole number");
  }
  const options = {
    ...targetOf(line),
    ...limitsOf(line.options),
    args: line.args,
    jit: line.options.jit,
    gcStress,
  };
  if (line.options.watch) {
    system.listeners.push(reporter(tell));
    system.keepsInherited = true;
  }
  const reports = (["stats", "jit-log", "profile"] as const).map((option) => {
    const name = line.options[option];
    if (name === undefined) return undefined;
    return { option, file: new OutputFile(system, name, "report", [line.main, ...line.args]) };
  });
  for (const report of reports) {
    const first = reports.find((other) => other?.file.path === report?.file.path);
    if (report?.file.path !== undefined && first !== report) {
      throw new TypeError(`\`--${first?.option}\` and \`--${report.option}\` name the same file`);
    }
  }
  const [statsFile, log, profileFile] = reports.map((report) => report?.file);
  log?.start();
  const onJitEvent = log && ((event: unknown) => log.add(jsonLine(event)));
  const watch = { profile: profileFile !== undefined };
  const outcome = await compiler.run({ ...options, watch, onJitEvent }, host);
  const { exitCode, stats, profile, interruptedAt } = outcome;
  if (interruptedAt) tell(interruptedAt);
  try {
    statsFile?.finish(jsonLine(stats, 2));
    if (profile) profileFile?.finish(Buffer.from(profile.folded));
  } finally {
    log?.finish();
  }
  return exitCode;
}

async function build(line: CommandLine<"build">): Promise<number> {
  const { output: name, web, executable } = line.options;
  if (executable) throw new TypeError("only the native command has `build --executable`");
  const target = targetOf(line);
  const output = web ? undefined : new OutputFile(system, name, "program", [target.main]);
  const { file, diagnostics } = await compiler.build(
    { ...target, ...limitsOf(line.options) },
    host,
  );
  printDiagnostics(diagnostics);
  if (typeof file === "number") return file;
  if (output) output.finish(file);
  else {
    const player = fileURLToPath(new URL("../player", import.meta.url));
    await compiler.writeWebFolder({ ...target, folder: name, built: file, player }, host);
  }
  return 0;
}

async function check(line: CommandLine<"check">): Promise<number> {
  if (line.options.format === "text") return checkAsText(targetOf(line));
  const diagnostics = await compiler.check(targetOf(line), { ...host, color: false });
  print(1, `${JSON.stringify(diagnostics, null, 2)}\n`);
  return statusOf(diagnostics);
}

async function checkAsText(target: compiler.Target): Promise<number> {
  const { diagnostics, language: chosen } = await compiler.checkTypes(target, host);
  const status = printDiagnostics(diagnostics);
  if (chosen) {
    const name = chosen.language === "rpython" ? "RPython" : "Python 3";
    print(1, `${target.main} is ${name}${chosen.reason ? `, since ${chosen.reason}` : ""}\n`);
  }
  return status;
}

async function dump(line: CommandLine<"dump">): Promise<number> {
  const { options } = line;
  const format = options.format as DumpSettings["format"];
  const settings = { stage: options.stage, format, function: options.function };
  const { text, diagnostics } = await compiler.dump({ ...targetOf(line), ...settings }, host);
  print(1, text);
  return printDiagnostics(diagnostics);
}

async function shader(line: CommandLine<"shader">): Promise<number> {
  const { vertex: wantsVertex, uniforms: wantsLayout } = line.options;
  const session = await compiler.shader({ ...targetOf(line), ...limitsOf(line.options) }, host);
  if (Array.isArray(session)) return printDiagnostics(session);
  const { fragment, vertex, layout, warnings } = session.code();
  print(1, wantsLayout ? `${JSON.stringify(layout, null, 2)}\n` : wantsVertex ? vertex : fragment);
  return printDiagnostics(warnings);
}

function version(): string {
  const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
  return `kindling ${JSON.parse(manifest).version}\n`;
}

const SUBCOMMANDS: { [Name in Subcommand]: (line: CommandLine<Name>) => Promise<number> } = {
  run,
  build,
  check,
  dump,
  shader,
};

function dispatch<Name extends Subcommand>(line: CommandLine<Name>): Promise<number> {
  return SUBCOMMANDS[line.command](line);
}

async function main(): Promise<number> {
  const line = parse(workerData.args, version);
  if (typeof line === "string") {
    print(1, line);
    return 0;
  }
  // V8 then optimizes the guest's functions a little sooner than it does by default.
  setFlagsFromString("--wasm-tiering-budget=1000000");
  adoptWasm({ compiler: workerData.module });
  loadWasmWith(readWasm);
  return dispatch(line);
}

const status = await main().catch((error: unknown) => {
  if (!(error instanceof TypeError)) throw error;
  print(2, `error: ${error.message}\n\nFor more information, try '--help'.\n`);
  return EXIT.usage;
});
system.release();
process.exit(system.hasClosedPipe ? CLOSED_PIPE : status);
