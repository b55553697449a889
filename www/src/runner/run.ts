/** A run in the worker. A program can report faster than a page can show, so reports are capped. */

import { type JitEvent, type Outcome, type RunOptions, run, type Stream } from "kindling-jit";

/** A stream's first `HEAD` characters are sent as they come, and its last `TAIL` when the run ends. */
const HEAD = 1 << 20;
const TAIL = 1 << 14;
/** What a message counts as at least, so that tiny writes can't flood the page either. */
const LEAST_COST = 32;
const MOST_EVENTS = 200_000;

export type Progress = { text: string; stream: Stream | "note" } | { event: JitEvent };

export interface Finished extends Outcome {
  /** A hash of all of stdout and of the files that were changed, to tell whether two runs agree. */
  digest: number;
}

/** FNV-1a. */
const hash = (bytes: Uint8Array, seed: number) =>
  bytes.reduce((state, byte) => Math.imul(state ^ byte, 0x01000193), seed);

export async function runCapped(
  options: RunOptions,
  report: (progress: Progress) => void,
): Promise<Finished> {
  const fresh = () => ({ room: HEAD, unsent: 0, tail: "" });
  const streams = { stdout: fresh(), stderr: fresh() };
  let digest = 0x811c9dc5;
  let events = 0;
  const note = (text: string) => report({ text, stream: "note" });

  function onBytes(bytes: Uint8Array, stream: Stream): void {
    if (stream === "stdout") digest = hash(bytes, digest);
  }
  function onOutput(text: string, stream: Stream): void {
    const state = streams[stream];
    const shown = text.slice(0, Math.max(0, state.room));
    state.unsent += text.length - shown.length;
    state.tail = (state.tail + text.slice(shown.length)).slice(-TAIL);
    if (state.room < 0) return;
    report({ text: shown, stream });
    state.room -= Math.max(text.length, LEAST_COST);
    if (state.room < 0) note(`\nThere is too much on ${stream} to show. Its end will follow.\n`);
  }
  function onJitEvent(event: JitEvent): void {
    // Counts come last, and there are no more of them than of traces.
    if (event.event === "count" || events++ < MOST_EVENTS) report({ event });
  }

  const { files, deleted, ...outcome } = await run({
    ...options,
    maxOutput: 0,
    onBytes,
    onOutput,
    onJitEvent,
  });
  for (const stream of ["stdout", "stderr"] as const) {
    const { unsent, tail } = streams[stream];
    const skipped = unsent - tail.length;
    if (skipped > 0) note(`${skipped.toLocaleString("en")} characters are left out.\n`);
    if (tail) report({ text: tail, stream });
  }
  const written = Object.entries(files).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const listing = [deleted.toSorted(), written.map(([path, bytes]) => [path, hash(bytes, 1)])];
  digest = hash(new TextEncoder().encode(JSON.stringify(listing)), digest);
  return { ...outcome, digest };
}
