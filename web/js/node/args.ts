/** The command line, which is the native command's. */

import { type ParseArgsConfig, parseArgs } from "node:util";

export const HELP = `Runs an interpreter written in RPython as a virtual machine with a meta-tracing JIT

Usage: kindling run [OPTIONS] TARGET.py [ARG...]
       kindling build [OPTIONS] TARGET.py -o FILE
       kindling check [--format text|json] [OPTIONS] TARGET.py
       kindling dump --stage NAME [--function NAME] [--format text|dot] [OPTIONS] TARGET.py
       kindling shader [--vertex | --uniforms] [OPTIONS] TARGET.py

Options:
      --path DIR         One more import root, after the target's folder and before PYTHONPATH
      --target-arg ARG   One more argument for the program's target() function
      --gc POLICY        How memory is managed: \`generational\`, or \`refcount\`, which has no JIT
  -h, --help             Print help
  -V, --version          Print version

Options of run:
      --jit PARAMS       \`off\`, or parameters such as threshold=3,trace_eagerness=2
      --stats FILE       Write times and counts as JSON
      --jit-log FILE     Write the JIT's events as JSON Lines
      --max-memory SIZE  The memory that the program may use, such as 256M
      --timeout SECONDS  Stop after this long, import time included
      --gc-stress N      Collect garbage at every Nth allocation
      --watch            Start again whenever a file that the program has read changes
      --no-cache         Accepted as the native command does; this one keeps no cache

Options of build:
  -o, --output FILE      The file to write, which \`run\` takes in place of TARGET.py
      --max-memory SIZE, --timeout SECONDS

Options of shader, which prints the module's fragment shader as GLSL:
      --vertex           Print the vertex shader instead
      --uniforms         Print the layout of the uniforms instead, as JSON
      --timeout SECONDS

Examples:
  kindling run --jit threshold=100 --stats stats.json bf.py hello.bf
  kindling build bf.py -o bf.kindling
  kindling run bf.kindling hello.bf
`;

const COMMON = ["path", "target-arg", "gc"] as const;
const OPTIONS = {
  run: [...COMMON, "jit", "stats", "jit-log", "max-memory", "timeout", "gc-stress"],
  build: [...COMMON, "output", "max-memory", "timeout"],
  check: [...COMMON, "format"],
  dump: [...COMMON, "stage", "function", "format"],
  shader: [...COMMON, "timeout"],
} as const;

const FLAGS: Partial<Record<Command, string[]>> = {
  run: ["watch", "no-cache"],
  shader: ["vertex", "uniforms"],
};

type Command = keyof typeof OPTIONS;
type Option = (typeof OPTIONS)[Command][number];

export interface CommandLine {
  command: Command;
  options: Partial<Record<Option, string[]>>;
  flags: string[];
  main: string;
  /** What follows the target of `run`. */
  args: string[];
}

function isCommand(name: string): name is Command {
  return Object.hasOwn(OPTIONS, name);
}

/** Throws a `TypeError` for wrong usage. */
export function parse([command = "", ...args]: string[]): CommandLine | "help" | "version" {
  if (["-h", "--help", "help"].includes(command)) return "help";
  if (["-V", "--version"].includes(command)) return "version";
  if (!isCommand(command)) {
    throw new TypeError(command ? `\`${command}\` is no command` : "a command is missing");
  }
  const known: readonly Option[] = OPTIONS[command];
  const types: ParseArgsConfig["options"] = {};
  for (const name of known)
    types[name] = { type: "string", ...(name === "output" && { short: "o" }) };
  const { tokens } = parseArgs({ args, options: types, strict: false, tokens: true });

  const options: CommandLine["options"] = {};
  const flags: string[] = [];
  let main: string | undefined;
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (main !== undefined) throw new TypeError(`unexpected argument \`${token.value}\``);
      main = token.value;
      if (command === "run")
        return { command, options, flags, main, args: args.slice(token.index + 1) };
    } else if (token.kind === "option") {
      if (token.name === "h" || token.name === "help") return "help";
      if (FLAGS[command]?.includes(token.name)) {
        if (token.inlineValue) throw new TypeError(`\`${token.rawName}\` takes no value`);
        flags.push(token.name);
        continue;
      }
      const name = known.find((option) => option === token.name);
      if (!name) throw new TypeError(`\`${command}\` has no option \`${token.rawName}\``);
      if (token.value === undefined) throw new TypeError(`\`${token.rawName}\` needs a value`);
      options[name] = [...(options[name] ?? []), token.value];
    }
  }
  if (main === undefined) throw new TypeError("TARGET.py is missing");
  return { command, options, flags, main, args: [] };
}
