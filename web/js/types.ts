/** The plain data that goes in and out of the API. */

import type { CompiledModule, Finding, Watch } from "./views.js";

export type Files = Record<string, string | Uint8Array>;

/** A program's source, and how to import it. */
export interface Source {
  /** By path, all that the program can see. Relative paths start at `/`. */
  files: Files;
  /** The path of the file that has the entry point. */
  main: string;
  env?: Record<string, string>;
  /** Import roots, searched after the folder of `main`. */
  path?: string[];
  /** The arguments for the program's `target()` function. */
  targetArgs?: string[];
  /** How its memory is managed. A compiled program keeps this. */
  gc?: GcPolicy;
}

/** `generational` is the default. `refcount` frees at once, leaves cycles, and has no JIT. */
export type GcPolicy = "generational" | "refcount";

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
  /** The same, with the bytes as they were written. */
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

export type Stream = "stdout" | "stderr";

export interface Outcome {
  /** The program's own; 65 if it was refused; 70 after a fatal error or a timeout. */
  exitCode: number;
  stats: Stats;
  /** Why the program was refused, if it was. */
  diagnostics: Diagnostic[];
  /** With `watch.findings`: warnings, then advice with the costliest first. */
  findings: Finding[];
  /** With `watch.findings`: an estimate of the work done, which is the same on every run. */
  executedOps: number;
  /** After an interruption: where the program was, as text. */
  interruptedAt: string;
}

export interface RunResult extends Outcome {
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
}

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

/** Lines and columns count characters from 1. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

/** The end is exclusive. */
export interface Place extends Position {
  endLine: number;
  endColumn: number;
}

export interface Diagnostic extends Place {
  severity: "error" | "warning";
  message: string;
  /** Other places that explain the message. */
  labels: (Place & { message: string })[];
  notes: string[];
  /** What to write instead. */
  help: string | null;
  /** All of the above, as the command prints it. */
  rendered: string;
}

export interface Stats {
  /** From reading the source to the program's first instruction. */
  translate_ms: number;
  run_ms: number;
  jit: {
    /** Function-entry traces too. */
    loops: number;
    bridges: number;
    aborts: number;
    /** Only those that left compiled code. */
    guard_failures: number;
    invalidations: number;
    fusions: number;
    modules: number;
    trace_ops: number;
    wasm_bytes: number;
    record_ms: number;
    compile_ms: number;
  };
  gc: {
    minor: number;
    major: number;
    allocated_bytes: number;
    /** Only under `refcount`: the objects that were allocated, and not freed when the run ended. */
    live_objects?: number;
    /** Only under `refcount`: how often the heap was walked to merge its free blocks. */
    heap_walks?: number;
  };
  /** The parts of `translate_ms`, in order. */
  stages: { name: string; ms: number }[];
  /** The size of the program module. */
  wasm_bytes: number;
}

export interface TraceOp {
  text: string;
  /** The line of the interpreter that it comes from. */
  position?: Position;
  /** Of an optimized op: the index of the recorded op that gave rise to it. */
  recorded?: number;
  guard?: number;
  /** Of a recorded op: the optimizer pass that removed it. */
  removed_by?: string;
  /** Of a call: why it was not recorded through. */
  reason?: string;
  /** Of a merge point: the place in the guest program that the ops after it are for. */
  location?: string;
  /** Of a label: the piece that starts here. A peeled loop has two, its preamble and its body. */
  piece?: number;
  /** Of an optimized guard: the frames, objects and stores that it rebuilds, a line each. */
  rebuilds?: string;
}

export interface CompiledTrace {
  event: "compiled";
  trace: number;
  kind: "loop" | "function" | "bridge";
  location: string;
  /** The guard that a bridge starts from. */
  guard: number | null;
  recorded: TraceOp[];
  optimized: TraceOp[];
  /** The optimized ops, a line each. */
  text: string;
  /** The time since its recording began. */
  duration_ms: number;
}

/** `ms` counts from the program's first instruction. */
export type JitEvent = { ms: number } & (
  | { event: "start"; version: number }
  | { event: "recording"; trace: number; driver: string; location: string; guard: number | null }
  | { event: "aborted"; trace: number; reason: string; duration_ms: number }
  | CompiledTrace
  | CompiledModule
  /** The run waited `duration_ms` for the engine. */
  | { event: "installed"; module: number; duration_ms: number }
  /** The collections since the last such event, and the time that they took. */
  | { event: "collection"; minor: number; major: number; duration_ms: number }
  /** At the end: how often a piece of a trace was entered. */
  | { event: "count"; trace: number; piece: number; runs: number }
  | { event: "invalidated"; trace: number; field: string; position: Position | null }
  | { event: "budget_spent"; modules: number }
  | { event: "guard"; guard: number; trace: number; failures: number; bridge: number | null }
);
