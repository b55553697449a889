/** Reads the JIT's events into a tree of traces. */

import type { CompiledModule, CompiledTrace, JitEvent } from "kindling-jit";
import * as v from "valibot";

export interface Trace {
  compiled: CompiledTrace;
  /** The number of bridges between the root loop and this trace. */
  depth: number;
  bridges: Trace[];
  modules: CompiledModule[];
  /** How often each piece was entered, if the run counted. */
  runs: Map<number, number>;
  /** The quasi-immutable field whose change invalidated the trace. */
  invalidatedBy?: string;
}

export interface Log {
  /** The traces in preorder: each is followed by its bridges. */
  tree: Trace[];
  traces: Map<number, Trace>;
  failures: Map<number, number>;
  /** Each bridge, by the guard that it starts from. */
  bridges: Map<number, Trace>;
  aborts: string[];
}

export const runsOf = ({ runs }: Trace) => Math.max(0, ...runs.values());

export function readLog(events: JitEvent[]): Log {
  const log: Log = {
    tree: [],
    traces: new Map(),
    failures: new Map(),
    bridges: new Map(),
    aborts: [],
  };
  const owners = new Map<number | null, Trace>();
  const roots: Trace[] = [];
  for (const event of events) {
    switch (event.event) {
      case "compiled": {
        const parent = owners.get(event.guard);
        const depth = parent ? parent.depth + 1 : 0;
        const trace: Trace = { compiled: event, depth, bridges: [], modules: [], runs: new Map() };
        (parent?.bridges ?? roots).push(trace);
        log.traces.set(event.trace, trace);
        if (event.guard !== null) log.bridges.set(event.guard, trace);
        for (const { guard } of event.optimized) if (guard !== undefined) owners.set(guard, trace);
        break;
      }
      case "module":
        for (const id of new Set(event.traces)) log.traces.get(id)?.modules.push(event);
        break;
      case "count":
        log.traces.get(event.trace)?.runs.set(event.piece, event.runs);
        break;
      case "guard":
        log.failures.set(event.guard, event.failures);
        break;
      case "invalidated": {
        const trace = log.traces.get(event.trace);
        if (trace) trace.invalidatedBy = event.field;
        break;
      }
      case "aborted":
        log.aborts.push(event.reason);
        break;
    }
  }
  const pending = roots.toReversed();
  for (let trace = pending.pop(); trace; trace = pending.pop()) {
    log.tree.push(trace);
    pending.push(...trace.bridges.toReversed());
  }
  return log;
}

const [text, number] = [v.optional(v.string()), v.optional(v.number())];
const Ops = v.array(
  v.looseObject({
    text: v.string(),
    position: v.optional(v.looseObject({ file: v.string(), line: v.number() })),
    ...{ recorded: number, guard: number, piece: number },
    ...{ removed_by: text, reason: text, location: text, rebuilds: text },
  }),
);
const Event = v.looseObject({
  ms: v.number(),
  event: v.string(),
  ...{ trace: number, module: number, duration_ms: number, runs: number, failures: number },
  ...{ reason: text, field: text, location: text, wasm: text },
});
const DETAILS = new Map<string, v.GenericSchema>([
  ["start", v.object({ version: v.literal(1) })],
  ["module", v.object({ traces: v.array(v.number()), pieces: v.array(v.number()) })],
  [
    "compiled",
    v.object({
      kind: v.picklist(["loop", "function", "bridge"]),
      guard: v.nullable(v.number()),
      recorded: Ops,
      optimized: Ops,
    }),
  ],
]);

/** The events of a `--jit-log` file. A run that was killed may leave half a line at its end. */
export function parseLog(file: string): JitEvent[] {
  const lines = file.split("\n").filter((line) => line.trim());
  const events = lines.flatMap((line, index) => {
    try {
      const event = v.parse(Event, JSON.parse(line));
      v.parse(DETAILS.get(event.event) ?? v.unknown(), event);
      return [event as JitEvent];
    } catch {
      if (index > 0 && index === lines.length - 1) return [];
      throw new Error(`line ${index + 1} is no event of a version 1 log`);
    }
  });
  if (events[0]?.event !== "start") throw new Error("it has no start event");
  return events;
}
