/**
 * `run --watch`. The files are polled, as the native command's are: that also sees a missing module
 * appear, and an editor that saves by renaming.
 */

import { statSync } from "node:fs";

const PERIOD_MS = 100;

/** A file as it was when the program first looked. One that it writes has no stamp to keep to. */
export type Access = [path: string, stamp: string | undefined];

function stamp(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() ? `${stats.size} ${stats.mtimeMs}` : "";
  } catch {
    return "";
  }
}

/** For the worker: tells once of each file that is read, and once of each that is changed. */
export function reporter(tell: (access: Access) => void): (path: string, changes: boolean) => void {
  const isChanged = new Map<string, boolean>();
  return (path, changes) => {
    if (isChanged.get(path) || (isChanged.has(path) && !changes)) return;
    isChanged.set(path, changes);
    tell([path, changes ? undefined : stamp(path)]);
  };
}

/** For the main thread: the path of the first file to change. `files` may grow meanwhile. */
export async function firstChange(files: Map<Access[0], Access[1]>): Promise<string> {
  const pause = () => new Promise((resolve) => setTimeout(resolve, PERIOD_MS));
  for (;;) {
    await pause();
    const changed = [...files].find(([path, was]) => was !== undefined && was !== stamp(path));
    if (!changed) continue;
    // An editor may save in several steps, and the worker may be about to say that it wrote the file.
    await pause();
    if (files.get(changed[0]) !== undefined) return changed[0];
  }
}
