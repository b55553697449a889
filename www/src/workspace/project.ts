/** Guesses how to run the files of a project that says nothing of it. */

import { join } from "shlex";
import { isPython, newWorkspace, type SourceFile, type Workspace } from "./workspace";

export const folderOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf("/")));

const isTest = (name: string) => /(^|\/)(tests?\/|test_)/.test(name);

/** The file with the best kind of entry point, outside the tests, nearest the top. */
function mainOf(modules: SourceFile[]): SourceFile | undefined {
  function rank({ name, text }: SourceFile): number {
    const entries = ["def target(", "def entry_point(", "def main(", "shader ="];
    const kind = entries.findIndex((entry) => `\n${text}`.includes(`\n${entry}`));
    return (kind < 0 ? 9000 : 100 * kind) + (isTest(name) ? 1000 : 0) + name.split("/").length;
  }
  return modules.map((file) => ({ file, rank: rank(file) })).toSorted((a, b) => a.rank - b.rank)[0]
    ?.file;
}

/** The folders that hold outermost packages. That of the main file is searched anyway. */
function rootsOf(modules: SourceFile[], main: string): string[] {
  const inits = modules.filter(({ name }) => name.endsWith("/__init__.py") && !isTest(name));
  const packages = new Set(inits.map(({ name }) => folderOf(name)));
  const isOutside = (folder: string): boolean =>
    !folder || (!packages.has(folder) && isOutside(folderOf(folder)));
  const roots = new Set([...packages].map(folderOf).filter(isOutside));
  roots.delete(folderOf(main));
  return [...roots].map((root) => root || ".");
}

/** Undefined if none of the files is Python. */
export function projectOf(unsorted: SourceFile[], name?: string): Workspace | undefined {
  const files = unsorted.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const modules = files.filter(isPython);
  const main = mainOf(modules)?.name;
  if (main === undefined) return undefined;
  const workspace = newWorkspace(name || main, files, main);
  // Of several other files, the first is as likely to be a licence as a guest program.
  const args = files.length - modules.length === 1 ? workspace.args : "";
  return { ...workspace, args, path: join(rootsOf(modules, main)) };
}
