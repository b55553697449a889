/** The work that can be done on the calling thread or in a worker. A job is plain data. */

import * as compiler from "./compiler.js";
import type { WasmFile, WasmModules } from "./load.js";
import { type Contents, MemorySystem, type Terminal } from "./memory-system.js";
import type { JitEvent, Outcome, RunResult, RunSettings } from "./types.js";

export type Job = compiler.Target &
  Contents &
  Omit<RunSettings, "onJitEvent"> & { built?: Uint8Array };

export interface Listener extends Terminal {
  onJitEvent?: (event: JitEvent) => void;
}

export interface Results {
  run: Outcome & Pick<RunResult, "files" | "deleted">;
  build: compiler.Built;
}

export type JobKind = keyof Results;

type Work<Result> = (job: Job, listener: Listener, stackSize?: number) => Promise<Result>;

export const WORK: { [Name in JobKind]: Work<Results[Name]> } = {
  async run(job, listener, stackSize) {
    const [system, { onJitEvent }] = [new MemorySystem(job, listener), listener];
    const outcome = await compiler.run({ ...job, onJitEvent }, { system, stackSize });
    return { ...outcome, ...system.changes() };
  },

  build(job, listener, stackSize) {
    return compiler.build(job, { system: new MemorySystem(job, listener), stackSize });
  },
};

/** What a worker is sent. */
export interface Order {
  kind: JobKind;
  job: Job;
  /** The worker fetches and compiles nothing. If it `lacks` a module, it gets the order again. */
  modules: WasmModules;
  /** The memory of a `WorkerLink`, where memory can be shared. */
  memory: SharedArrayBuffer | undefined;
  hasInput: boolean;
  wantsEvents: boolean;
}

export type RunReport = { bytes: Uint8Array; stream: "stdout" | "stderr" } | { event: JitEvent };

/** What a worker sends. */
export type Message =
  | { reports: RunReport[] }
  | { wants: "input" }
  | { lacks: WasmFile }
  | { result: Results[JobKind] }
  | { error: unknown };
