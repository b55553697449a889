/** The latest run, from which every view is drawn, and the one before it. */

import type { JitEvent } from "kindling-jit";
import { Store } from "../store";
import { desk } from "../workspace/desk";
import { faultOf, isShader, runOptions, sourceOf, type Workspace } from "../workspace/workspace";
import { ask } from "./ask";
import { cutLifeline, newLifeline } from "./lifeline";
import { type Log, readLog } from "./log";
import { appendOutput, type Block, type Span } from "./output";
import type { Finished, Progress } from "./run";
import { runShader, type ShaderRun } from "./shader";

export interface Run {
  serial: number;
  phase: "running" | "drawing" | "finished" | "stopped" | "failed" | "imported";
  /** What was run. A log from the disk has none. */
  workspace?: Workspace;
  output: Block[];
  events: JitEvent[];
  log: Log;
  /** A stopped run has an outcome too, unless its worker had to be terminated. */
  outcome?: Finished;
  /** Only if the workspace is a shader. */
  shader?: ShaderRun;
  previous?: Run;
}

const REDRAW_MS = 50;
/** How long a stopped run has to hand over its counts and findings. */
export const GRACE_MS = 5000;
const WATCH = { counts: true, collections: true, modules: true, findings: true };

const EMPTY = { output: [], events: [], log: readLog([]) };

export const latestRun = new Store<Run>({ ...EMPTY, serial: 0, phase: "running" });

/** Aborts the current run or measurement. Only one is active at a time. */
export const activity = new Store<AbortController | undefined>(undefined);

/** Aborts the current activity, and makes `work` the new one. */
export async function occupy(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  stop();
  const controller = new AbortController();
  activity.set(controller);
  try {
    await work(controller.signal);
  } finally {
    if (activity.get() === controller) activity.set(undefined);
  }
}

export function stop(): void {
  activity.get()?.abort();
  activity.set(undefined);
}

/** Ends the worker of the latest run. */
let ending = new AbortController();

function begin(run: Omit<Run, "serial" | "previous">, comparable: boolean): void {
  ending.abort();
  ending = new AbortController();
  const { previous, ...last } = latestRun.get();
  // A run that another has cut short is nothing to compare with.
  const before = last.outcome || last.phase === "imported" ? last : previous;
  latestRun.set({ ...run, serial: last.serial + 1, previous: comparable ? before : undefined });
}

let deskOfRun = 0;

/** Whether the open workspace has been run. */
export const hasRun = () => deskOfRun === desk.get().serial;

export function start(): void {
  void occupy(async (signal) => {
    const { workspace, serial } = desk.get();
    const shader = isShader(workspace) ? { diagnostics: [] } : undefined;
    begin({ ...EMPTY, phase: "running", workspace, shader }, hasRun());
    deskOfRun = serial;
    const [own, lifeline] = [ending, newLifeline()];

    let spans: Span[] = [];
    let events: JitEvent[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;

    function show(change: Partial<Run> = {}): void {
      if (own !== ending) return;
      const run = { ...latestRun.get(), ...change };
      if (spans.length > 0) run.output = appendOutput(run.output, spans);
      if (events.length > 0) {
        run.events = run.events.concat(events);
        run.log = readLog(run.events);
      }
      clearTimeout(timer);
      [spans, events, timer] = [[], [], undefined];
      latestRun.set(run);
    }
    function onProgress(progress: Progress): void {
      if ("event" in progress) events.push(progress.event);
      else spans.push(progress);
      timer ??= setTimeout(show, REDRAW_MS);
    }

    signal.addEventListener("abort", () => {
      // A measurement may take over in the very moment that the run ends.
      if (["running", "drawing"].includes(latestRun.get().phase)) show({ phase: "stopped" });
      cutLifeline(lifeline);
      setTimeout(() => own.abort(), GRACE_MS);
    });
    try {
      const fault = faultOf(workspace);
      if (fault) throw new Error(fault);
      if (shader) await runShader(sourceOf(workspace), signal, show, onProgress);
      else {
        const options = { ...runOptions(workspace), watch: WATCH, lifeline };
        const outcome = await ask("run", options, own.signal, onProgress);
        show({ phase: signal.aborted ? "stopped" : "finished", outcome });
      }
    } catch (error) {
      spans.push({
        stream: "stderr",
        text: `\n${error instanceof Error ? error.message : error}\n`,
      });
      show({ phase: "failed" });
    }
    cutLifeline(lifeline);
  });
}

export function showLog(name: string, events: JitEvent[]): void {
  stop();
  const output = [[{ stream: "note", text: `The views show the log ${name}.` }]];
  begin({ phase: "imported", output, events, log: readLog(events) }, true);
}

/** Whether the program was refused, and so never ran. */
export const refused = ({ outcome }: Run) =>
  outcome?.diagnostics.some(({ severity }) => severity === "error") ?? false;
