/**
 * `run --watch`. The files are polled, as the native command's are: that also sees a missing module
 * appear, and an editor that saves by renaming. `web/tests/watch.test.js` tests both.
 */

import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { DRAFT_PREFIX, WATCH_PERIOD_MS } from "../generated/command.js";
import { listing, pathOf, type Use } from "./system.js";

/** A file or a folder as it was when the program first looked, or a path that it changes. */
export type Access = { path: string } & (
  | { stamp: string }
  | { names: string[] }
  | { isOutput: true }
);

function stamp(path: string): string {
  try {
    const stats = statSync(pathOf(path));
    return stats.isFile() ? `${stats.size} ${stats.mtimeMs}` : "other";
  } catch {
    return "";
  }
}

function namesIn(folder: string): string[] {
  try {
    return listing(folder).filter((name) => !name.startsWith(DRAFT_PREFIX));
  } catch {
    return [];
  }
}

/** For the worker: tells once of each use of a path. */
export function reporter(tell: (access: Access) => void): (path: string, use: Use) => void {
  const told = new Set<string>();
  return (path, use) => {
    if (told.has(`${use} ${path}`)) return;
    told.add(`${use} ${path}`);
    if (use === "change") tell({ path, isOutput: true });
    else tell(use === "list" ? { path, names: namesIn(path) } : { path, stamp: stamp(path) });
  };
}

/** The paths that are no longer as they were. */
function changesOf(access: Access): string[] {
  const { path } = access;
  if ("stamp" in access) return access.stamp === stamp(path) ? [] : [path];
  if (!("names" in access)) return [];
  const [before, after] = [new Set(access.names), new Set(namesIn(path))];
  const differs = (name: string) => before.has(name) !== after.has(name);
  return [...before, ...after].filter(differs).map((name) => join(path, name));
}

/** For the main thread: the path of the first file to change. `accesses` may grow meanwhile. */
export async function firstChange(accesses: Access[]): Promise<string> {
  const pause = () => new Promise((resolve) => setTimeout(resolve, WATCH_PERIOD_MS));
  function firstForeign(paths: string[]): string | undefined {
    const outputs = new Set(
      accesses.filter((it) => "isOutput" in it).map(({ path }) => resolve(path)),
    );
    return paths.find((path) => !outputs.has(resolve(path)));
  }
  for (;;) {
    await pause();
    const changed = accesses.flatMap(changesOf);
    if (firstForeign(changed) === undefined) continue;
    // An editor may save in several steps, and the worker may be about to say that it wrote the file.
    await pause();
    const path = firstForeign(changed);
    if (path !== undefined) return path;
  }
}
