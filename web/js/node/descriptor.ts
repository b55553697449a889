/** One of the process's descriptors, with what Node has no call for: `lseek`, and a wait that can end. */

import * as fs from "node:fs";
import { createRequire } from "node:module";
import type { WorkerLink } from "../link.js";
import { fail, seekTarget, sleep, type Whence } from "../system.js";

const { O_RDONLY, O_WRONLY, O_NONBLOCK, O_NOCTTY, O_APPEND } = fs.constants;
const ACCESS_MODE = 3;
/** The bounds, in seconds, of the backoff between two polls of a descriptor. */
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [0.00005, 0.01];

/** For modules that are loaded only when needed, since they bring all of Node's networking along. */
const require = createRequire(import.meta.url);

type Transfer = (descriptor: number) => number;

/** What Linux tells of a descriptor. */
function inspect(descriptor: number): { offset: number; flags: number } | undefined {
  try {
    const text = fs.readFileSync(`/proc/self/fdinfo/${descriptor}`, "latin1");
    const [, offset, flags] = text.match(/^pos:\s*(\d+)\s+flags:\s*(\d+)/) ?? [];
    return flags ? { offset: Number(offset), flags: Number.parseInt(flags, 8) } : undefined;
  } catch {
    return undefined;
  }
}

export interface Descriptor {
  readonly number: number;
  /** A wait ends, with `undefined`, once `givesUp` says so. */
  read(into: Uint8Array, givesUp: () => boolean): number | undefined;
  /** Gives how many bytes it has written. */
  write(bytes: Uint8Array, givesUp: () => boolean): number;
  seek(by: number, from: Whence): number;
  isTerminal(): boolean;
  /** Leaves the descriptor open, and as the next reader or writer should find it. */
  release(): void;
}

/** `isShared` if other processes have the descriptor too. */
export function adopt(
  number: number,
  link: WorkerLink,
  isShared: boolean,
  appends = false,
): Descriptor {
  const stats = fs.fstatSync(number);
  if (!stats.isFile()) return new Stream(number, stats, link);
  return new RegularFile(
    number,
    isShared,
    appends || (isShared && Boolean((inspect(number)?.flags ?? 0) & O_APPEND)),
  );
}

/**
 * The kernel's offset moves only forward, by reads and writes, so the program's position is kept here.
 * Others see that offset, so writes move it while they can, and it catches up with reads at the end.
 */
class RegularFile implements Descriptor {
  readonly number: number;
  readonly #isShared: boolean;
  readonly #appends: boolean;
  /** The program's position, or `null` while that equals the kernel's offset. */
  #position: number | null = null;
  /** How far this process has moved the kernel's offset. */
  #moved = 0;

  constructor(number: number, isShared: boolean, appends: boolean) {
    this.number = number;
    this.#isShared = isShared;
    this.#appends = appends;
  }

  #offset(): number {
    return (this.#isShared ? inspect(this.number)?.offset : undefined) ?? this.#moved;
  }

  #advance(count: number): number {
    if (this.#position === null) this.#moved += count;
    else this.#position += count;
    return count;
  }

