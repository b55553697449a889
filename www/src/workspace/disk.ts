/** Files that come from the user's disk, and go to it, byte for byte. */

import { attempt } from "../attempt";
import { size } from "../format";
import { download } from "./download";
import { bytesOf, clashAmong, fileOf, type SourceFile, topFolder } from "./files";
import { projectOf } from "./project";
import { parseWorkspace, settingsJson, type Workspace } from "./workspace";
import { filesInZip, type UnreadFile, zipOf } from "./zip";

/** The name of a zip's settings file. It gets a number if a file of the user's has the name. */
const SETTINGS = /^kindling(\.\d+)?\.json$/;
/** A workspace's size is capped, since every edit saves it and every check copies it to a worker. */
const MOST_BYTES = 100e6;
/** Version control's own folders, and the resource forks that macOS adds to a zip. */
const LEFT_OUT = /(^|\/)(\.git|\.hg|\.svn|__MACOSX)\//;

function settingsName(files: SourceFile[]): string {
  const names = files.map(({ name }) => name);
  let name = "kindling.json";
  for (let number = 2; names.some((other) => `${other}/`.startsWith(`${name}/`)); number++) {
    name = `kindling.${number}.json`;
  }
  return name;
}

export async function downloadZip(workspace: Workspace): Promise<void> {
  const settings = { name: settingsName(workspace.files), text: settingsJson(workspace) };
  const zip = await zipOf([settings, ...workspace.files].map((file) => [file.name, bytesOf(file)]));
  const name = workspace.name.toLowerCase().replace(/[^\p{L}\d]+/gu, "-");
  download(`${name}.zip`, zip, "application/zip");
}

const isZip = (file: File) => /\.zip$/i.test(file.name) && !file.webkitRelativePath;

async function listed(file: File): Promise<UnreadFile[]> {
  const read = async () => new Uint8Array(await file.arrayBuffer());
  if (!isZip(file)) return [{ path: file.webkitRelativePath || file.name, size: file.size, read }];
  const entries = await filesInZip(file);
  if (entries.length === 0) throw new Error(`${file.name} is empty`);
  return entries;
}

/** Takes off the folder that all the files are in, unless they import it as a package. */
function unwrapped(files: SourceFile[]): SourceFile[] {
  const top = topFolder(files.map(({ name }) => name));
  const imports = (text: string) => [...text.matchAll(/^[ \t\uFEFF]*(?:from|import)[ \t]+(\w+)/gm)];
  const isImported =
    files.some(({ name }) => name === `${top}__init__.py`) &&
    !files.some(({ name }) => name === `${top}${top.slice(0, -1)}.py`) &&
    files.some(({ text }) => imports(text).some(([, name]) => `${name}/` === top));
  return isImported ? files : files.map((file) => ({ ...file, name: file.name.slice(top.length) }));
}

export interface DiskFiles {
  files: SourceFile[];
  /** The kinds of folder that were passed over, such as `.git`. */
  leftOut: string[];
}

/** Reads all the files or none. It rejects with a phrase for the user. */
export async function readFiles(chosen: File[]): Promise<DiskFiles> {
  if (chosen.length === 0) throw new Error("the folder is empty");
  // Each zip has a top folder of its own.
  const groups = [
    chosen.filter((file) => !isZip(file)),
    ...chosen.filter(isZip).map((zip) => [zip]),
  ];
  const [files, leftOut] = [[] as SourceFile[][], new Set<string>()];
  let total = 0;
  for (const group of groups) {
    const own: SourceFile[] = [];
    for (const { path, size: bytes, read } of (await Promise.all(group.map(listed))).flat()) {
      const folder = LEFT_OUT.exec(path)?.[2];
      total += folder ? 0 : bytes;
      if (total > MOST_BYTES) throw new Error(`with ${path} it has over ${size(MOST_BYTES)}`);
      if (folder) leftOut.add(folder);
      else own.push(fileOf(path, await read()));
    }
    files.push(unwrapped(own));
  }
  const clash = clashAmong(files.flat().map(({ name }) => name));
  if (clash) throw new Error(clash);
  leftOut.delete("__MACOSX");
  return { files: files.flat(), leftOut: [...leftOut] };
}

/** Undefined if none of the files is Python. */
export function workspaceOf(all: SourceFile[], folder?: string): Workspace | undefined {
  for (const file of all.filter(({ name }) => SETTINGS.test(name))) {
    const settings = attempt(() => parseWorkspace(file.text.replace(/^\uFEFF/, "")));
    // A settings file that lists files is a whole saved workspace, and is kept as an ordinary file.
    if (settings?.files.length === 0) {
      return { ...settings, files: all.filter((other) => other !== file) };
    }
  }
  return projectOf(all, folder);
}
