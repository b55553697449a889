/** A system that holds only the files that it was given. */

import { Bytes } from "./bytes.js";
import {
  asFolder,
  Entry,
  File,
  Folder,
  KINDS,
  Link,
  locate,
  type ResolvedPath,
  UMASK,
} from "./memory-tree.js";
import { fromPublic, toPublic } from "./names.js";
import {
  type Change,
  fail,
  type Identity,
  type OpenMode,
  type Status,
  type Subject,
  type System,
  seekTarget,
  sleep,
  type Whence,
} from "./system.js";
import type { Files, RunResult, Stream } from "./types.js";

/** The files, environment and input that a `MemorySystem` starts with. */
export interface Contents {
  files?: Files;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
  maxFileSpace?: number;
  hasListener?: boolean;
}

/** A `MemorySystem`'s streams and interruption, which the host provides. */
export interface Terminal {
  write(bytes: Uint8Array, stream: Stream): void;
  isInterrupted(): boolean;
  /** Reads interactive input, in place of `Contents.stdin`. */
  read?(into: Uint8Array, deadline: number): number;
  sleep?(seconds: number): void;
}

export const DEAF: Terminal = { write() {}, isInterrupted: () => false };
const FILE_SPACE = 256 << 20;
/** The bytes that each file or folder counts against `maxFileSpace`, beside its name and content. */
const ENTRY_SIZE = 512;
const MOST_OPEN = 1024;
const EXECUTE = 1;

interface OpenFile {
  entry: Entry;
  mode: Partial<OpenMode>;
  position: number;
}

