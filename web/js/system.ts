/** What a program sees of the world. `web/src/system.rs` is its only caller. */

export interface Metadata {
  isDirectory: boolean;
  size: number;
  /** Seconds since 1970. */
  modified: number;
}

export interface OpenMode {
  read: boolean;
  write: boolean;
  append: boolean;
  create: boolean;
  exclusive: boolean;
  truncate: boolean;
}

export type Whence = "start" | "current" | "end";

/**
 * Descriptors 0, 1 and 2 are the standard streams. A method fails by throwing an error whose `code`
 * is a POSIX name, as Node's do. The bytes that it is given are only lent.
 */
export interface System {
  readFile(path: string): Uint8Array;
  metadata(path: string): Metadata;
  listDirectory(path: string): string[];
  createDirectory(path: string): void;
  removeDirectory(path: string): void;
  removeFile(path: string): void;
  rename(from: string, to: string): void;
  currentDirectory(): string;

  open(path: string, mode: OpenMode): number;
  close(descriptor: number): void;
  read(descriptor: number, into: Uint8Array): number;
  write(descriptor: number, bytes: Uint8Array): void;
  seek(descriptor: number, by: number, from: Whence): number;
  descriptorMetadata(descriptor: number): Metadata;
  isTerminal(descriptor: number): boolean;

  environment(): [string, string][];
  sleep(seconds: number): void;

  /** Whether the run should end now. It must not throw. */
  isInterrupted(): boolean;
  /** The compiler sets it, on the clock of `performance.now()`. No read waits beyond it. */
  deadline: number;
}

export const STREAM: Metadata = { isDirectory: false, size: 0, modified: 0 };

export function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

export function isStandard(descriptor: number): boolean {
  return descriptor >= 0 && descriptor <= 2;
}

/** Where a seek leads in a file of this size. */
export function seekTarget(position: number, size: number, by: number, from: Whence): number {
  const target = by + { start: 0, current: position, end: size }[from];
  return target < 0 ? fail("EINVAL") : target;
}

const MOST_DESCRIPTORS = 1024;

/** A program's open files, numbered as POSIX does: each gets the lowest free descriptor. */
export class Descriptors<File> {
  readonly #files = new Map<number, File>();

  add(file: File): number {
    let descriptor = 3;
    while (this.#files.has(descriptor)) descriptor++;
    if (descriptor >= MOST_DESCRIPTORS) fail("EMFILE");
    this.#files.set(descriptor, file);
    return descriptor;
  }

  get(descriptor: number): File {
    return this.#files.get(descriptor) ?? fail("EBADF");
  }

  remove(descriptor: number): File {
    const file = this.get(descriptor);
    this.#files.delete(descriptor);
    return file;
  }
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
