/** A system that holds only the files that it was given. */

import { Bytes } from "./bytes.js";
import {
  Descriptors,
  fail,
  isStandard,
  type Metadata,
  type OpenMode,
  STREAM,
  type System,
  seekTarget,
  sleep,
  type Whence,
} from "./system.js";
import type { Files, Stream } from "./types.js";

/** What a system starts with. */
export interface Contents {
  files?: Files;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
  maxFileSpace?: number;
}

/** Its connection with the host. */
export interface Terminal {
  write(bytes: Uint8Array, stream: Stream): void;
  isInterrupted(): boolean;
  /** In place of `stdin`. */
  read?(into: Uint8Array, deadline: number): number;
  sleep?(seconds: number): void;
}

export const DEAF: Terminal = { write() {}, isInterrupted: () => false };
const FILE_SPACE = 256 << 20;
/** What a file or a folder counts as, beside its name and its content. */
const ENTRY_SIZE = 512;

class File extends Bytes {
  modified = Date.now() / 1000;
  /** Where it was given, as long as it is unchanged. */
  givenAs: string | undefined;
  openings = 0;
  isRemoved = false;

  touch(): void {
    this.modified = Date.now() / 1000;
    this.givenAs = undefined;
  }
}

type Folder = Map<string, Entry>;
type Entry = File | Folder;

interface OpenFile {
  entry: Entry;
  mode: Partial<OpenMode>;
  position: number;
}

function namesOf(path: string): string[] {
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names;
}

function asFolder(entry: Entry): Folder {
  return entry instanceof File ? fail("ENOTDIR") : entry;
}

function asFile(entry: Entry): File {
  return entry instanceof File ? entry : fail("EISDIR");
}

function metadataOf(entry: Entry): Metadata {
  if (entry instanceof File) return { ...STREAM, size: entry.size, modified: entry.modified };
  return { ...STREAM, isDirectory: true };
}

export class MemorySystem implements System {
  readonly #root: Folder = new Map();
  readonly #open = new Descriptors<OpenFile>();
  readonly #stdin: OpenFile;
  readonly #env: Record<string, string>;
  readonly #terminal: Terminal;
  #freeSpace: number;
  deadline = Infinity;

  constructor({ files = {}, env = {}, stdin = "", maxFileSpace }: Contents, terminal = DEAF) {
    for (const [path, content] of Object.entries(files)) this.#add(path, content);
    this.#stdin = { entry: new File(stdin, "stdin"), mode: { read: true }, position: 0 };
    this.#env = env;
    this.#terminal = terminal;
    this.#freeSpace = maxFileSpace ?? FILE_SPACE;
  }

  /** The files that are not as they were given. */
  written(): Record<string, Uint8Array> {
    const files: [string, Uint8Array][] = [];
    const folders: [string, Folder][] = [["", this.#root]];
    for (const [prefix, folder] of folders) {
      for (const [name, entry] of folder) {
        const path = prefix + name;
        if (!(entry instanceof File)) folders.push([`${path}/`, entry]);
        else if (entry.givenAs !== path) files.push([path, entry.bytes.slice()]);
      }
    }
    return Object.fromEntries(files);
  }

  /** Takes space, or gives it back. */
  #spend(bytes: number): void {
    if (bytes > this.#freeSpace) fail("ENOSPC");
    this.#freeSpace -= bytes;
  }

  #create(folder: Folder, name: string, entry: Entry): void {
    this.#spend(ENTRY_SIZE + name.length);
    folder.set(name, entry);
  }

  #delete(folder: Folder, name: string): void {
    const entry = folder.get(name);
    if (!entry) return;
    folder.delete(name);
    this.#spend(-(ENTRY_SIZE + name.length));
    if (entry instanceof File) entry.isRemoved = true;
    this.#reclaim(entry);
  }

