/** A program at work in an application. */

import { reclaim } from "../engine.js";
import type { ValueKind } from "../generated/system.types.js";
import { Outputs } from "../output.js";
import { timeoutOf } from "../settings.js";
import { VmError } from "./error.js";
import { type Code, Session } from "./session.js";
import type { Vm, VmOptions, VmStats } from "./types.js";
import { makeDisposable } from "./values.js";

/** V8 does not know what a VM weighs, so it is made to collect after so many are disposed of. */
const DISPOSALS_PER_COLLECTION = 16;
let disposals = 0;

class EmbeddedVm<Exports> implements Vm<Exports> {
  readonly exports: Exports;
  readonly #outputs: Outputs;
  /** The only way to the VM's memory. In its place is the reason once it can't be used. */
  #session: Session | string;
  #timeout: number | undefined;

  constructor(code: Code, options: VmOptions) {
    const { onOutput, onBytes, interrupted = () => false } = options;
    this.#outputs = new Outputs({ maxOutput: 0, onOutput, onBytes });
    const session = new Session(code, options, {
      write: this.#outputs.write,
      isInterrupted: interrupted,
    });
    this.#session = session;
    if (!session.player.start()) throw session.takeError();
    this.timeout = options.timeout;
    const exports = session.declared.exports.map(({ name, result }, index) => [
      name,
      this.#export(index, result.kind),
    ]);
    this.exports = Object.freeze(Object.setPrototypeOf(Object.fromEntries(exports), null));
  }

  #export(index: number, result: ValueKind) {
    return (...args: unknown[]) => {
      const session = this.#live();
      const { player, values } = session;
      if (session.isListening)
        throw new TypeError("an export can be called by an import, but not by a listener");
      let hasReturned: boolean;
      for (const arg of args) values.give(arg);
      try {
        hasReturned = player.call(index, args.length);
      } catch (cause) {
        // The stack or the player's own memory has run out, with Rust half way through.
        values.abandon();
        this.#session = `the VM is dead, since an earlier call has failed: ${cause}`;
        throw new VmError("fatal", `the WebAssembly engine gave up: ${cause}`, { cause });
      }
      const outcome = hasReturned ? values.take(result) : session.takeError();
      session.settle();
      if (!hasReturned) throw outcome;
      return outcome;
    };
  }

  #live(): Session {
    if (typeof this.#session === "string") throw new VmError("dead", this.#session);
    return this.#session;
  }

  get isAlive(): boolean {
    return typeof this.#session !== "string" && this.#session.player.isAlive();
  }

  get timeout(): number | undefined {
    return this.#timeout;
  }

  set timeout(seconds: number | undefined) {
    this.#live().player.setTimeout(timeoutOf(seconds));
    this.#timeout = seconds;
  }

  stats(): VmStats {
    return this.#live().stats();
  }

  dispose(): void {
    const session = this.#session;
    this.#session = "the VM is dead, since it was disposed of";
    if (typeof session === "string") return;
    session.values.abandon();
    if (!session.isListening) {
      session.player.finishOutput();
      this.#outputs.finish();
    }
    if (++disposals % DISPOSALS_PER_COLLECTION === 0) reclaim();
  }
}

makeDisposable(EmbeddedVm);

export function startVm<Exports>(code: Code, options: VmOptions = {}): Vm<Exports> {
  return new EmbeddedVm(code, options);
}
