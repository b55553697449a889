/** What a program sees of the world. `web/host/src/system.rs` is its only caller. */

import type { Change, Identity, OpenMode, Status, Subject } from "./generated/system.types.js";

export type * from "./generated/system.types.js";

export type Whence = "start" | "current" | "end";

/**
 * Descriptors 0, 1 and 2 are the standard streams, and paths are as `names.ts` has them. A method fails
 * by throwing an error whose `code` is a POSIX name, as Node's do. The bytes that it is given are only lent.
 */
export interface System {
  readFile(path: string): Uint8Array;
  status(subject: Subject): Status;
  change(subject: Subject, change: Change): void;
  checkAccess(path: string, wanted: number): void;
  listDirectory(path: string): string[];
  createDirectory(path: string, permissions: number): void;
  removeDirectory(path: string): void;
  removeFile(path: string): void;
  rename(from: string, to: string): void;
  createLink(target: string, path: string, isSymbolic: boolean): void;
  readLink(path: string): string;
  realPath(path: string): string;

  inherited(): number[];
  open(path: string, mode: OpenMode, permissions: number): number;
  close(descriptor: number): void;
  read(descriptor: number, into: Uint8Array): number;
  write(descriptor: number, bytes: Uint8Array): void;
  /** Gives how many of the bytes standard output has taken by the time `until`. */
  writeOutput(bytes: Uint8Array, until: number): number;
  seek(descriptor: number, by: number, from: Whence): number;
  sync(descriptor: number): void;
  isTerminal(descriptor: number): boolean;
  /** Whether a callback hears of output as it comes. */
  readonly hasListener: boolean;

  environment(): [string, string][];
  identity(which: Identity): number;
  sleep(seconds: number): void;

  /** Whether the run should end now. This method must not throw. */
  isInterrupted(): boolean;
  /** When the run times out, on the clock of `performance.now()`. No read waits beyond it. */
  deadline: number;
}

export function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

/** Where a seek leads in a file of this size. */
export function seekTarget(position: number, size: number, by: number, from: Whence): number {
  const target = by + { start: 0, current: position, end: size }[from];
  return target < 0 ? fail("EINVAL") : target;
}

export function sleep(seconds: number): void {
  const until = performance.now() + seconds * 1000;
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seconds * 1000);
  } catch {
    // A page's main thread may not wait, and only an isolated page has shared memory.
    while (performance.now() < until);
  }
}
