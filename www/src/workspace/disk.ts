/** Files that come from the user's disk, and go to it. */

import { strToU8, unzipSync, zipSync } from "fflate";
import { download } from "./download";
import { projectOf } from "./project";
import { attempt } from "./saved";
import { parseWorkspace, type SourceFile, type Workspace } from "./workspace";

/** In a zip, the workspace without its files. */
const SETTINGS = "kindling.json";
const MOST_BYTES = 2 << 20;

export function downloadZip(workspace: Workspace): void {
  const settings = { name: SETTINGS, text: JSON.stringify({ ...workspace, files: [] }, null, 2) };
  const entries = [settings, ...workspace.files].map(({ name, text }) => [name, strToU8(text)]);
  const name = workspace.name.toLowerCase().replace(/[^\p{L}\d]+/gu, "-");
  download(`${name}.zip`, zipSync(Object.fromEntries(entries)), "application/zip");
}

const bytesOf = async (file: File) => new Uint8Array(await file.arrayBuffer());

const isHidden = (path: string) => /(^|\/)(\.|__pycache__\/|__MACOSX\/)|\.pyc$|\/$/.test(path);

/** The folder that all the paths are in, unless it is a package and so must keep its name. */
function topFolder(paths: string[]): string {
  const top = /^[^/]+\//.exec(paths[0] ?? "")?.[0] ?? "";
  const isWrapper = paths.every((path) => path.startsWith(top) && path !== `${top}__init__.py`);
  return isWrapper ? top : "";
}

/** Hidden files are passed over. Those that are large or are not text are named in `skipped`. */
export async function readFiles(chosen: File[]) {
  const files = new Map<string, SourceFile>();
  const skipped: string[] = [];
  const decoder = new TextDecoder("utf-8", { fatal: true });

  function wanted(name: string, size: number): boolean {
    if (isHidden(name)) return false;
    if (size > MOST_BYTES) skipped.push(name);
    return size <= MOST_BYTES;
  }
  function add(name: string, bytes: Uint8Array): void {
    const text = attempt(() => decoder.decode(bytes));
    if (text === undefined || text.includes("\0")) skipped.push(name);
    else files.set(name, { name, text });
  }

  const top = topFolder(chosen.map((file) => file.webkitRelativePath));
  for (const file of chosen) {
    const name = file.webkitRelativePath.slice(top.length) || file.name;
    if (name.endsWith(".zip") && !file.webkitRelativePath) {
      const entries = unzipSync(await bytesOf(file), {
        filter: (entry) => wanted(entry.name, entry.originalSize),
      });
      const inner = topFolder(Object.keys(entries));
      for (const [path, bytes] of Object.entries(entries)) add(path.slice(inner.length), bytes);
    } else if (wanted(name, file.size)) add(name, await bytesOf(file));
  }
  return { files: [...files.values()], skipped };
}

/** Undefined if none of the files is Python. */
export function workspaceOf(all: SourceFile[], folder?: string): Workspace | undefined {
  const settings = attempt(() =>
    parseWorkspace(all.find(({ name }) => name === SETTINGS)?.text ?? ""),
  );
  if (settings) return { ...settings, files: all.filter(({ name }) => name !== SETTINGS) };
  return projectOf(all, folder);
}
