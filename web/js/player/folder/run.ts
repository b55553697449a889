/**
 * One run of a folder's entry point.
 *
 * A page can't take in the JIT while a run keeps its thread busy. But a run has only the world that its
 * options give it, so until it calls an import it can be dropped unseen. One that has waited long for the
 * JIT is dropped, and starts over after a pause. Each attempt gets longer, so the last takes most of the time.
 */

import { Outputs } from "../../output.js";
import { timeoutOf } from "../../settings.js";
import { type Code, Session } from "../session.js";
import type { RunOptions, RunResult, Stream } from "../types.js";
import { loadJit } from "./jit-file.js";

const FIRST_PATIENCE_MS = 20;
const PATIENCE_GROWTH = 4;
/** An attempt that has written more is not dropped, so that its output need not be held back. */
const MOST_HELD_BYTES = 1 << 20;

/** Holds an attempt's output back for as long as that may be dropped. */
class Attempt {
  readonly #outputs: Outputs;
  readonly #patienceMs: number;
  #held: [Uint8Array, Stream][] | undefined;
  #heldBytes = 0;
  #giveUpAt = Infinity;
  isDropped = false;

  constructor(outputs: Outputs, patienceMs: number) {
    this.#outputs = outputs;
    this.#patienceMs = patienceMs;
    // Elsewhere the JIT is read at once, and a listener may be showing output as it comes.
    this.#held = typeof document === "object" ? [] : undefined;
  }

  write(bytes: Uint8Array, stream: Stream): void {
    if (!this.#held) {
      this.#outputs.write(bytes, stream);
      return;
    }
    this.#held.push([bytes.slice(), stream]);
    this.#heldBytes += bytes.length;
    if (this.#heldBytes > MOST_HELD_BYTES && !this.isDropped) this.commit();
  }

  commit(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const [bytes, stream] of held) this.#outputs.write(bytes, stream);
  }

  /** The program has asked for the JIT in vain. */
  wait(): void {
    const now = performance.now();
    this.#giveUpAt = Math.min(this.#giveUpAt, now + this.#patienceMs);
    this.isDropped ||= this.#held !== undefined && now >= this.#giveUpAt;
  }
}

function attemptRun(code: Code, argv: string[], options: RunOptions, attempt: Attempt) {
  const jit = () => {
    const answer = code.jit();
    if (answer === "later") attempt.wait();
    return answer;
  };
  const session = new Session({ ...code, jit }, options, {
    write: (bytes, stream) => attempt.write(bytes, stream),
    isInterrupted: () => attempt.isDropped || Boolean(options.interrupted?.()),
  });
  if (session.declared.lacksEntryPoint) {
    throw new TypeError("this program has exports, and no entry point: use `start`");
  }
  session.beforeImport = () => {
    if (attempt.isDropped) throw new Error("the run starts over");
    attempt.commit();
  };
  for (const arg of argv) session.values.give(arg);
  const exitCode = session.player.run(argv.length, options.timeout);
  session.settle();
  const interruptedAt = String(session.values.takeText());
  return { exitCode, interruptedAt, stats: session.stats(), ...session.system.changes() };
}

export async function runMain(code: Code, name: string, options: RunOptions): Promise<RunResult> {
  const [argv, outputs] = [[name, ...(options.args ?? [])], new Outputs(options)];
  if (!argv.every((arg) => typeof arg === "string")) throw new TypeError("`args` must be strings");
  timeoutOf(options.timeout);
  for (let patienceMs = FIRST_PATIENCE_MS; ; patienceMs *= PATIENCE_GROWTH) {
    const attempt = new Attempt(outputs, patienceMs);
    const result = attemptRun(code, argv, options, attempt);
    if (!attempt.isDropped) {
      attempt.commit();
      return { ...result, ...outputs.finish() };
    }
    await Promise.race([
      loadJit(),
      new Promise((wake) => setTimeout(wake, patienceMs * PATIENCE_GROWTH)),
    ]);
  }
}
