import { latestRun } from "../runner/runs";
import { Store } from "../store";

export const VIEWS = ["Traces", "Race", "Pipeline", "Coach"] as const;

export const chosenView = new Store<(typeof VIEWS)[number]>("Traces");

/** A trace's number means something only in its own run. */
export const chosenTrace = new Store<{ run: number; trace: number } | undefined>(undefined);

export function showTrace(trace: number): void {
  chosenTrace.set({ run: latestRun.get().serial, trace });
  chosenView.set("Traces");
}
