/** The process's own files, streams and environment. */

import * as fs from "node:fs";
import type { WorkerLink } from "../link.js";
import { bytesOfName, nameOfBytes } from "../names.js";
import {
  type Change,
  fail,
  type Identity,
  type OpenMode,
  type Status,
  type Subject,
  type System,
  type Whence,
} from "../system.js";
import { adopt, type Descriptor } from "./descriptor.js";
import { environment } from "./inheritance.js";

/** How long a write still waits for a slow reader: after the timeout, and after a signal. */
const [LATE_MS, INTERRUPTED_MS] = [1000, 200];

/** What a shell reports of a process that SIGPIPE has ended. */
export const CLOSED_PIPE = 141;

export type Use = "read" | "look" | "list" | "change";

export function pathOf(name: string): string | Buffer {
  return name.includes("\0") ? Buffer.from(bytesOfName(name)) : name;
}

export function listing(name: string): string[] {
  return fs.readdirSync(pathOf(name), "latin1").map(nameOfBytes);
}

function statusOf(stats: fs.BigIntStats): Status {
  const { mode, ino, dev, nlink, uid, gid, size, blksize, blocks, rdev } = stats;
  const seconds = (ns: bigint) => Number(ns / 10n ** 9n) + Number(ns % 10n ** 9n) / 1e9;
  return {
    ...{ mode: Number(mode), inode: ino, device: dev, links: nlink, size },
    ...{ user: Number(uid), group: Number(gid), blockSize: blksize, blocks, specialDevice: rdev },
    accessed: seconds(stats.atimeNs),
    modified: seconds(stats.mtimeNs),
    changed: seconds(stats.ctimeNs),
  };
}

export class NodeSystem implements System {
  /** The open descriptors, by the process's own numbers. An inherited one is added when it is first used. */
  readonly #open = new Map<number, Descriptor>();
  readonly #inherited: number[];
  readonly #link: WorkerLink;
  #interruptedAt: number | undefined;
  readonly hasListener = false;
  deadline = Infinity;
  /** Whether a write has found that nobody reads it. */
  hasClosedPipe = false;
  /** Whether an inherited descriptor stays open when the program closes it, for the next run. */
  keepsInherited = false;
  /** Called with each path before it is used, for `--watch` and the guards of outputs. */
  readonly listeners: ((path: string, use: Use) => void)[] = [];

  constructor(link: WorkerLink, inherited: number[]) {
    this.#link = link;
    this.#inherited = inherited;
  }

