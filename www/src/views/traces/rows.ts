/** The lines of a trace's three columns, with the indexes that link them across columns. */

import type { CompiledModule, CompiledTrace, TraceOp, WasmLine } from "kindling-jit";
import type { Log, Trace } from "../../runner/log";

export interface Row {
  text: string;
  op?: TraceOp;
  /** Indexes of the recorded and the optimized op that the line stands for. */
  recorded?: number;
  optimized?: number;
  /** Whether the row begins a guest location or a module. */
  heading?: boolean;
  /** How many guest locations just before this one have no ops left. */
  emptied?: number;
}

const isHeading = (op: TraceOp) => op.location !== undefined || op.text.startsWith("#");

export const countOps = (ops: TraceOp[]) =>
  ops.filter((op) => !isHeading(op) && op.piece === undefined).length;

/** Where the ops start that run on every turn. A peeled loop has a first turn of its own. */
export function bodyStart({ optimized }: CompiledTrace): number {
  return Math.max(
    0,
    optimized.findLastIndex(({ piece }) => piece !== undefined),
  );
}

export const countBody = (trace: CompiledTrace) =>
  countOps(trace.optimized.slice(bodyStart(trace)));

/** Whether the op was optimized away. One that unrolling hoisted still runs, in the preamble. */
export const isGone = ({ op }: Row) => op?.removed_by !== undefined && op.removed_by !== "unroll";

function row(op: TraceOp): Row {
  const heading = isHeading(op);
  return { op, heading, text: heading ? op.text.replace(/^#\s*/, "") : op.text };
}

export const recordedRows = ({ recorded }: CompiledTrace): Row[] =>
  recorded.map((op, index) => ({ ...row(op), recorded: index }));

/** Consecutive guest locations with no ops between them become one heading, the last. */
export function optimizedRows({ optimized }: CompiledTrace): Row[] {
  let emptied = 0;
  return optimized.flatMap((op, index) => {
    if (op.location !== undefined && optimized[index + 1]?.location !== undefined) {
      emptied++;
      return [];
    }
    const own = { ...row(op), recorded: op.recorded, optimized: index, emptied };
    emptied = 0;
    return [own];
  });
}

/** The modules in which the trace's pieces were first compiled, before any were fused. */
export function firstModules(modules: CompiledModule[]): CompiledModule[] {
  const seen = new Set<number>();
  return modules.filter(({ wasm, pieces }) => {
    if (wasm === undefined) return false;
    const known = seen.size;
    for (const piece of pieces) seen.add(piece);
    return (
      wasm !== undefined &&
      seen.size > known &&
      (known === 0 || seen.size - known === pieces.length)
    );
  });
}

export function wasmRows(
  trace: CompiledTrace,
  modules: CompiledModule[],
  texts: WasmLine[][],
): Row[] {
  return modules.flatMap(({ module }, index) => [
    { text: `module ${module}`, heading: true },
    ...(texts[index] ?? [])
      .filter(({ text }) => !text.includes("(@metadata."))
      .map(({ text, op: source }): Row => {
        const narrow = text.replace(/^ +/, (indent) => " ".repeat(Math.min(indent.length / 2, 4)));
        if (source?.[0] !== trace.trace) return { text: narrow };
        const op = trace.optimized[source[1]];
        return { text: narrow, op, optimized: source[1], recorded: op?.recorded };
      }),
  ]);
}

/** The guards that a row stands for. A recorded one has a copy in each turn of a peeled loop. */
export function guardsOf({ op, recorded, optimized }: Row, trace: CompiledTrace, log: Log) {
  const isRecorded = optimized === undefined && recorded !== undefined;
  const copies = isRecorded ? trace.optimized.filter((copy) => copy.recorded === recorded) : [op];
  const guards = copies.flatMap((copy) => copy?.guard ?? []);
  const counts = guards.map((guard) => log.failures.get(guard) ?? 0);
  return {
    /** Each guard's failures. The copy in the loop's body is last. */
    counts,
    failures: counts.reduce((sum, count) => sum + count, 0),
    bridges: guards.flatMap((guard) => log.bridges.get(guard)?.compiled.trace ?? []),
    rebuilds: copies.findLast((copy) => copy?.rebuilds)?.rebuilds,
  };
}

export function areTwins(a: Row, b: Row): boolean {
  if (a.optimized !== undefined && b.optimized !== undefined) return a.optimized === b.optimized;
  return a.recorded !== undefined && a.recorded === b.recorded;
}

/** The trace of another run that is for the same place in the guest program. */
export function counterpart(trace: Trace, own: Trace[], others: Trace[]): Trace | undefined {
  const { kind, location } = trace.compiled;
  const alike = ({ compiled }: Trace) => compiled.kind === kind && compiled.location === location;
  const candidates = others.filter(alike);
  return candidates[own.filter(alike).indexOf(trace)] ?? candidates[0];
}
