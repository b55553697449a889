/** The types of an embedded VM. They import nothing, since each folder of `build --web` has a copy. */

export type Stream = "stdout" | "stderr";

/** `false` switches the JIT off. Parameters are given by name, or as the command's `--jit` takes them. */
export type JitSetting = boolean | string | Record<string, number | string | undefined>;

/** An object of the program, which stays alive until this is disposed of or collected. */
export interface Handle {
  /** The nearest of the object's classes that an export or an extern names. */
  readonly className: string;
  dispose(): void;
}

/** An int is a number where that is exact, and otherwise a bigint. */
export type Value = number | bigint | boolean | string | Uint8Array | Handle | null;

// biome-ignore lint/suspicious/noExplicitAny: the types are known only once the program is compiled
export type AnyFunctions = Record<string, (...args: any[]) => any>;

export interface Listeners {
  /** Hears of all output, as UTF-8, by the end of the call that has written it. */
  onOutput?: (text: string, stream: Stream) => void;
  /** The same, with the bytes as they were written. */
  onBytes?: (bytes: Uint8Array, stream: Stream) => void;
}

/** All that a VM can see and use. */
export interface VmOptions<Imports = AnyFunctions> extends Listeners {
  /** A function for each of the program's externs. */
  imports?: Imports;
  /** By path. Relative paths start at `/`. */
  files?: Record<string, string | Uint8Array>;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
  /** Bytes, or a size such as `"256M"`. Beyond it the program gets a `MemoryError`. */
  maxMemory?: number | string;
  /** The bytes by which the program's files may grow. 256 MiB by default. */
  maxFileSpace?: number;
  /** The seconds that each call may take, with its imports. One that takes longer ends the VM. */
  timeout?: number;
  /** Asked every few milliseconds of a call. Once it says so, the call ends the VM. */
  interrupted?: () => boolean;
  jit?: JitSetting;
  /** Collect garbage at every Nth allocation. */
  gcStress?: number;
}

/** The counts of the command's `--stats`. */
export interface VmStats {
  jit: Record<string, number>;
  gc: Record<string, number>;
}

export interface Vm<Exports = AnyFunctions> {
  /** Each is synchronous. It throws a `TypeError` for wrong arguments, and otherwise a `VmError`. */
  readonly exports: Exports;
  /** False once it is disposed of, or a call has ended it. */
  readonly isAlive: boolean;
  /** As the option, for later calls. */
  timeout: number | undefined;
  stats(): VmStats;
  /** Gives up its memory. Its exports and handles can't be used after that. */
  dispose(): void;
}

/** The VM lives on only after an `"exception"`. With `"dead"`, an earlier call or `dispose` has ended it. */
export type VmErrorKind = "exception" | "timeout" | "interrupted" | "exit" | "fatal" | "dead";

export interface VmFailure extends Error {
  readonly kind: VmErrorKind;
  /** The name of an exception's class. */
  readonly className: string | undefined;
  /** The program's frames, as the command prints them. */
  readonly traceback: string;
}

/** One run of the entry point. */
export interface RunOptions<Imports = AnyFunctions> extends VmOptions<Imports> {
  /** The program's `argv[1:]`. */
  args?: string[];
  /** The bytes of each stream that the result keeps. 64 MiB by default. */
  maxOutput?: number;
}

export interface RunResult {
  /** The program's own; 70 after a fatal error or a timeout; 130 after an interruption. */
  exitCode: number;
  /** Decoded as UTF-8. */
  stdout: string;
  stderr: string;
  /** Both streams as they were written. */
  bytes: Record<Stream, Uint8Array>;
  /** The bytes at the end of each stream that lie beyond `maxOutput`. */
  omitted: Record<Stream, number>;
  /** The files that the program created, changed or moved, by their paths without the first `/`. */
  files: Record<string, Uint8Array>;
  /** The paths, in the same form, of the given files that it deleted or moved away. */
  deleted: string[];
  /** After an interruption: where the program was. */
  interruptedAt: string;
  stats: VmStats;
}
