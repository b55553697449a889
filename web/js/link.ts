/** Memory that a worker shares with its parent, since a worker that runs a program gets no messages. */

import { bytesOf } from "./bytes.js";

/** Counts up whenever another cell changes, so the worker has one cell to wait on. */
const CHANGES = 0;
const INTERRUPTED = 1;
/** The length of the parent's last answer to a request for input, or `WAITING`. */
const INPUT = 2;
/** Reports that the parent has yet to handle. */
const BACKLOG = 3;
const IDLE = 4;
const CELLS = 5;

const WAITING = -1;
const INPUT_BYTES = 64 << 10;
const LONGEST_BACKLOG = 8;

export class WorkerLink {
  readonly memory: SharedArrayBuffer;
  readonly #cells: Int32Array;
  readonly #input: Uint8Array;
  readonly #askForInput: () => void;
  #unread: Uint8Array = new Uint8Array();

  /** The parent makes the memory. The worker takes it, with the means to ask the parent for input. */
  constructor(memory = new SharedArrayBuffer(4 * CELLS + INPUT_BYTES), askForInput = () => {}) {
    this.memory = memory;
    this.#cells = new Int32Array(memory, 0, CELLS);
    this.#input = new Uint8Array(memory, 4 * CELLS);
    this.#askForInput = askForInput;
  }

  // The parent's end.

  interrupt(): void {
    this.#set(INTERRUPTED, 1);
  }

  /** Clears the interruption, for the next worker. */
  resume(): void {
    this.#set(INTERRUPTED, 0);
  }

  /** Whether the worker is in a wait that `interrupt` can't end, with nothing left to write. */
  get isIdle(): boolean {
    return this.#get(IDLE) !== 0;
  }

  acknowledge(): void {
    Atomics.sub(this.#cells, BACKLOG, 1);
    this.#wake();
  }

  /** Gives the function that answers one request for input. */
  serve(pieces: AsyncIterator<string | Uint8Array>): () => Promise<void> {
    let rest: Uint8Array = new Uint8Array();
    return async () => {
      while (rest.length === 0) {
        const { done, value } = await pieces.next();
        if (done) break;
        rest = bytesOf(value, "stdin");
      }
      const answer = rest.subarray(0, INPUT_BYTES);
      rest = rest.subarray(INPUT_BYTES);
      this.#input.set(answer);
      this.#set(INPUT, answer.length);
    };
  }

  // The worker's end.

  get isInterrupted(): boolean {
    return this.#get(INTERRUPTED) !== 0;
  }

  /** Throws if the run is interrupted or the deadline passes first. */
  read(into: Uint8Array, deadline: number): number {
    if (this.#unread.length === 0 && into.length > 0) {
      if (Atomics.exchange(this.#cells, INPUT, WAITING) !== WAITING) this.#askForInput();
      if (!this.#wait(() => this.#get(INPUT) !== WAITING, deadline)) throw new Error("cut short");
      this.#unread = this.#input.subarray(0, this.#get(INPUT));
    }
    const bytes = this.#unread.subarray(0, into.length);
    this.#unread = this.#unread.subarray(bytes.length);
    into.set(bytes);
    return bytes.length;
  }

  sleep(seconds: number): void {
    this.#wait(() => false, performance.now() + seconds * 1000);
  }

  /** Runs a call that may block for good. */
  idly<Result>(call: () => Result): Result {
    Atomics.store(this.#cells, IDLE, 1);
    try {
      return call();
    } finally {
      Atomics.store(this.#cells, IDLE, 0);
    }
  }

  /** Counts one more report, and waits while the parent is far behind. */
  awaitTurn(): void {
    this.#wait(() => this.#get(BACKLOG) < LONGEST_BACKLOG, Infinity);
    Atomics.add(this.#cells, BACKLOG, 1);
  }

  #wait(isReady: () => boolean, deadline: number): boolean {
    for (;;) {
      const [changes, left] = [this.#get(CHANGES), deadline - performance.now()];
      if (isReady()) return true;
      if (this.isInterrupted || left <= 0) return false;
      Atomics.wait(this.#cells, CHANGES, changes, left);
    }
  }

  #get(cell: number): number {
    return Atomics.load(this.#cells, cell);
  }

  #set(cell: number, value: number): void {
    Atomics.store(this.#cells, cell, value);
    this.#wake();
  }

  #wake(): void {
    Atomics.add(this.#cells, CHANGES, 1);
    Atomics.notify(this.#cells, CHANGES);
  }
}