function namesOf(path: string): string[] {
  const names: string[] = [];
  for (const name of fromPublic(path).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names;
}

/** The parent folder of a path, and the path's last name. */
function slotOf({ folders, names }: ResolvedPath): [Folder, string] {
  const [folder, name] = [folders.at(-1), names.at(-1)];
  return folder && name !== undefined ? [folder, name] : fail("EBUSY");
}

/** The program is the superuser here: permissions are stored but never enforced. */
export class MemorySystem implements System {
  readonly #root = new Folder();
  /** `/dev/null`, which no folder lists. */
  readonly #null = new Entry(KINDS.device, 0o666);
  readonly #given = new Set<string>();
  readonly #open = new Map<number, OpenFile>();
  readonly #stdin: Uint8Array;
  readonly #env: Record<string, string>;
  readonly #terminal: Terminal;
  #freeSpace: number;
  readonly hasListener: boolean;
  deadline = Infinity;

  constructor(contents: Contents, terminal = DEAF) {
    const { files = {}, env = {}, stdin = "", maxFileSpace, hasListener = false } = contents;
    this.#root.links = this.#null.links = 1;
    for (const [path, content] of Object.entries(files)) this.#add(path, content);
    for (const descriptor of this.inherited()) {
      const mode = { read: descriptor === 0, write: descriptor > 0 };
      this.#open.set(descriptor, { entry: new Entry(KINDS.pipe, 0o600), mode, position: 0 });
    }
    this.#stdin = new Bytes(stdin, "stdin").bytes;
    this.#env = env;
    this.hasListener = hasListener;
    this.#terminal = terminal;
    this.#freeSpace = maxFileSpace ?? FILE_SPACE;
  }

  /** The files that the program has created, changed or deleted. */
  changes(): Pick<RunResult, "files" | "deleted"> {
    const present = new Map(this.#root.files());
    const written = [...present].filter(([path, file]) => file.givenAs !== path);
    return {
      files: Object.fromEntries(
        written.map(([path, file]) => [toPublic(path), file.content.bytes.slice()]),
      ),
      deleted: [...this.#given].filter((path) => !present.has(path)).map(toPublic),
    };
  }

  /** Counts bytes against `maxFileSpace`. A negative count frees them. */
  #spend(bytes: number): void {
    if (bytes > this.#freeSpace) fail("ENOSPC");
    this.#freeSpace -= bytes;
  }

  #create(place: ResolvedPath, entry: Entry): Entry {
    if (place.entry) fail("EEXIST");
    const [folder, name] = slotOf(place);
    this.#spend(ENTRY_SIZE + name.length + (entry.links === 0 ? entry.size : 0));
    folder.set(name, entry);
    return entry;
  }

  #delete(place: ResolvedPath): void {
    const [[folder, name], { entry }] = [slotOf(place), place];
    if (!entry) return;
    folder.entries.delete(name);
    this.#spend(-(ENTRY_SIZE + name.length));
    entry.links--;
    this.#reclaim(entry);
  }

  /** A file that is removed takes space for as long as it is open. */
  #reclaim(entry: Entry): void {
    if (entry.links === 0 && entry.openings === 0) this.#spend(-entry.size);
  }

  #resize(file: File, size: number): void {
    this.#spend(size - file.size);
    file.content.resize(size);
    file.touch();
  }

  #add(path: string, content: string | Uint8Array): void {
    const names = namesOf(path);
    const last = names.pop();
    let folder = this.#root;
    for (const name of names) {
      if (!folder.entries.has(name)) folder.set(name, new Folder());
      const entry = folder.entries.get(name);
      if (!(entry instanceof Folder)) throw new TypeError(`\`${path}\` lies inside a file`);
      folder = entry;
    }
    if (last === undefined || folder.entries.get(last) instanceof Folder) {
      throw new TypeError(`\`${path}\` is a folder, so it can't be a file`);
    }
    const file = new File(undefined, new Bytes(content, path));
    file.givenAs = [...names, last].join("/");
    this.#given.add(file.givenAs);
    folder.set(last, file);
  }

  #locate(path: string, followsLast = false): ResolvedPath {
    if (path === "/dev/null") return { folders: [], names: ["dev", "null"], entry: this.#null };
    return locate(this.#root, path, followsLast);
  }

  #opened(descriptor: number): OpenFile {
    return this.#open.get(descriptor) ?? fail("EBADF");
  }

  #find(subject: Subject): Entry {
    if ("descriptor" in subject) return this.#opened(subject.descriptor).entry;
    const place = "link" in subject ? this.#locate(subject.link) : this.#locate(subject.path, true);
    return place.entry ?? fail("ENOENT");
  }

  #bytesOf(entry: Entry): Uint8Array {
    if (entry instanceof Folder) fail("EISDIR");
    return entry instanceof File ? entry.content.bytes : new Uint8Array();
  }

  readFile(path: string): Uint8Array {
    return this.#bytesOf(this.#find({ path }));
  }

  status(subject: Subject): Status {
    return this.#find(subject).status();
  }

  change(subject: Subject, change: Change): void {
    const entry = this.#find(subject);
    if ("permissions" in change) entry.permissions = change.permissions;
    else if ("times" in change) [entry.accessed, entry.modified] = change.times;
    else if ("owner" in change) {
      entry.user = change.owner[0] ?? entry.user;
      entry.group = change.owner[1] ?? entry.group;
    } else {
      const isReadOnly = "descriptor" in subject && !this.#opened(subject.descriptor).mode.write;
      if (isReadOnly || !(entry instanceof File)) fail("EINVAL");
      this.#resize(entry, change.size ?? fail("EFBIG"));
    }
  }

  checkAccess(path: string, wanted: number): void {
    const entry = this.#find({ path });
    if (wanted & EXECUTE && !(entry instanceof Folder || entry.permissions & 0o111)) fail("EACCES");
  }

  listDirectory(path: string): string[] {
    return [...asFolder(this.#find({ path })).entries.keys()];
  }

  createDirectory(path: string, permissions: number): void {
    this.#create(this.#locate(path), new Folder(permissions & ~UMASK));
  }

  removeDirectory(path: string): void {
    if (asFolder(this.#find({ link: path })).entries.size > 0) fail("ENOTEMPTY");
    this.#delete(this.#locate(path));
  }

  removeFile(path: string): void {
    if (this.#find({ link: path }) instanceof Folder) fail("EISDIR");
    this.#delete(this.#locate(path));
  }

  rename(from: string, to: string): void {
    const [entry, place] = [this.#find({ link: from }), this.#locate(to)];
    const [[source, oldName], [folder, newName]] = [slotOf(this.#locate(from)), slotOf(place)];
    const replaced = place.entry;
    if (replaced === entry) return;
    if (entry instanceof Folder) {
      if (place.folders.includes(entry)) fail("EINVAL");
      if (replaced && asFolder(replaced).entries.size > 0) fail("ENOTEMPTY");
    } else if (replaced instanceof Folder) fail("EISDIR");
    this.#spend(newName.length - oldName.length);
    this.#delete(place);
    source.entries.delete(oldName);
    folder.entries.set(newName, entry);
  }

  createLink(target: string, path: string, isSymbolic: boolean): void {
    const entry = isSymbolic ? new Link(target || fail("ENOENT")) : this.#find({ link: target });
    this.#create(this.#locate(path), entry instanceof Folder ? fail("EPERM") : entry);
  }

  readLink(path: string): string {
    const entry = this.#find({ link: path });
    return entry instanceof Link ? entry.target : fail("EINVAL");
  }

  realPath(path: string): string {
    const { entry, names } = this.#locate(path, true);
    return entry ? `/${names.join("/")}` : fail("ENOENT");
  }

  inherited(): number[] {
    return [0, 1, 2];
  }

  open(path: string, mode: OpenMode, permissions: number): number {
    let descriptor = 3;
    while (this.#open.has(descriptor)) descriptor++;
    if (descriptor >= MOST_OPEN) fail("EMFILE");
    const mustBeNew = mode.create && mode.exclusive;
    const place = this.#locate(path, !mustBeNew);
    if (mode.create && path.endsWith("/")) fail("EISDIR");
    const isNew = mustBeNew || (mode.create && !place.entry);
    const entry = isNew
      ? this.#create(place, new File(permissions & ~UMASK))
      : (place.entry ?? fail("ENOENT"));
    if (entry instanceof Folder && (mode.write || mode.create)) fail("EISDIR");
    if (entry instanceof File && mode.truncate) this.#resize(entry, 0);
    entry.openings++;
    this.#open.set(descriptor, { entry, mode, position: 0 });
    return descriptor;
  }

  close(descriptor: number): void {
    const { entry } = this.#opened(descriptor);
    this.#open.delete(descriptor);
    entry.openings--;
    this.#reclaim(entry);
  }

  read(descriptor: number, into: Uint8Array): number {
    if (descriptor === 0 && this.#terminal.read) return this.#terminal.read(into, this.deadline);
    const open = this.#opened(descriptor);
    if (!open.mode.read) fail("EBADF");
    const whole = descriptor === 0 ? this.#stdin : this.#bytesOf(open.entry);
    const bytes = whole.subarray(open.position, open.position + into.length);
    into.set(bytes);
    open.position += bytes.length;
    return bytes.length;
  }

  write(descriptor: number, bytes: Uint8Array): void {
    if (descriptor === 1 || descriptor === 2) {
      this.#terminal.write(bytes, descriptor === 1 ? "stdout" : "stderr");
      return;
    }
    const open = this.#opened(descriptor);
    const file = open.mode.write ? open.entry : fail("EBADF");
    if (!(file instanceof File) || bytes.length === 0) return;
    if (open.mode.append) open.position = file.size;
    this.#spend(Math.max(0, open.position + bytes.length - file.size));
    file.content.write(open.position, bytes);
    file.touch();
    open.position += bytes.length;
  }

  writeOutput(bytes: Uint8Array): number {
    this.write(1, bytes);
    return bytes.length;
  }

  seek(descriptor: number, by: number, from: Whence): number {
    const open = descriptor <= 2 ? fail("ESPIPE") : this.#opened(descriptor);
    open.position = seekTarget(open.position, open.entry.size, by, from);
    return open.position;
  }

  sync(descriptor: number): void {
    this.#opened(descriptor);
  }

  isTerminal(): boolean {
    return false;
  }

  identity(which: Identity): number {
    return which === "umask" ? UMASK : Number(which === "process");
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
