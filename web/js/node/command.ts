/** The `kindling` command. It runs in the worker that `bin.ts` starts. */

import { openSync, readFileSync, statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { resourceLimits } from "node:worker_threads";
import * as compiler from "../compiler.js";
import type { Diagnostic, DumpSettings } from "../types.js";
import { type CommandLine, HELP, parse } from "./args.js";
import { NodeSystem, writeAll } from "./system.js";

const USAGE = 2;
const REFUSED = 65;
/** What a shell reports of a process that SIGPIPE has ended. */
const CLOSED_PIPE = 141;

const system = new NodeSystem(() => process.exit(CLOSED_PIPE));
const host: compiler.Host = {
  system,
  color: !process.env.NO_COLOR && system.isTerminal(2),
  stackSize: ((resourceLimits.stackSizeMb ?? 2) - 1) << 20,
};

function print(descriptor: 1 | 2, text: string): void {
  system.write(descriptor, Buffer.from(text));
}

function printDiagnostics(diagnostics: Diagnostic[]): number {
  for (const { rendered } of diagnostics) print(2, `${rendered}\n`);
  return diagnostics.some(({ severity }) => severity === "error") ? REFUSED : 0;
}

function targetOf({ main, options }: CommandLine): compiler.Target {
  const stats = statSync(main, { throwIfNoEntry: false });
  if (!stats) throw new TypeError(`can't read \`${main}\`: no such file`);
  if (stats.isDirectory()) throw new TypeError(`\`${main}\` is a folder, not a program`);
  return { main, path: options.path, targetArgs: options["target-arg"] };
}

/** Creates a file, and gives the function that adds a JSON value to it. */
function jsonFile(path: string | undefined, indent = 0): ((value: unknown) => void) | undefined {
  if (path === undefined) return undefined;
  try {
    const file = openSync(path, "w");
    return (value) => writeAll(file, Buffer.from(`${JSON.stringify(value, null, indent)}\n`));
  } catch (error) {
    throw new TypeError(`can't write \`${path}\`: ${(error as Error).message}`);
  }
}

async function run(line: CommandLine): Promise<number> {
  const last = (name: keyof CommandLine["options"]) => line.options[name]?.at(-1);
  const number = (text: string | undefined) => (text === undefined ? undefined : Number(text));
  const gcStress = number(last("gc-stress"));
  if (gcStress !== undefined && !(Number.isInteger(gcStress) && gcStress > 0)) {
    throw new TypeError("`--gc-stress` needs a positive whole number");
  }
  const options = {
    ...targetOf(line),
    args: line.args,
    jit: last("jit"),
    maxMemory: last("max-memory"),
    timeout: number(last("timeout")),
    gcStress,
    onJitEvent: jsonFile(last("jit-log")),
  };
  const writeStats = jsonFile(last("stats"), 2);
  const { exitCode, stats } = await compiler.run(options, host);
  writeStats?.(stats);
  return exitCode;
}

async function dump(line: CommandLine): Promise<number> {
  const { options } = line;
  const stage = options.stage?.at(-1);
  if (stage === undefined) throw new TypeError("`--stage` is missing");
  const format = options.format?.at(-1) as DumpSettings["format"];
  const settings = { stage, format, function: options.function?.at(-1) };
  const { text, diagnostics } = await compiler.dump({ ...targetOf(line), ...settings }, host);
  print(1, text);
  return printDiagnostics(diagnostics);
}

function version(): string {
  const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
  return `kindling ${JSON.parse(manifest).version}\n`;
}

/**
 * V8 optimizes a function once it has run through its module's budget. The compiler runs only
 * briefly, and optimizing it would keep the guest's loops waiting for the same threads.
 */
async function loadCompiler(): Promise<void> {
  setFlagsFromString("--wasm-tiering-budget=2000000000");
  // Most of the compiler is never called in one run.
  setFlagsFromString("--wasm-lazy-validation");
  await compiler.load();
  setFlagsFromString("--wasm-tiering-budget=1000000");
}

async function main(): Promise<number> {
  const line = parse(process.argv.slice(2));
  if (typeof line === "string") {
    print(1, line === "help" ? HELP : version());
    return 0;
  }
  await loadCompiler();
  if (line.command === "check") return printDiagnostics(await compiler.check(targetOf(line), host));
  return line.command === "run" ? run(line) : dump(line);
}

try {
  process.exit(await main());
} catch (error) {
  if (!(error instanceof TypeError)) throw error;
  print(2, `error: ${error.message}\n\nFor more information, try '--help'.\n`);
  process.exit(USAGE);
}
