/** The examples, which are the repository's own files. */

import { isPython, newWorkspace, type SourceFile, type Workspace } from "./workspace";

const TEXTS = import.meta.glob<string>(
  ["../../../{examples,bench/corpus}/**/*.*", "!**/*.{out,md,pyc}", "!**/embedding/**"],
  { query: "?raw", import: "default", eager: true },
);

export interface Example {
  id: string;
  workspace: Workspace;
  /** Of a step of the tutorial. */
  lesson?: { title: string; paragraphs: string[] };
}

/** The files whose path matches, named by the pattern's group. */
function files(pattern: RegExp): SourceFile[] {
  return Object.entries(TEXTS).flatMap(([path, text]) => {
    const name = pattern.exec(path)?.[1];
    return name ? [{ name, text }] : [];
  });
}

function example(id: string, name: string, all: SourceFile[], ...first: string[]): Example {
  const rank = (file: SourceFile) => (first.includes(file.name) ? 0 : 1);
  const ordered = all.toSorted((a, b) => rank(a) - rank(b));
  return { id, workspace: newWorkspace(name, ordered, ordered.find(isPython)?.name ?? "") };
}

/** An interpreter of the corpus, with the examples' guest programs and then its own. */
const corpus = (name: string) => [
  ...files(new RegExp(`/corpus/(${name}\\.py)$`)),
  ...files(new RegExp(`/examples/${name}/(.+)$`)),
  ...files(new RegExp(`/corpus/${name}/(.+)$`)),
];

function tutorial(): Example[] {
  const all = files(/\/examples\/tutorial\/(.+)$/);
  const guests = all.filter((file) => !isPython(file));
  return all.filter(isPython).map((step, index) => {
    const docstring = /"""([\s\S]*?)"""/.exec(step.text)?.[1] ?? "";
    const [heading = "", ...paragraphs] = docstring.trim().split(/\n\s*\n/);
    const title = heading.replace(
      /^Step \d+\W*(.)(.*?)\.?$/s,
      (_, first, rest) => first.toUpperCase() + rest,
    );
    const name = `Step ${index + 1}: ${title}`;
    return {
      ...example(`step${index + 1}`, name, [step, ...guests]),
      lesson: { title, paragraphs },
    };
  });
}

export const STEPS = tutorial();

export const DEFAULT = example(
  "bf",
  "Brainfuck",
  files(/\/examples\/(?:bf\/)?(bf\.py|[^/]+\.bf)$/),
  "factorial.bf",
);

export const LANGUAGES = [
  DEFAULT,
  example("regex", "Regular expressions", corpus("regex")),
  example("lisp", "Scheme", corpus("lisp"), "perfect.scm"),
  example("vm", "Bytecode VM", corpus("vm"), "julia.vm"),
  example("lox", "Lox", files(/\/examples\/lox\/(.+)$/), "lox.py", "mandelbrot.lox"),
].filter(({ workspace }) => workspace.main);

export const EXAMPLES = [...STEPS, ...LANGUAGES];

const EMPTY = 'def main(argv):\n    print "Hello"\n    return 0\n';

export const BLANK = newWorkspace("Untitled", [{ name: "main.py", text: EMPTY }], "main.py");
