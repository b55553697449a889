/** The command line, which is the native command's. */

import { parseArgs } from "node:util";

export const HELP = `Runs an interpreter written in RPython as a virtual machine with a meta-tracing JIT

Usage: kindling run [OPTIONS] TARGET.py [ARG...]
       kindling check [OPTIONS] TARGET.py
       kindling dump --stage NAME [--function NAME] [--format text|dot] [OPTIONS] TARGET.py

Options:
      --path DIR         One more import root, after the target's folder and before PYTHONPATH
      --target-arg ARG   One more argument for the program's target() function
  -h, --help             Print help
  -V, --version          Print version

Options of run:
      --jit PARAMS       \`off\`, or parameters such as threshold=3,trace_eagerness=2
      --stats FILE       Write times and counts as JSON
      --jit-log FILE     Write the JIT's events as JSON Lines
      --max-memory SIZE  The memory that the program may use, such as 256M
      --timeout SECONDS  Stop after this long, import time included
      --gc-stress N      Collect garbage at every Nth allocation
`;

const OPTIONS = {
  run: ["path", "target-arg", "jit", "stats", "jit-log", "max-memory", "timeout", "gc-stress"],
  check: ["path", "target-arg"],
  dump: ["path", "target-arg", "stage", "function", "format"],
} as const;

type Command = keyof typeof OPTIONS;
type Option = (typeof OPTIONS)[Command][number];

export interface CommandLine {
  command: Command;
  options: Partial<Record<Option, string[]>>;
  main: string;
  /** What follows the target of `run`. */
  args: string[];
}

/** Throws a `TypeError` for wrong usage. */
export function parse([command = "", ...args]: string[]): CommandLine | "help" | "version" {
  if (["-h", "--help", "help"].includes(command)) return "help";
  if (["-V", "--version"].includes(command)) return "version";
  if (command !== "run" && command !== "check" && command !== "dump") {
    throw new TypeError(command ? `\`${command}\` is no command` : "a command is missing");
  }
  const known: readonly Option[] = OPTIONS[command];
  const types = Object.fromEntries(known.map((name) => [name, { type: "string" as const }]));
  const { tokens } = parseArgs({ args, options: types, strict: false, tokens: true });

  const options: CommandLine["options"] = {};
  let main: string | undefined;
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (main !== undefined) throw new TypeError(`unexpected argument \`${token.value}\``);
      main = token.value;
      if (command === "run") return { command, options, main, args: args.slice(token.index + 1) };
    } else if (token.kind === "option") {
      if (token.name === "h" || token.name === "help") return "help";
      const name = known.find((option) => option === token.name);
      if (!name) throw new TypeError(`\`${command}\` has no option \`${token.rawName}\``);
      if (token.value === undefined) throw new TypeError(`\`${token.rawName}\` needs a value`);
      options[name] = [...(options[name] ?? []), token.value];
    }
  }
  if (main === undefined) throw new TypeError("TARGET.py is missing");
  return { command, options, main, args: [] };
}
