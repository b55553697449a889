/** The plain data behind the views of a program: types, pipeline, call graph and findings. */

import type { Diagnostic, Place, Position, Source } from "./types.js";

/** What a run reports beyond the JIT's own decisions. Each is off unless it is asked for. */
export interface Watch {
  /** Compiled code counts its runs: `count` events, and exact `guard` events. It is slower. */
  counts?: boolean;
  /** `collection` events. */
  collections?: boolean;
  /** Each `module` event has its `wasm` and its `ops`. */
  modules?: boolean;
  /** The result has the coach's `findings` and `executedOps`. It implies `counts`. */
  findings?: boolean;
}

/** A module that was handed to the engine. It is fused if it holds several pieces. */
export interface CompiledModule {
  event: "module";
  module: number;
  traces: number[];
  pieces: number[];
  bytes: number;
  /** The time that emitting took, which ends at `ms`. */
  duration_ms: number;
  /** In Base64. `moduleBytes` decodes it, and `disassemble` prints it. */
  wasm?: string;
  /** By rising offset: the op that the code from there on is for, or null for shared code. */
  ops?: [offset: number, op: [trace: number, optimized: number] | null][];
}

export interface WasmLine {
  text: string;
  /** The trace, and the index among its `optimized` ops, that the line is for. */
  op?: [trace: number, optimized: number];
}

/** The type of an expression or a variable. Places nest; the shortest is the most exact. */
export interface TypedPlace extends Place {
  /** One for each different type, if its function has several specialized copies. */
  types: string[];
}

export interface CheckResult {
  diagnostics: Diagnostic[];
  /** Empty if inference fails. */
  types: TypedPlace[];
}

export interface PipelineOptions extends Source {
  /** The `name` of one of the call graph's functions. */
  function: string;
  /** Whether it is compiled to run with the JIT, as it is by default unless `gc` is `refcount`. */
  jit?: boolean;
}

/** A function after one stage or pass. */
export interface PipelineStep {
  stage: string;
  /** Whether the text differs from that of the step before. */
  changed: boolean;
  /** Empty once nothing calls the function any more, as when it is inlined everywhere. */
  text: string;
  /** The entry is first. */
  blocks: { name: string; text: string; cold: boolean }[];
  /** Between indexes of `blocks`. */
  edges: { from: number; to: number; label: string }[];
}

export interface Pipeline {
  /** In order. A pass that runs several times has several. */
  steps: PipelineStep[];
  diagnostics: Diagnostic[];
}

/**
 * What the JIT does at a call: records through it (`regular`), leaves it (`residual`), knows its
 * meaning (`builtin`), or meets a portal (`recursive`). No portal reaches an `untraced` one.
 */
export type CallKind = "regular" | "residual" | "builtin" | "elidable" | "recursive" | "untraced";

export interface Call {
  /** An index of `functions`. */
  callee: number;
  /** Through a method table or a function pointer. */
  indirect: boolean;
  /** Inlined before the JIT sees the program. */
  inlined: boolean;
  kind: CallKind;
  reason: string;
  position: Position | null;
}

export interface FunctionNode {
  name: string;
  /** Null for a function of Kindling's own library. */
  position: Position | null;
  portal: boolean;
  /** Such as `can raise`, `allocates`, `forces`. */
  effects: string[];
  /** Fields, as `Class.field`, and kinds of array. */
  reads: string[];
  writes: string[];
  /** Empty for a function of the library. */
  calls: Call[];
}

export interface CallGraph {
  /** The user's functions, and those of the library that they call. */
  functions: FunctionNode[];
  diagnostics: Diagnostic[];
}

/** Replaces the bytes of a file, in UTF-8, from `start` up to `end`. */
export interface Edit {
  file: string;
  start: number;
  end: number;
  text: string;
}

export type FindingKind =
  | "unroll_safe"
  | "immutable_field"
  | "elidable"
  | "promote"
  | "failing_promote"
  | "escape"
  | "virtualizable"
  | "abort"
  | "no_driver"
  | "impure_elidable";

export interface Finding extends Place {
  kind: FindingKind;
  /** A warning is about a hint that can make the program wrong. */
  severity: "advice" | "warning";
  /** What was seen. */
  message: string;
  /** What to do about it. */
  fix: string;
  /** An estimate of the executed ops that it accounts for. Findings are ranked by it. */
  cost: number;
  /** The traces that show it. */
  traces: number[];
  /** The fix, for `applyEdits`. Empty unless it is proved to leave the output as it is. */
  edits: Edit[];
  /** The indexes of the findings without which its fix does little. `edits` includes theirs. */
  needs: number[];
}
