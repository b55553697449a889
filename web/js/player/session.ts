/** One instance of the player with its guest, for a VM or for a run. */

import { Engine, freeStack, link } from "../engine.js";
import type { Interface, ValueKind } from "../generated/system.types.js";
import { MemorySystem, type Terminal } from "../memory-system.js";
import { checkSizes, setupOf } from "../settings.js";
import { VmError } from "./error.js";
import { bindings } from "./player.bindings.js";
import type { AnyFunctions, VmErrorKind, VmOptions, VmStats } from "./types.js";
import { type Bindings, Values } from "./values.js";

export interface JitCode {
  tool: WebAssembly.Module;
  /** The program's jitcodes. */
  part: Uint8Array;
}

/** All that the VMs of one program share. */
export interface Code {
  base: WebAssembly.Module;
  /** C's mathematical functions, or those that the program calls. */
  math: WebAssembly.Module[];
  program: WebAssembly.Module;
  tables: Uint8Array;
  /** Asked once a loop is hot, and again and again while it says `"later"`. */
  jit(): JitCode | "later" | "never";
}

/** What `web/player/src/lib.rs` calls. */
export interface PlayerHost {
  callImport(index: number): boolean;
  fetchJit(): Uint8Array | boolean;
}

interface Import {
  call: (...args: unknown[]) => unknown;
  /** Those of its parameters. */
  kinds: ValueKind[];
}

/** The class of the exception that the program gets for an import that throws. */
const HOST_ERROR = "HostError";

/** The message and the traceback of anything that can be thrown. */
function textsOf(thrown: unknown): [string, string] {
  try {
    return thrown instanceof Error
      ? [`${thrown.message}`, `${thrown.stack ?? ""}`]
      : [String(thrown), ""];
  } catch {
    return ["an import has thrown what can't be shown", ""];
  }
}

export class Session implements PlayerHost {
  readonly player: InstanceType<Bindings["Player"]>;
  readonly values: Values;
  readonly system: MemorySystem;
  readonly declared: Interface;
  readonly #code: Code;
  readonly #base: object;
  readonly #imports: Import[];
  /** What an import has last thrown, while the program may be passing that on. */
  #importError: ErrorOptions | undefined;
  /** What a listener has thrown. No exception may unwind through Rust, so it interrupts the call and waits. */
  #listenerError: { error: unknown } | undefined;
  /** A listener runs wherever the program happens to be, so it can't enter that. */
  isListening = false;
  /** The handles that a listener has disposed of. */
  readonly #pending: [handleClass: number, place: number][] = [];
  /** It may throw in the import's place. */
  beforeImport: (() => void) | undefined;

  constructor(code: Code, options: VmOptions, terminal: Terminal) {
    checkSizes(options);
    const instance = bindings();
    this.#code = code;
    this.#base = instance.initSync({ module: code.base });
    for (const tool of code.math) link(tool, this.#base);
    const hasListener = Boolean(options.onOutput || options.onBytes);
    this.system = new MemorySystem(
      { ...options, hasListener },
      {
        write: (bytes, stream) => this.#listen(() => terminal.write(bytes, stream)),
        isInterrupted: () => Boolean(this.#listen(terminal.isInterrupted) || this.#listenerError),
      },
    );
    const [{ program, tables }, setup, engine] = [code, setupOf(options), new Engine()];
    this.player = new instance.Player(
      program,
      tables,
      setup,
      freeStack(),
      this.system,
      engine,
      this,
    );
    this.declared = this.player.declarations();
    const classNames = this.declared.classes.map(({ name }) => name);
    this.values = new Values(instance, classNames, (...bits) => {
      if (this.isListening) this.#pending.push(bits);
      else this.player.release(...bits);
    });

    const imports: AnyFunctions = options.imports ?? {};
    const isGiven = (name: string) =>
      typeof imports[name] === "function" && imports[name] !== Reflect.get({}, name);
    const missing = this.player.missingImports(
      this.declared.externs.map((it) => it.name).filter(isGiven),
    );
    if (missing) throw new TypeError(missing);
    this.#imports = this.declared.externs.map(({ name, params }) => ({
      call: (imports[name] as AnyFunctions[string]).bind(imports),
      kinds: params.map(([, { kind }]) => kind),
    }));
  }

  #listen<Result>(listener: () => Result): Result | undefined {
    try {
      this.isListening = true;
      return this.#listenerError ? undefined : listener();
    } catch (error) {
      this.#listenerError = { error };
      return undefined;
    } finally {
      this.isListening = false;
    }
  }

  /** After each call: does what listeners have left to do, and throws what one has thrown. */
  settle(): void {
    for (let bits = this.#pending.pop(); bits; bits = this.#pending.pop()) {
      this.player.release(...bits);
    }
    const thrown = this.#listenerError;
    this.#listenerError = undefined;
    if (thrown) throw thrown.error;
  }

  callImport(index: number): boolean {
    const { values } = this;
    try {
      const { call, kinds } = this.#imports[index] as Import;
      const args = new Array(kinds.length);
      for (let at = 0; at < args.length; at++) args[at] = values.take(kinds[at] as ValueKind);
      this.beforeImport?.();
      values.give(call(...args));
      return true;
    } catch (cause) {
      this.#importError = { cause };
      for (const text of textsOf(cause)) values.give(text);
      return false;
    }
  }

  fetchJit(): Uint8Array | boolean {
    try {
      const jit = this.#code.jit();
      if (typeof jit === "string") return jit === "later";
      link(jit.tool, this.#base);
      return jit.part;
    } catch {
      // A file of another build does not link. The program needs no JIT to go on.
      return false;
    }
  }

  /** The error whose parts the player has left. */
  takeError(): Error {
    const [kind = "", message = "", traceback, className] = Array.from({ length: 4 }, () =>
      String(this.values.takeText()),
    );
    if (kind === "misfit") return new TypeError(message);
    const cause = className === HOST_ERROR ? this.#importError : undefined;
    this.#importError = undefined;
    const details = { traceback, className: className || undefined, ...cause };
    return new VmError(kind as VmErrorKind, message, details);
  }

  stats(): VmStats {
    const [jit, gc] = this.player.stats();
    return { jit, gc };
  }
}
