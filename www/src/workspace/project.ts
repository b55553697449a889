/** Guesses how to run a project that has no settings file. */

import { join } from "shlex";
import { folderOf, isPython, type SourceFile } from "./files";
import { newWorkspace, type Workspace } from "./workspace";

const isHidden = (name: string) => /(^|\/)(\.|__pycache__\/)/.test(name);

/** Hidden files and tests, which are no part of the program to run. */
const isAside = (name: string) => isHidden(name) || /(^|\/)(tests?\/|test_)/.test(name);

const PAPERWORK =
  /(^|\/)(readme|licen[cs]e|copying|changelog|makefile|requirements|kindling\.)[^/]*$|\.(md|rst|toml|cfg|pyc)$/i;

/** The only candidate for a guest program, leaving out project metadata and files that the source names. */
function onlyGuest(files: SourceFile[]): string[] {
  const modules = files.filter(isPython);
  const isOpened = (name: string) => {
    const last = name.slice(name.lastIndexOf("/") + 1);
    return modules.some(({ text }) => text.includes(`${last}"`) || text.includes(`${last}'`));
  };
  const others = files.filter((file) => !isPython(file)).map(({ name }) => name);
  const guests = others.filter((name) => !isHidden(name) && !PAPERWORK.test(name));
  return guests.length === 1 ? guests.filter((name) => !isOpened(name)) : [];
}

/** The file with the best kind of entry point, outside the tests, nearest the top. */
function mainOf(modules: SourceFile[]): SourceFile | undefined {
  function rank({ name, text }: SourceFile): number {
    const entries = ["def target(", "def entry_point(", "def main(", "shader =", "if __name__ =="];
    const lines = text.split(/[\r\n\uFEFF]/);
    const kind = entries.findIndex((entry) => lines.some((line) => line.startsWith(entry)));
    return (kind < 0 ? 9000 : 100 * kind) + (isAside(name) ? 1000 : 0) + name.split("/").length;
  }
  return modules.map((file) => ({ file, rank: rank(file) })).toSorted((a, b) => a.rank - b.rank)[0]
    ?.file;
}

/** The folders that hold outermost packages. The main file's folder is searched anyway. */
function rootsOf(modules: SourceFile[], main: string): string[] {
  const inits = modules.filter(({ name }) => name.endsWith("/__init__.py") && !isAside(name));
  const packages = new Set(inits.map(({ name }) => folderOf(name)));
  const isOutside = (folder: string): boolean =>
    !folder || (!packages.has(folder) && isOutside(folderOf(folder)));
  const roots = new Set([...packages].map(folderOf).filter(isOutside));
  roots.delete(folderOf(main));
  return [...roots].map((root) => root || ".");
}

/** Undefined if none of the files is Python. */
export function projectOf(unsorted: SourceFile[], name?: string): Workspace | undefined {
  const files = unsorted.toSorted(
    (a, b) => Number(isHidden(a.name)) - Number(isHidden(b.name)) || (a.name < b.name ? -1 : 1),
  );
  const modules = files.filter(isPython);
  const main = mainOf(modules)?.name;
  if (main === undefined) return undefined;
  const workspace = newWorkspace(name || main, files, main);
  return { ...workspace, args: join(onlyGuest(files)), path: join(rootsOf(modules, main)) };
}
