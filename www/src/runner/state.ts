import type { Outcome, Stream } from "kindling-jit";
import type { Trace, WorkerMessage } from "./messages";

/** Output of one stream, with none of the other in between. */
export interface Chunk {
  id: number;
  stream: Stream;
  text: string;
}

/** All that is known of the latest run. Every view is drawn from it. */
export interface Run {
  phase: "running" | "finished" | "stopped" | "failed";
  jit: boolean;
  output: Chunk[];
  traces: Trace[];
  outcome?: Outcome;
}

export type Action = WorkerMessage | { type: "started"; jit: boolean } | { type: "stopped" };

export function newRun(jit: boolean): Run {
  return { phase: "running", jit, output: [], traces: [] };
}

function append(output: Chunk[], stream: Stream, text: string): Chunk[] {
  const last = output.at(-1);
  if (last?.stream === stream) return output.with(-1, { ...last, text: last.text + text });
  return [...output, { id: output.length, stream, text }];
}

export function reduce(run: Run, action: Action): Run {
  switch (action.type) {
    case "started":
      return newRun(action.jit);
    case "output":
      return { ...run, output: append(run.output, action.stream, action.text) };
    case "trace":
      return { ...run, traces: [...run.traces, action.trace] };
    case "finished":
      return { ...run, phase: "finished", outcome: action.outcome };
    case "stopped":
      return { ...run, phase: "stopped" };
    case "failed":
      return { ...run, phase: "failed", output: append(run.output, "stderr", action.message) };
  }
}
