/** A system that holds only the files that it was given. */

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
import type { Source, Stream } from "./types.js";

class File {
  #bytes: Uint8Array;
  size: number;
  modified = Date.now() / 1000;

  /** Copies `content`, since the program may write to it. */
  constructor(content: string | Uint8Array) {
    this.#bytes =
      typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content);
    this.size = this.#bytes.length;
  }

  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.size);
  }

  write(position: number, bytes: Uint8Array): void {
    const end = position + bytes.length;
    if (end > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(end, 2 * this.size));
      larger.set(this.bytes);
      this.#bytes = larger;
    }
    this.#bytes.fill(0, this.size, position).set(bytes, position);
    this.size = Math.max(this.size, end);
    this.modified = Date.now() / 1000;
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
  readonly #output: (bytes: Uint8Array, stream: Stream) => void;
  readonly sleep = sleep;

  constructor(
    source: Source & { stdin?: string | Uint8Array },
    output: (bytes: Uint8Array, stream: Stream) => void = () => {},
  ) {
    for (const [path, content] of Object.entries(source.files)) this.#add(path, content);
    this.#stdin = { entry: new File(source.stdin ?? ""), mode: { read: true }, position: 0 };
    this.#env = source.env ?? {};
    this.#output = output;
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
    folder.set(last, new File(content));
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
    folder.set(name, new Map());
  }

  removeDirectory(path: string): void {
    if (asFolder(this.#find(path)).size > 0) fail("ENOTEMPTY");
    const [folder, name] = this.#place(path);
    folder.delete(name);
  }

  removeFile(path: string): void {
    asFile(this.#find(path));
    const [folder, name] = this.#place(path);
    folder.delete(name);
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
    source.delete(oldName);
    folder.set(newName, entry);
  }

  currentDirectory(): string {
    return "/";
  }

  open(path: string, mode: OpenMode): number {
    if (mode.create) {
      const [folder, name] = this.#place(path);
      if (!folder.has(name)) folder.set(name, new File(""));
      else if (mode.exclusive) fail("EEXIST");
    }
    const entry = this.#find(path);
    if (mode.write) asFile(entry);
    if (mode.truncate) asFile(entry).size = 0;
    return this.#open.add({ entry, mode, position: 0 });
  }

  close(descriptor: number): void {
    if (!isStandard(descriptor)) this.#open.remove(descriptor);
  }

  read(descriptor: number, into: Uint8Array): number {
    const open = descriptor === 0 ? this.#stdin : this.#open.get(descriptor);
    if (!open.mode.read) fail("EBADF");
    const bytes = asFile(open.entry).bytes.subarray(open.position, open.position + into.length);
    into.set(bytes);
    open.position += bytes.length;
    return bytes.length;
  }

  write(descriptor: number, bytes: Uint8Array): void {
    if (descriptor === 1 || descriptor === 2) {
      this.#output(bytes, descriptor === 1 ? "stdout" : "stderr");
      return;
    }
    const open = this.#open.get(descriptor);
    const file = open.mode.write ? asFile(open.entry) : fail("EBADF");
    if (open.mode.append) open.position = file.size;
    file.write(open.position, bytes);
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

  environment(): [string, string][] {
    return Object.entries(this.#env).map(([name, value]) => [name, String(value)]);
  }
}
