/** The files, folders and links of a `MemorySystem`, and how a path leads through them. */

import { Bytes } from "./bytes.js";
import { bytesOfName } from "./names.js";
import { fail, type Status } from "./system.js";

export const UMASK = 0o022;
export const KINDS = { pipe: 0o010000, device: 0o020000 };
const [FOLDER, FILE, LINK] = [0o040000, 0o100000, 0o120000];
/** Linux's limits. */
const [LONGEST_NAME, MOST_LINKS] = [255, 40];

let inodes = 0;

export class Entry {
  readonly #kind: number;
  readonly #inode = ++inodes;
  permissions: number;
  /** The number of hard links. */
  links = 0;
  openings = 0;
  user = 0;
  group = 0;
  modified = Date.now() / 1000;
  accessed = this.modified;

  constructor(kind: number, permissions: number) {
    this.#kind = kind;
    this.permissions = permissions;
  }

  get size(): number {
    return 0;
  }

  status(): Status {
    const { links, user, group, size, accessed, modified } = this;
    const identity = { mode: this.#kind | this.permissions, inode: this.#inode, device: 1 };
    const blocks = { blockSize: 4096, blocks: Math.ceil(size / 512), specialDevice: 0 };
    return {
      ...identity,
      links,
      user,
      group,
      size,
      accessed,
      modified,
      changed: modified,
      ...blocks,
    };
  }
}

export class File extends Entry {
  readonly content: Bytes;
  /** The file's key in the caller's `files`, as long as it is unchanged. */
  givenAs: string | undefined;

  constructor(permissions = 0o644, content = new Bytes()) {
    super(FILE, permissions);
    this.content = content;
  }

  override get size(): number {
    return this.content.size;
  }

  touch(): void {
    this.modified = Date.now() / 1000;
    this.givenAs = undefined;
  }
}

export class Folder extends Entry {
  readonly entries = new Map<string, Entry>();

  constructor(permissions = 0o755) {
    super(FOLDER, permissions);
  }

  set(name: string, entry: Entry): void {
    this.entries.set(name, entry);
    entry.links++;
  }

  /** Each file within, with its path from here. */
  *files(): Generator<[string, File]> {
    const folders: [string, Folder][] = [["", this]];
    for (const [prefix, folder] of folders) {
      for (const [name, entry] of folder.entries) {
        if (entry instanceof Folder) folders.push([`${prefix}${name}/`, entry]);
        else if (entry instanceof File) yield [prefix + name, entry];
      }
    }
  }
}

export class Link extends Entry {
  readonly target: string;

  constructor(target: string) {
    super(LINK, 0o777);
    this.target = target;
  }

  override get size(): number {
    return bytesOfName(this.target).length;
  }
}

export function asFolder(entry: Entry): Folder {
  return entry instanceof Folder ? entry : fail("ENOTDIR");
}

/** Where a path ends. Only its last name may be missing. */
export interface ResolvedPath {
  /** The folders from the root to the one that holds the entry. The root has none. */
  folders: Folder[];
  /** The names of the folders below the root, and then the entry's own. */
  names: string[];
  entry: Entry | undefined;
}

export function locate(root: Folder, path: string, followsLast: boolean): ResolvedPath {
  if (path === "") fail("ENOENT");
  let place: ResolvedPath = { folders: [], names: [], entry: root };
  const left = path.split("/").reverse();
  for (let links = 0, name = left.pop(); name !== undefined; name = left.pop()) {
    // A slash at the end is for a folder, which may be about to be made.
    if (name === "" && !place.entry) continue;
    const folder = asFolder(place.entry ?? fail("ENOENT"));
    if (name === "" || name === ".") continue;
    if (name === "..") {
      place.names.pop();
      place.entry = place.folders.pop() ?? root;
      continue;
    }
    if (name.length > LONGEST_NAME / 3 && bytesOfName(name).length > LONGEST_NAME)
      fail("ENAMETOOLONG");
    const entry = folder.entries.get(name);
    if (entry instanceof Link && (followsLast || left.length > 0)) {
      if (++links > MOST_LINKS) fail("ELOOP");
      left.push(...entry.target.split("/").reverse());
      if (entry.target.startsWith("/")) place = { folders: [], names: [], entry: root };
    } else {
      place.folders.push(folder);
      place.names.push(name);
      place.entry = entry;
    }
  }
  return place;
}
