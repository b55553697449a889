import { type JitEvent, type RunOptions, run, type Stream } from "kindling-jit";
import type { WorkerMessage } from "./messages";

/** A program can print faster than a page can show, and a page that lags can't be stopped. */
const MOST_OUTPUT = 1 << 20;

function send(message: WorkerMessage): void {
  postMessage(message);
}

function onJitEvent(event: JitEvent): void {
  if (event.event !== "compiled") return;
  const { recorded, ...trace } = event;
  send({ type: "trace", trace: { ...trace, recordedOps: recorded.length } });
}

addEventListener("message", async ({ data: options }: MessageEvent<RunOptions>) => {
  const room = { stdout: MOST_OUTPUT, stderr: MOST_OUTPUT };
  function onOutput(text: string, stream: Stream): void {
    if (room[stream] < 0) return;
    send({ type: "output", text: text.slice(0, room[stream]), stream });
    room[stream] -= text.length;
    if (room[stream] < 0) {
      send({ type: "output", text: `\n[the rest of ${stream} is not shown]\n`, stream: "stderr" });
    }
  }

  try {
    const { exitCode, stats, diagnostics } = await run({ ...options, onOutput, onJitEvent });
    send({ type: "finished", outcome: { exitCode, stats, diagnostics } });
  } catch (error) {
    send({ type: "failed", message: String(error) });
  }
});
