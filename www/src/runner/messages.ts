import type { CompiledTrace, Outcome, Stream } from "kindling-jit";

/** What the worker says in answer to the `RunOptions` that it is sent. */
export type WorkerMessage =
  | { type: "output"; text: string; stream: Stream }
  | { type: "trace"; trace: Trace }
  | { type: "finished"; outcome: Outcome }
  | { type: "failed"; message: string };

export type Trace = Omit<CompiledTrace, "recorded"> & { recordedOps: number };