  /** A file that is removed takes space for as long as it is open. */
  #reclaim(entry: Entry): void {
    if (entry instanceof File && entry.isRemoved && entry.openings === 0) this.#spend(-entry.size);
  }

  #add(path: string, content: string | Uint8Array): void {
    const names = namesOf(path);
    const last = names.pop();
    let folder = this.#root;
    for (const name of names) {
      const entry = folder.get(name) ?? new Map();
      if (entry instanceof File) throw new TypeError(`\`${path}\` lies inside a file`);
      folder.set(name, entry);
      folder = entry;
    }
    if (last === undefined || folder.get(last) instanceof Map) {
      throw new TypeError(`\`${path}\` is a folder, so it can't be a file`);
    }
    const file = new File(content, path);
    file.givenAs = [...names, last].join("/");
    folder.set(last, file);
  }

  #walk(names: string[]): Entry {
    const step = (entry: Entry, name: string) => asFolder(entry).get(name) ?? fail("ENOENT");
    return names.reduce(step, this.#root);
  }

  #find(path: string): Entry {
    return path === "" ? fail("ENOENT") : this.#walk(namesOf(path));
  }

  /** The folder that holds the path, and its name there. */
  #place(path: string): [Folder, string] {
    const names = namesOf(path);
    const name = names.pop() ?? fail(path === "" ? "ENOENT" : "EACCES");
    return [asFolder(this.#walk(names)), name];
  }

  readFile(path: string): Uint8Array {
    return asFile(this.#find(path)).bytes;
  }

  metadata(path: string): Metadata {
    return metadataOf(this.#find(path));
  }

  listDirectory(path: string): string[] {
    return [...asFolder(this.#find(path)).keys()];
  }

  createDirectory(path: string): void {
    const [folder, name] = this.#place(path);
    if (folder.has(name)) fail("EEXIST");
    this.#create(folder, name, new Map());
  }

  removeDirectory(path: string): void {
    if (asFolder(this.#find(path)).size > 0) fail("ENOTEMPTY");
    this.#delete(...this.#place(path));
  }

  removeFile(path: string): void {
    asFile(this.#find(path));
    this.#delete(...this.#place(path));
  }

  rename(from: string, to: string): void {
    const entry = this.#find(from);
    const [[source, oldName], [folder, newName]] = [this.#place(from), this.#place(to)];
    const replaced = folder.get(newName);
    if (replaced === entry) return;
    if (replaced && entry instanceof File) asFile(replaced);
    else if (replaced && asFolder(replaced).size > 0) fail("ENOTEMPTY");
    if (
      namesOf(to)
        .join("/")
        .startsWith(`${namesOf(from).join("/")}/`)
    )
      fail("EINVAL");
    this.#spend(newName.length - oldName.length);
    this.#delete(folder, newName);
    source.delete(oldName);
    folder.set(newName, entry);
  }

  currentDirectory(): string {
    return "/";
  }

  open(path: string, mode: OpenMode): number {
    if (mode.create) {
      const [folder, name] = this.#place(path);
      if (!folder.has(name)) this.#create(folder, name, new File());
      else if (mode.exclusive) fail("EEXIST");
    }
    const entry = this.#find(path);
    if (mode.write) asFile(entry);
    const descriptor = this.#open.add({ entry, mode, position: 0 });
    if (!(entry instanceof File)) return descriptor;
    entry.openings++;
    if (mode.truncate) {
      this.#spend(-entry.size);
      entry.clear();
      entry.touch();
    }
    return descriptor;
  }

  close(descriptor: number): void {
    if (isStandard(descriptor)) return;
    const { entry } = this.#open.remove(descriptor);
    if (entry instanceof File) entry.openings--;
    this.#reclaim(entry);
  }

  read(descriptor: number, into: Uint8Array): number {
    if (descriptor === 0 && this.#terminal.read) return this.#terminal.read(into, this.deadline);
    const open = descriptor === 0 ? this.#stdin : this.#open.get(descriptor);
    if (!open.mode.read) fail("EBADF");
    const bytes = asFile(open.entry).bytes.subarray(open.position, open.position + into.length);
    into.set(bytes);
    open.position += bytes.length;
    return bytes.length;
  }

  write(descriptor: number, bytes: Uint8Array): void {
    if (descriptor === 1 || descriptor === 2) {
      this.#terminal.write(bytes, descriptor === 1 ? "stdout" : "stderr");
      return;
    }
    const open = this.#open.get(descriptor);
    const file = open.mode.write ? asFile(open.entry) : fail("EBADF");
    if (open.mode.append) open.position = file.size;
    this.#spend(Math.max(0, open.position + bytes.length - file.size));
    file.write(open.position, bytes);
    file.touch();
    open.position += bytes.length;
  }

  seek(descriptor: number, by: number, from: Whence): number {
    const open = isStandard(descriptor) ? fail("ESPIPE") : this.#open.get(descriptor);
    open.position = seekTarget(open.position, metadataOf(open.entry).size, by, from);
    return open.position;
  }

  descriptorMetadata(descriptor: number): Metadata {
    return isStandard(descriptor) ? STREAM : metadataOf(this.#open.get(descriptor).entry);
  }

  isTerminal(): boolean {
    return false;
  }

  sleep(seconds: number): void {
    if (this.#terminal.sleep) this.#terminal.sleep(seconds);
    else sleep(seconds);
  }

  isInterrupted(): boolean {
    return this.#terminal.isInterrupted();
  }

  environment(): [string, string][] {
    return Object.entries(this.#env).map(([name, value]) => [name, String(value)]);
  }
}