  #path(name: string, use: Use): string | Buffer {
    for (const listener of this.listeners) listener(name, use);
    return pathOf(name);
  }

  #descriptor(number: number): Descriptor {
    const descriptor = this.#open.get(number) ?? adopt(number, this.#link, true);
    this.#open.set(number, descriptor);
    return descriptor;
  }

  sleep(seconds: number): void {
    this.#link.sleep(seconds);
  }

  isInterrupted(): boolean {
    return this.hasClosedPipe || this.#link.isInterrupted;
  }

  readFile(path: string): Uint8Array {
    return fs.readFileSync(this.#path(path, "read"));
  }

  status(subject: Subject): Status {
    const exact = { bigint: true } as const;
    if ("descriptor" in subject) return statusOf(fs.fstatSync(subject.descriptor, exact));
    if ("link" in subject) return statusOf(fs.lstatSync(this.#path(subject.link, "look"), exact));
    return statusOf(fs.statSync(this.#path(subject.path, "look"), exact));
  }

  change(subject: Subject, change: Change): void {
    const owner = "owner" in change && ([change.owner[0] ?? -1, change.owner[1] ?? -1] as const);
    // As a number, a time before 1970 would be taken for now.
    const times = "times" in change && ([`${change.times[0]}`, `${change.times[1]}`] as const);
    if ("descriptor" in subject) {
      const { descriptor } = subject;
      if (owner) fs.fchownSync(descriptor, ...owner);
      else if (times) fs.futimesSync(descriptor, ...times);
      else if ("permissions" in change) fs.fchmodSync(descriptor, change.permissions);
      else fs.ftruncateSync(descriptor, "size" in change ? change.size : fail("EFBIG"));
      return;
    }
    const path = this.#path("link" in subject ? subject.link : subject.path, "change");
    if (owner) ("link" in subject ? fs.lchownSync : fs.chownSync)(path, ...owner);
    else if (times) fs.utimesSync(path, ...times);
    else if ("permissions" in change) fs.chmodSync(path, change.permissions);
    else fs.truncateSync(path, "size" in change ? change.size : fail("EFBIG"));
  }

  checkAccess(path: string, wanted: number): void {
    fs.accessSync(this.#path(path, "look"), wanted);
  }

  listDirectory(path: string): string[] {
    this.#path(path, "list");
    return listing(path);
  }

  createDirectory(path: string, permissions: number): void {
    fs.mkdirSync(this.#path(path, "change"), permissions);
  }

  removeDirectory(path: string): void {
    fs.rmdirSync(this.#path(path, "change"));
  }

  removeFile(path: string): void {
    fs.unlinkSync(this.#path(path, "change"));
  }

  rename(from: string, to: string): void {
    fs.renameSync(this.#path(from, "change"), this.#path(to, "change"));
  }

  createLink(target: string, path: string, isSymbolic: boolean): void {
    (isSymbolic ? fs.symlinkSync : fs.linkSync)(pathOf(target), this.#path(path, "change"));
  }

  readLink(path: string): string {
    return nameOfBytes(fs.readlinkSync(this.#path(path, "look"), "latin1"));
  }

  realPath(path: string): string {
    return nameOfBytes(fs.realpathSync.native(pathOf(path), "latin1"));
  }

  inherited(): number[] {
    return this.#inherited;
  }

  open(path: string, mode: OpenMode, permissions: number): number {
    const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND, O_CREAT, O_EXCL, O_TRUNC } = fs.constants;
    let flags = mode.write ? (mode.read ? O_RDWR : O_WRONLY) : O_RDONLY;
    if (mode.append) flags |= O_APPEND;
    if (mode.create) flags |= O_CREAT;
    if (mode.exclusive) flags |= O_EXCL;
    if (mode.truncate) flags |= O_TRUNC;
    const name = this.#path(path, mode.write || mode.create || mode.truncate ? "change" : "read");
    const number = fs.openSync(name, flags, permissions);
    this.#open.set(number, adopt(number, this.#link, false, mode.append));
    return number;
  }

  close(descriptor: number): void {
    this.#open.get(descriptor)?.release();
    this.#open.delete(descriptor);
    if (this.keepsInherited && this.#inherited.includes(descriptor)) return;
    fs.closeSync(descriptor);
    // Node takes these three numbers for the standard streams, whatever they are.
    if (descriptor <= 2 && process.platform !== "win32") fs.openSync("/dev/null", "r+");
  }

  /** Closes what the program has left open, and leaves the rest as other processes should find it. */
  release(): void {
    this.keepsInherited = true;
    for (const descriptor of this.#open.keys()) this.close(descriptor);
  }

  read(descriptor: number, into: Uint8Array): number {
    const givesUp = () => this.isInterrupted() || performance.now() >= this.deadline;
    return this.#descriptor(descriptor).read(into, givesUp) ?? fail("ETIMEDOUT");
  }

  #write(descriptor: number, bytes: Uint8Array, until: number): number {
    const givesUp = () => {
      const now = performance.now();
      if (this.isInterrupted()) this.#interruptedAt ??= now;
      return now >= Math.min(until, (this.#interruptedAt ?? Infinity) + INTERRUPTED_MS);
    };
    try {
      return this.#descriptor(descriptor).write(bytes, givesUp);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EPIPE") this.hasClosedPipe = true;
      throw error;
    }
  }

  write(descriptor: number, bytes: Uint8Array): void {
    if (this.#write(descriptor, bytes, this.deadline + LATE_MS) < bytes.length) fail("ETIMEDOUT");
  }

  writeOutput(bytes: Uint8Array, until: number): number {
    return this.#write(1, bytes, until);
  }

  seek(descriptor: number, by: number, from: Whence): number {
    return this.#descriptor(descriptor).seek(by, from);
  }

  sync(descriptor: number): void {
    fs.fsyncSync(descriptor);
  }

  isTerminal(descriptor: number): boolean {
    return this.#descriptor(descriptor).isTerminal();
  }

  environment(): [string, string][] {
    return environment();
  }

  identity(which: Identity): number {
    const ask = {
      process: () => process.pid,
      parent: () => process.ppid,
      user: process.getuid,
      effectiveUser: process.geteuid,
      group: process.getgid,
      effectiveGroup: process.getegid,
      umask: () => process.umask(),
    }[which];
    return ask?.() ?? 0;
  }
}
