/** The options and results that exist only in JavaScript. The core's own are in `generated/data.types.ts`. */

import type {
  Diagnostic,
  GcPolicy,
  JitEvent,
  JitEventKind,
  Outcome,
  WatchSwitches,
} from "./generated/data.types.js";
import type { RunResult as PlayerResult, Stream } from "./player/types.js";

export type * from "./generated/data.types.js";
export type { Handle, Stream, Value, Vm, VmErrorKind, VmOptions, VmStats } from "./player/types.js";

export type Files = Record<string, string | Uint8Array>;

/** A program's source, and how to import it. */
export interface Source {
  /** By path, all that the program can see. Relative paths start at `/`. */
  files: Files;
  /** The path of the file that has the entry point. */
  main: string;
  /** Takes `main` as the dotted name of a Python 3 module, as `python3 -m` does. */
  module?: boolean;
  /** The language: 2 for RPython, 3 for Python 3. By default the source says which it is. */
  python?: 2 | 3;
  env?: Record<string, string>;
  /** Import roots, searched after the folder of `main`. */
  path?: string[];
  /** The arguments for the program's `target()` function. */
  targetArgs?: string[];
  /** How its memory is managed. A compiled program keeps this. */
  gc?: GcPolicy;
}

/** What a run reports beyond the JIT's own decisions. Each is off unless it is asked for. */
export type Watch = Partial<WatchSwitches>;

/** RPython's parameters, and a few of Kindling's own. They win over those that the program sets. */
export interface JitParams {
  threshold?: number;
  function_threshold?: number;
  trace_eagerness?: number;
  trace_limit?: number;
  /** Optimizer passes joined by `:`, or `all`. */
  enable_opts?: string;
  [name: string]: number | string | undefined;
}

export interface Limits {
  /** Bytes, or a size such as `"256M"`. */
  maxMemory?: number | string;
  /** Seconds, import time included. */
  timeout?: number;
}

/** A call works on the calling thread, unless one of these moves it to a worker. */
export interface Placement {
  /** Ends the work at once, whatever it is doing. The call rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Keeps the calling thread free. */
  worker?: boolean;
}

export interface CompileOptions extends Source, Limits, Placement {}

export interface RunSettings extends Limits {
  /** The program's `argv[1:]`. */
  args?: string[];
  /** On by default, unless `gc` is `refcount`. A string is read as the command's `--jit` is. */
  jit?: boolean | JitParams | string;
  /** Collect garbage at every Nth allocation. Reference counting overwrites what it frees. */
  gcStress?: number;
  /** Hears of all that the JIT decides, as it happens. */
  onJitEvent?: (event: JitEvent) => void;
  watch?: Watch;
}

/** What one run of a compiled program takes. */
export interface ProgramOptions extends RunSettings, Placement {
  /** By path, all that the program can see. Relative paths start at `/`. */
  files?: Files;
  env?: Record<string, string>;
  /**
   * All of the input, or its pieces, each asked for when the program has read the last. Pieces move
   * the run to a worker, and in a browser they need a cross-origin isolated page.
   */
  stdin?: string | Uint8Array | AsyncIterable<string | Uint8Array>;
  /** Hears of all output within milliseconds of its being written. */
  onOutput?: (text: string, stream: Stream) => void;
  /** Like `onOutput`, with the bytes as they were written. */
  onBytes?: (bytes: Uint8Array, stream: Stream) => void;
  /** The bytes of each stream that the result keeps. 64 MiB by default, and at most 256 MiB. */
  maxOutput?: number;
  /** The bytes by which the program's files may grow, after which it gets `ENOSPC`. 256 MiB by default. */
  maxFileSpace?: number;
  /**
   * Asked every few milliseconds of a run on the calling thread. Once it says so the run ends, and
   * resolves as usual with an `exitCode` of 130.
   */
  interrupted?: () => boolean;
}

export interface RunOptions extends Source, Omit<ProgramOptions, keyof Source> {}

export interface RunResult extends Outcome, Omit<PlayerResult, keyof Outcome> {}

export interface DumpSettings {
  /** One of `stages()`. */
  stage: string;
  /** Only the functions of this name. */
  function?: string;
  format?: "text" | "dot";
}

export interface DumpOptions extends Source, DumpSettings {}

export interface DumpResult {
  /** Empty if the program does not get as far as the stage. */
  text: string;
  diagnostics: Diagnostic[];
}

export type CompiledTrace = Extract<JitEventKind, { event: "compiled" }>;

/** A module that was handed to the engine. It is fused if it holds several pieces. */
export type CompiledModule = Extract<JitEventKind, { event: "module" }>;

export interface WasmLine {
  text: string;
  /** The trace, and the index among its `optimized` ops, that the line is for. */
  op?: [trace: number, optimized: number];
}

export interface PipelineOptions extends Source {
  /** The `name` of one of the call graph's functions. */
  function: string;
  /** Whether it is compiled to run with the JIT, as it is by default unless `gc` is `refcount`. */
  jit?: boolean;
}

export interface Texture {
  width: number;
  height: number;
  /** RGBA, a byte each. The first row is at v = 0. */
  texels: Uint8Array;
}

/** A scalar is one number, and a matrix goes by columns. */
export type UniformValue = number[] | Texture;
