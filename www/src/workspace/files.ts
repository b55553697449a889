/** The files of a workspace, and the rules for their names. */

import { attempt } from "../attempt";

export interface SourceFile {
  name: string;
  /** With its byte-order mark and its own line endings, so that it encodes to the file's bytes. */
  text: string;
  /**
   * The content of a file that the editor can't hold: one that is binary, large or not UTF-8. Its
   * `text` is then only for reading, and may be empty.
   */
  bytes?: Uint8Array;
}

/** The size up to which a file is shown. */
const MOST_TEXT_BYTES = 2 << 20;

export function fileOf(name: string, bytes: Uint8Array): SourceFile {
  if (bytes.length > MOST_TEXT_BYTES || bytes.includes(0)) return { name, text: "", bytes };
  const decode = (fatal: boolean) =>
    new TextDecoder("utf-8", { fatal, ignoreBOM: true }).decode(bytes);
  const text = attempt(() => decode(true));
  return text === undefined ? { name, text: decode(false), bytes } : { name, text };
}

export const contentOf = ({ text, bytes }: SourceFile) => bytes ?? text;

export const bytesOf = ({ text, bytes }: SourceFile) => bytes ?? new TextEncoder().encode(text);

export function sameContent(a: SourceFile | undefined, b: SourceFile | undefined): boolean {
  if (!a || !b || a.bytes === b.bytes) return a?.text === b?.text;
  const [ours, theirs] = [a.bytes, b.bytes];
  if (!ours || ours.length !== theirs?.length) return false;
  return ours.every((byte, at) => byte === theirs[at]);
}

export function sameFiles(a: SourceFile[], b: SourceFile[]): boolean {
  const others = byName(b);
  return a.length === b.length && a.every((file) => sameContent(file, others.get(file.name)));
}

export const byName = (files: SourceFile[]) => new Map(files.map((file) => [file.name, file]));

export const fileTable = (files: SourceFile[]) =>
  Object.fromEntries(files.map((file) => [file.name, contentOf(file)]));

export const isPython = ({ name }: { name: string }) => name.endsWith(".py");

export const folderOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf("/")));

/** The folder that all the paths are in, with its slash, or else nothing. */
export function topFolder(paths: string[]): string {
  const top = /^[^/]+\//.exec(paths[0] ?? "")?.[0] ?? "";
  return paths.every((path) => path.startsWith(top)) ? top : "";
}

/** Why files of these names can't lie in one folder, if they can't. */
export function clashAmong(names: string[]): string | undefined {
  const taken = new Set<string>();
  for (const name of names) {
    if (taken.has(name)) return `the name ${name} is in use`;
    taken.add(name);
  }
  for (const name of names) {
    for (let folder = folderOf(name); folder; folder = folderOf(folder)) {
      if (taken.has(folder)) return `${folder} can't be both a file and the folder of ${name}`;
    }
  }
  return undefined;
}

/** The first of `name`, `name 2`, `name 3` and so on that is not taken. */
export function unusedName(name: string, taken: string[]): string {
  let unused = name;
  for (let number = 2; taken.includes(unused); number++) unused = `${name} ${number}`;
  return unused;
}
