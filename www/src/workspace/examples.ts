/** The examples, which are the repository's own files. */

import { isPython } from "./files";
import { arranged, language, matching } from "./texts";
import { newWorkspace, type Workspace } from "./workspace";

const TEXTS = import.meta.glob<string>(
  [
    "../../../{examples,bench/corpus}/{tutorial,vm}/*.*",
    "../../../bench/corpus/vm.py",
    "!**/*.{out,pyc}",
  ],
  { query: "?raw", import: "default", eager: true },
);

export interface Example {
  id: string;
  name: string;
  load(): Promise<Workspace>;
}

interface Loaded extends Example {
  workspace: Workspace;
}

interface Step extends Loaded {
  title: string;
  paragraphs: string[];
}

function loaded(id: string, workspace: Workspace): Loaded {
  return { id, name: workspace.name, workspace, load: async () => workspace };
}

function later(id: string, name: string, ...first: string[]): Example {
  const load = async () => arranged(name, language((await import("./languages")).TEXTS, id), first);
  return { id, name, load };
}

const DOCSTRING = /^"""([\s\S]*?)"""/;

function tutorial(): Step[] {
  const all = matching(TEXTS, /\/examples\/tutorial\/(.+)$/);
  const guests = all.filter((file) => !isPython(file));
  return all.filter(isPython).map((step, index) => {
    const docstring = DOCSTRING.exec(step.text)?.[1] ?? "";
    const [heading = "", ...paragraphs] = docstring.trim().split(/\n\s*\n/);
    const title = heading.replace(
      /^Step \d+\W*(.)(.*?)\.?$/s,
      (_, first, rest) => first.toUpperCase() + rest,
    );
    const workspace = arranged(`Step ${index + 1}: ${title}`, [step, ...guests]);
    return { ...loaded(`step${index + 1}`, workspace), title, paragraphs };
  });
}

export const STEPS = tutorial();

/** In a step of the tutorial, the numbers of the lines of code that the step before lacks. */
export function newLines(example: string | undefined, text: string): number[] {
  const before = STEPS[STEPS.findIndex(({ id }) => id === example) - 1]?.workspace.files[0];
  if (!before) return [];
  const known = new Set(before.text.split("\n"));
  const lesson = DOCSTRING.exec(text)?.[0].split("\n").length ?? 0;
  return text
    .split("\n")
    .flatMap((line, index) => (index < lesson || known.has(line) ? [] : [index + 1]));
}

export const DEFAULT = loaded("vm", arranged("Bytecode VM", language(TEXTS, "vm"), ["julia.vm"]));

export const LANGUAGES = [
  DEFAULT,
  later("bf", "Brainfuck", "factorial.bf"),
  later("regex", "Regular expressions"),
  later("lisp", "Scheme", "perfect.scm"),
  later("lox", "Lox", "lox.py", "mandelbrot.lox"),
];

function shader(id: string, name: string): Example {
  const pattern = new RegExp(`/shaders/(${id}\\.py)$`);
  const load = async () => arranged(name, matching((await import("./languages")).TEXTS, pattern));
  return { id, name, load };
}

export const SHADERS = [
  shader("materials", "Changing materials"),
  shader("pool", "Rain on a pool"),
  shader("silk", "Silk in the wind"),
];

export const EXAMPLES = [...STEPS, ...LANGUAGES, ...SHADERS];

const EMPTY = 'def main(argv):\n    print "Hello"\n    return 0\n';

export const BLANK = newWorkspace("Untitled", [{ name: "main.py", text: EMPTY }], "main.py");
