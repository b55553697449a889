/** Parses the command line by the table that is generated from the native command's declaration. */

import { type ParseArgsConfig, parseArgs } from "node:util";
import { COMMANDS, HELP, NATIVE_ONLY } from "../generated/command.js";

export type Subcommand = keyof typeof COMMANDS;

interface OptionRule {
  /** An option that is given twice keeps its last value, unless it is a `list`. */
  kind: "flag" | "value" | "list";
  short?: string;
  required?: true;
  default?: string;
  choices?: readonly string[];
  conflicts?: readonly string[];
  /** Whether its value may look like an option. */
  hyphens?: true;
}

type ValueOf<Rule> = Rule extends { kind: "flag" }
  ? true | undefined
  : Rule extends { kind: "list" }
    ? string[] | undefined
    : Rule extends { required: true } | { default: string }
      ? string
      : string | undefined;

type Values<Rules> = { [Name in keyof Rules]: ValueOf<Rules[Name]> };

export interface CommandLine<Name extends Subcommand> {
  command: Name;
  options: Values<(typeof COMMANDS)[Name]["options"]>;
  main: string;
  /** What follows the target of `run`. */
  args: string[];
}

function subcommand(name: string | undefined): Subcommand {
  if (name === undefined) throw new TypeError("a command is missing");
  if (Object.hasOwn(COMMANDS, name)) return name as Subcommand;
  const isNative = NATIVE_ONLY.some((other) => other === name);
  throw new TypeError(
    isNative ? `only the native command has \`${name}\`` : `\`${name}\` is no command`,
  );
}

/** Returns the text to print for `--help` and `--version`. Throws a `TypeError` for wrong usage. */
export function parse(
  [first, ...words]: string[],
  version: () => string,
): CommandLine<Subcommand> | string {
  if (first === "help" && words.length > 0) return COMMANDS[subcommand(words[0])].help;
  if (first === "help" || first === "-h" || first === "--help") return HELP;
  if (first === "-V" || first === "--version") return version();
  const command = subcommand(first);
  const { help, takesArguments } = COMMANDS[command];
  const rules = new Map<string, OptionRule>(Object.entries(COMMANDS[command].options));

  const types: ParseArgsConfig["options"] = { help: { type: "boolean", short: "h" } };
  for (const [name, { kind, short }] of rules) {
    types[name] = { type: kind === "flag" ? "boolean" : "string", ...(short && { short }) };
  }
  // A strict parse would also refuse the program's own arguments.
  const { tokens } = parseArgs({ args: words, options: types, strict: false, tokens: true });

  const given = new Map<string, string[]>();
  let [main, args]: [string | undefined, string[]] = [undefined, []];
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (main !== undefined) throw new TypeError(`unexpected argument \`${token.value}\``);
      main = token.value;
      if (!takesArguments) continue;
      args = words.slice(token.index + 1);
      break;
    }
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (name === "help") return help;
    const rule = rules.get(name);
    if (!rule) throw new TypeError(`\`${command}\` has no option \`${rawName}\``);
    const isOption = !inlineValue && !rule.hyphens && /^-./.test(value ?? "");
    if (rule.kind === "flag" ? inlineValue : value === undefined || isOption) {
      throw new TypeError(`\`${rawName}\` ${rule.kind === "flag" ? "takes no" : "needs a"} value`);
    }
    given.set(name, [...(given.get(name) ?? []), value ?? ""]);
  }
  if (main === undefined) throw new TypeError("the program's file is missing");
  const options = [...rules].map(([name, rule]) => [name, checkedValue(name, rule, given)]);
  return { command, options: Object.fromEntries(options), main, args };
}

function checkedValue(name: string, rule: OptionRule, given: Map<string, string[]>) {
  const { kind, required, choices, conflicts } = rule;
  const values = given.get(name);
  if (!values && required) throw new TypeError(`\`--${name}\` is missing`);
  if (!values) return rule.default;
  const rival = conflicts?.find((other) => given.has(other));
  if (rival) throw new TypeError(`give only one of \`--${name}\` and \`--${rival}\``);
  const wrong = values.find((value) => choices && !choices.includes(value));
  if (wrong !== undefined) {
    throw new TypeError(
      `\`${wrong}\` is no value of \`--${name}\`; they are ${choices?.join(", ")}`,
    );
  }
  return kind === "flag" || (kind === "list" ? values : values.at(-1));
}
