/** What the times of two sets of runs allow the page to claim. */

import { duration, factor } from "../format";

export interface Verdict {
  /** As in "2.5× faster". */
  figure?: string;
  /** Why there is no figure. */
  objection?: string;
}

/** Below these, a browser's coarse clock and its own pauses would decide the figure. */
const LEAST_MS = { slower: 20, faster: 2 };

const quantile = (times: number[], share: number) =>
  times[Math.round(share * (times.length - 1))] ?? 0;

/**
 * Each list is sorted. A difference counts only if every run of one is slower than three quarters
 * of the other's, and its figure is that of the medians.
 */
export function verdict(before: number[], after: number[]): Verdict {
  const medians = [quantile(before, 0.5), quantile(after, 0.5)] as const;
  const [faster, slower] = [Math.min(...medians), Math.max(...medians)];
  if (slower < LEAST_MS.slower)
    return { objection: `runs of ${duration(slower)} are too short to time` };
  if (faster < LEAST_MS.faster)
    return { objection: `a run of ${duration(faster)} is too short to time` };
  const isSlower = (a: number[], b: number[]) => quantile(a, 0) > quantile(b, 0.75);
  const areApart = isSlower(before, after) || isSlower(after, before);
  return { figure: areApart ? factor(...medians) : "no clear difference" };
}