  read(into: Uint8Array): number {
    if (this.#isShared) this.#position ??= inspect(this.number)?.offset ?? null;
    return this.#advance(fs.readSync(this.number, into, 0, into.length, this.#position));
  }

  write(bytes: Uint8Array): number {
    if (this.#appends) this.#position = null;
    else this.release();
    for (let done = 0; done < bytes.length; ) {
      done += this.#advance(
        fs.writeSync(this.number, bytes, done, bytes.length - done, this.#position),
      );
    }
    if (this.#appends) this.#moved = fs.fstatSync(this.number).size;
    return bytes.length;
  }

  seek(by: number, from: Whence): number {
    const [offset, { size }] = [this.#offset(), fs.fstatSync(this.number)];
    const target = seekTarget(this.#position ?? offset, size, by, from);
    this.#position = target === offset ? null : target;
    return target;
  }

  isTerminal(): boolean {
    return false;
  }

  release(): void {
    if (!this.#isShared || this.#position === null) return;
    let behind = this.#position - this.#offset();
    const skipped = Buffer.allocUnsafe(Math.max(0, Math.min(behind, 1 << 20)));
    try {
      for (let count = 1; behind > 0 && count > 0; behind -= count) {
        count = fs.readSync(this.number, skipped, 0, Math.min(behind, skipped.length), null);
        this.#moved += count;
      }
    } catch {
      // The descriptor is not open for reading.
    }
    if (behind === 0) this.#position = null;
  }
}

/**
 * A pipe, a socket, a terminal or another device. A thread that blocks in one can't be woken, so it is
 * polled. Its flags are shared with other processes, and stay as they are.
 */
class Stream implements Descriptor {
  readonly number: number;
  readonly #stats: fs.Stats;
  readonly #link: WorkerLink;
  /** The non-blocking way to read and to write, by `O_RDONLY` or `O_WRONLY`. */
  readonly #ways = new Map<number, (transfer: Transfer) => number>();
  readonly #twins: number[] = [];

  constructor(number: number, stats: fs.Stats, link: WorkerLink) {
    this.number = number;
    this.#stats = stats;
    this.#link = link;
  }

  /** Finds a way to make a transfer fail with `EAGAIN` where it would wait. */
  #findWay(direction: number): (transfer: Transfer) => number {
    const { number } = this;
    const [flags, path] = [inspect(number)?.flags, `/proc/self/fd/${number}`];
    const isWrongWay = flags !== undefined && (flags & ACCESS_MODE) === 1 - direction;
    if (isWrongWay || (flags ?? 0) & O_NONBLOCK) return (transfer) => transfer(number);
    try {
      // Opening it again gives flags of its own, but opening `ptmx` makes another terminal.
      if (this.#stats.isFIFO() || (this.isTerminal() && !fs.readlinkSync(path).endsWith("ptmx"))) {
        const twin = fs.openSync(path, direction | O_NONBLOCK | O_NOCTTY);
        this.#twins.push(twin);
        return (transfer) => transfer(twin);
      }
    } catch {
      // Reopening through `/proc` works only on Linux, and only for the file's owner.
    }
    const setBlocking = this.#blockingSwitch();
    if (!setBlocking) return (transfer) => this.#link.idly(() => transfer(number));
    return (transfer) => {
      setBlocking(false);
      try {
        return transfer(number);
      } finally {
        setBlocking(true);
      }
    };
  }

  #blockingSwitch(): ((isBlocking: boolean) => void) | undefined {
    if (process.platform === "win32" || !(this.#stats.isSocket() || this.#stats.isFIFO()))
      return undefined;
    try {
      const { Socket } = require("node:net");
      const socket = new Socket({ fd: this.number, readable: false, writable: false });
      return (isBlocking) => socket._handle.setBlocking(isBlocking);
    } catch {
      // Node refuses to wrap a datagram socket.
      return undefined;
    }
  }

  #transfer(direction: number, transfer: Transfer, givesUp: () => boolean): number | undefined {
    const way = this.#ways.get(direction) ?? this.#findWay(direction);
    this.#ways.set(direction, way);
    for (let pause = SHORTEST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
      try {
        return way(transfer);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        if (code === "EOF") return 0;
        if (code !== "EAGAIN") throw error;
      }
      if (givesUp()) return undefined;
      sleep(pause);
    }
  }

  read(into: Uint8Array, givesUp: () => boolean): number | undefined {
    return this.#transfer(
      O_RDONLY,
      (from) => fs.readSync(from, into, 0, into.length, null),
      givesUp,
    );
  }

  write(bytes: Uint8Array, givesUp: () => boolean): number {
    let done = 0;
    while (done < bytes.length) {
      const count = this.#transfer(O_WRONLY, (to) => fs.writeSync(to, bytes, done), givesUp);
      if (count === undefined) break;
      done += count;
    }
    return done;
  }

  seek(): number {
    return this.#stats.isFIFO() || this.#stats.isSocket() || this.isTerminal() ? fail("ESPIPE") : 0;
  }

  isTerminal(): boolean {
    return this.#stats.isCharacterDevice() && require("node:tty").isatty(this.number);
  }

  release(): void {
    for (const twin of this.#twins.splice(0)) fs.closeSync(twin);
    this.#ways.clear();
  }
}
