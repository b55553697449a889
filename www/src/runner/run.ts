/** A run in the worker. A program can report faster than a page can show, so reports are capped. */

import { type JitEvent, type Outcome, type RunOptions, run, type Stream } from "kindling-jit";

/** Characters of each stream that are sent as they come, and that are sent from its end. */
const HEAD = 1 << 20;
const TAIL = 1 << 14;
/** What a message counts as at least, so that tiny writes can't flood the page either. */
const LEAST_COST = 32;
const MOST_EVENTS = 200_000;

export type Progress = { text: string; stream: Stream | "note" } | { event: JitEvent };

export interface Finished extends Outcome {
  /** A hash of all of stdout, to tell whether two runs printed the same. */
  digest: number;
}

function hash(text: string, seed: number): number {
  let state = seed;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  }
  return state;
}

export async function runCapped(
  options: RunOptions,
  report: (progress: Progress) => void,
): Promise<Finished> {
  const room = { stdout: HEAD, stderr: HEAD };
  const sent = { stdout: 0, stderr: 0 };
  let digest = 0x811c9dc5;
  let events = 0;

  function onOutput(text: string, stream: Stream): void {
    if (stream === "stdout") digest = hash(text, digest);
    if (room[stream] < 0) return;
    const shown = text.slice(0, room[stream]);
    report({ text: shown, stream });
    sent[stream] += shown.length;
    room[stream] -= Math.max(text.length, LEAST_COST);
    if (room[stream] < 0) {
      report({
        text: `\nThere is too much on ${stream} to show. Its end will follow.\n`,
        stream: "note",
      });
    }
  }
  function onJitEvent(event: JitEvent): void {
    if (events++ < MOST_EVENTS) report({ event });
  }

  const { stdout, stderr, ...outcome } = await run({ ...options, onOutput, onJitEvent });
  for (const [stream, text] of [
    ["stdout", stdout],
    ["stderr", stderr],
  ] as const) {
    const start = Math.max(sent[stream], text.length - TAIL);
    const skipped = (start - sent[stream]).toLocaleString("en");
    if (start > sent[stream])
      report({ text: `${skipped} characters are left out.\n`, stream: "note" });
    if (start < text.length) report({ text: text.slice(start), stream });
  }
  return { ...outcome, digest };
}
