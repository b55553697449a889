/** The process's own files, streams and environment. */

import * as fs from "node:fs";
import { createRequire } from "node:module";
import type { Link } from "../link.js";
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
} from "../system.js";

interface OpenFile {
  descriptor: number;
  append: boolean;
  /** Node can't seek, so each read and write says where it is. A pipe or a device has no position. */
  position: number | null;
}

function plainMetadata(stats: fs.Stats): Metadata {
  return { isDirectory: stats.isDirectory(), size: stats.size, modified: stats.mtimeMs / 1000 };
}

/** Waits out a descriptor that somebody has made non-blocking. */
function blocking(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      sleep(0.002);
    }
  }
}

export function writeAll(descriptor: number, bytes: Uint8Array, position: number | null = null) {
  for (let done = 0; done < bytes.length; ) {
    const at = position === null ? null : position + done;
    done += blocking(() => fs.writeSync(descriptor, bytes, done, bytes.length - done, at));
  }
}

export class NodeSystem implements System {
  readonly #open = new Descriptors<OpenFile>();
  readonly #link: Link;
  deadline = Infinity;
  /** Whether a write has found that nobody reads it. */
  hasClosedPipe = false;
  /**
   * Whether a wait for input can be cut short. The main thread then reads for this one, and may take
   * more from a pipe than the program asks for.
   */
  relaysInput = false;
  /** Hears of each path before it is used. */
  onAccess: ((path: string, changes: boolean) => void) | undefined;
  readonly removeDirectory = fs.rmdirSync;
  readonly createDirectory = fs.mkdirSync;

  constructor(link: Link) {
    this.#link = link;
  }

  sleep(seconds: number): void {
    this.#link.sleep(seconds);
  }

  isInterrupted(): boolean {
    return this.hasClosedPipe || this.#link.isInterrupted;
  }

  readFile(path: string): Uint8Array {
    this.onAccess?.(path, false);
    return fs.readFileSync(path);
  }

  metadata(path: string): Metadata {
    this.onAccess?.(path, false);
    return plainMetadata(fs.statSync(path));
  }

  removeFile(path: string): void {
    this.onAccess?.(path, true);
    fs.unlinkSync(path);
  }

  rename(from: string, to: string): void {
    for (const path of [from, to]) this.onAccess?.(path, true);
    fs.renameSync(from, to);
  }

  listDirectory(path: string): string[] {
    return fs.readdirSync(path);
  }

  currentDirectory(): string {
    return process.cwd();
  }

  open(path: string, mode: OpenMode): number {
    const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND, O_CREAT, O_EXCL, O_TRUNC } = fs.constants;
    let flags = mode.write ? (mode.read ? O_RDWR : O_WRONLY) : O_RDONLY;
    if (mode.append) flags |= O_APPEND;
    if (mode.create) flags |= O_CREAT;
    if (mode.exclusive) flags |= O_EXCL;
    if (mode.truncate) flags |= O_TRUNC;
    this.onAccess?.(path, mode.write || mode.create);
    const descriptor = fs.openSync(path, flags);
    const position = fs.fstatSync(descriptor).isFile() ? 0 : null;
    try {
      return this.#open.add({ descriptor, append: mode.append, position });
    } catch (error) {
      fs.closeSync(descriptor);
      throw error;
    }
  }

  close(descriptor: number): void {
    if (!isStandard(descriptor)) fs.closeSync(this.#open.remove(descriptor).descriptor);
  }

  #file(descriptor: number): OpenFile {
    if (isStandard(descriptor)) return { descriptor, append: false, position: null };
    return this.#open.get(descriptor);
  }

  read(descriptor: number, into: Uint8Array): number {
    if (descriptor === 0 && this.relaysInput) return this.#link.read(into, this.deadline);
    const file = this.#file(descriptor);
    const read = () => fs.readSync(file.descriptor, into, 0, into.length, file.position);
    const count = descriptor === 0 ? this.#link.idly(() => blocking(read)) : blocking(read);
    if (file.position !== null) file.position += count;
    return count;
  }

  write(descriptor: number, bytes: Uint8Array): void {
    const file = this.#file(descriptor);
    if (file.append && file.position !== null) file.position = fs.fstatSync(file.descriptor).size;
    try {
      writeAll(file.descriptor, bytes, file.position);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EPIPE") this.hasClosedPipe = true;
      throw error;
    }
    if (file.position !== null) file.position += bytes.length;
  }

  seek(descriptor: number, by: number, from: Whence): number {
    const file = this.#file(descriptor);
    const position = file.position ?? fail("ESPIPE");
    file.position = seekTarget(position, fs.fstatSync(file.descriptor).size, by, from);
    return file.position;
  }

  descriptorMetadata(descriptor: number): Metadata {
    if (isStandard(descriptor)) return STREAM;
    return plainMetadata(fs.fstatSync(this.#open.get(descriptor).descriptor));
  }

  isTerminal(descriptor: number): boolean {
    if (!isStandard(descriptor) || !fs.fstatSync(descriptor).isCharacterDevice()) return false;
    // Loaded only when it is needed, since it brings all of Node's networking with it.
    const tty: typeof import("node:tty") = createRequire(import.meta.url)("node:tty");
    return tty.isatty(descriptor);
  }

  environment(): [string, string][] {
    return Object.entries(process.env).map(([name, value]) => [name, value ?? ""]);
  }
}
