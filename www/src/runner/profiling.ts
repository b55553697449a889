/** The profile of the latest run. That run counts what its traces do, which skews times, so it is run anew. */

import type { TimeProfile } from "kindling-jit";
import { Store } from "../store";
import { runOptions } from "../workspace/workspace";
import { ask } from "./ask";
import { cutLifeline, newLifeline } from "./lifeline";
import { GRACE_MS, occupy, type Run } from "./runs";

interface Profiling {
  /** The serial of the run that it belongs to. */
  serial: number;
  isRunning: boolean;
  profile?: TimeProfile;
  failure?: string;
}

export const latestProfile = new Store<Profiling | undefined>(undefined);

export function profile({ serial, workspace }: Run): void {
  if (!workspace) return;
  const begun = { serial, isRunning: true };
  latestProfile.set(begun);
  void occupy(async (signal) => {
    const [ending, lifeline] = [new AbortController(), newLifeline()];
    signal.addEventListener("abort", () => {
      cutLifeline(lifeline);
      setTimeout(() => ending.abort(), GRACE_MS);
    });
    const options = { ...runOptions(workspace), watch: { profile: true }, lifeline };
    const result = await ask("run", options, ending.signal).then(
      ({ profile }) => ({ profile }),
      (error) => ({ failure: `the run failed with ${error}` }),
    );
    cutLifeline(lifeline);
    if (latestProfile.get() === begun) latestProfile.set({ serial, isRunning: false, ...result });
  });
}
