import { latestRun } from "../runner/runs";
import { Store } from "../store";

export const VIEWS = ["Traces", "Race", "Profile", "Pipeline", "Coach"] as const;

export const SHADER_VIEWS = ["Shader", "Pipeline"] as const;

export type ViewName = (typeof VIEWS | typeof SHADER_VIEWS)[number];

export const chosenView = new Store<ViewName>("Traces");

/** A trace's number means something only in its own run. */
export const chosenTrace = new Store<{ run: number; trace: number } | undefined>(undefined);

export function showTrace(trace: number): void {
  chosenTrace.set({ run: latestRun.get().serial, trace });
  chosenView.set("Traces");
}
