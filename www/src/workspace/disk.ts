/** Files that come from the user's disk, and go to it. */

import { strToU8, unzipSync, zipSync } from "fflate";
import { attempt } from "./saved";
import {
  isPython,
  newWorkspace,
  parseWorkspace,
  type SourceFile,
  type Workspace,
} from "./workspace";

/** In a zip, the workspace without its files. */
const SETTINGS = "kindling.json";
const MOST_BYTES = 2 << 20;

export function download(name: string, bytes: Uint8Array, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes.slice()], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function downloadZip(workspace: Workspace): void {
  const settings = { name: SETTINGS, text: JSON.stringify({ ...workspace, files: [] }, null, 2) };
  const entries = [settings, ...workspace.files].map(({ name, text }) => [name, strToU8(text)]);
  const name = workspace.name.toLowerCase().replace(/[^\p{L}\d]+/gu, "-");
  download(`${name}.zip`, zipSync(Object.fromEntries(entries)), "application/zip");
}

const bytesOf = async (file: File) => new Uint8Array(await file.arrayBuffer());

const isHidden = (path: string) => /(^|\/)(\.|__pycache__\/)|\.pyc$|\/$/.test(path);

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

  for (const file of chosen) {
    const name = file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
    if (name.endsWith(".zip") && !file.webkitRelativePath) {
      const entries = unzipSync(await bytesOf(file), {
        filter: (entry) => wanted(entry.name, entry.originalSize),
      });
      for (const [path, bytes] of Object.entries(entries)) add(path, bytes);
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

  const modules = all.filter(isPython);
  const defining = (name: string) =>
    modules.find(({ text }) => `\n${text}`.includes(`\ndef ${name}(`));
  const main = defining("target") ?? defining("entry_point") ?? defining("main") ?? modules[0];
  return main && newWorkspace(folder || main.name, all, main.name);
}
