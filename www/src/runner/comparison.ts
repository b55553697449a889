/** The one check that every comparison of two runs goes through, and the timing of runs. */

import type { JitEvent } from "kindling-jit";
import { isPython, sameFiles } from "../workspace/files";
import { runOptions, type Workspace, words } from "../workspace/workspace";
import { ask } from "./ask";
import type { Finished } from "./run";
import { type Verdict, verdict } from "./verdict";

/** A run, with its outcome unless it was stopped or failed. */
export interface Trial {
  workspace?: Workspace;
  outcome?: Finished;
}

/** The status of a run that Stop has ended. */
const STOPPED = 130;

/** What kept a run from ending well, as the rest of a sentence about it. */
export function mishapOf({ outcome }: Trial): string | undefined {
  if (!outcome) return "did not run to its end";
  if (outcome.diagnostics.some(({ severity }) => severity === "error")) return "was refused";
  if (outcome.exitCode === STOPPED) return "was stopped";
  return outcome.exitCode === 0 ? undefined : `ended with status ${outcome.exitCode}`;
}

/** What differs in the input of two runs. The interpreter's source is no input. */
function otherInput(a: Workspace, b: Workspace): string | undefined {
  const guests = ({ files }: Workspace) => files.filter((file) => !isPython(file));
  const differs = (name: "args" | "env" | "targetArgs") =>
    JSON.stringify(words(a[name] ?? "")) !== JSON.stringify(words(b[name] ?? ""));
  if (differs("args") || differs("targetArgs")) return "arguments";
  if (differs("env")) return "environments";
  if (a.stdin !== b.stdin) return "standard input";
  return sameFiles(guests(a), guests(b)) ? undefined : "guest programs";
}

/** What a comparison calls its two runs, as in "the run with the fix". */
export type Names = readonly [string, string];

/** Why two runs can't be compared, as a phrase, or undefined if they can. */
export function objection(trials: readonly [Trial, Trial], names: Names): string | undefined {
  const [a, b] = trials;
  for (const at of [1, 0] as const) {
    const mishap = mishapOf(trials[at]);
    if (mishap) return `${names[at]} ${mishap}`;
  }
  const input = a.workspace && b.workspace && otherInput(a.workspace, b.workspace);
  if (input) return `the two runs had different ${input}`;
  return a.outcome?.digest === b.outcome?.digest ? undefined : "the output differs";
}

export interface Contestant {
  workspace: Workspace;
  /** `false` runs the workspace without the JIT. */
  jit?: false;
}

export interface Sample extends Trial {
  outcome: Finished;
  events: JitEvent[];
}

export interface Timing extends Verdict {
  /** The runs of each contestant so far, the quickest first. */
  samples: Sample[][];
  isDone: boolean;
}

const ROUNDS = 5;
/** Once the rounds have taken this long, fewer will do. */
const [ENOUGH_MS, LEAST_ROUNDS] = [5000, 3];

export const median = (samples: Sample[] = []) => samples[(samples.length - 1) >> 1];

export const timeOf = (sample: Sample | undefined) => sample?.outcome.stats.run_ms;

async function sample({ workspace, jit }: Contestant, signal: AbortSignal): Promise<Sample> {
  const options = runOptions(workspace);
  const events: JitEvent[] = [];
  const watched = { ...options, jit: jit ?? options.jit, watch: { collections: true } };
  const outcome = await ask("run", watched, signal, (progress) => {
    if ("event" in progress) events.push(progress.event);
  });
  return { workspace, outcome, events };
}

interface Rules {
  names: Names;
  /** An extra check of the last contestant's latest run. It returns why the run is unfit. */
  check?(sample: Sample): string | undefined;
}

/**
 * Times one or two contestants, which take turns, and reports after each run. The runs that the
 * views show count as they go, which costs time, so these are run anew.
 */
export async function time(
  contestants: Contestant[],
  { names, check }: Rules,
  signal: AbortSignal,
  report: (timing: Timing) => void,
): Promise<void> {
  let samples: Sample[][] = contestants.map(() => []);
  const started = performance.now();
  try {
    for (let round = 1; round <= ROUNDS; round++) {
      const latest: Sample[] = [];
      for (const [index, contestant] of contestants.entries()) {
        const taken = await sample(contestant, signal);
        latest.push(taken);
        const own = [...(samples[index] ?? []), taken];
        samples = samples.with(
          index,
          own.toSorted((a, b) => (timeOf(a) ?? 0) - (timeOf(b) ?? 0)),
        );
        report({ samples, isDone: false });
      }
      const [first, last] = [latest[0], latest.at(-1)];
      const why = first && last && (objection([first, last], names) ?? check?.(last));
      if (why) return report({ samples, isDone: true, objection: why });
      if (round >= LEAST_ROUNDS && performance.now() - started > ENOUGH_MS) break;
    }
  } catch (error) {
    return report({ samples, isDone: true, objection: `a run failed with ${error}` });
  }
  const [before, after] = samples.map((own) => own.map((one) => timeOf(one) ?? 0));
  report({ samples, isDone: true, ...(before && after && verdict(before, after)) });
}
