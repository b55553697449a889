#!/usr/bin/env node
/** Starts the command in a worker, since only a worker's stack can be made large. */

import { Worker } from "node:worker_threads";
import { Link } from "../link.js";

const STACK_MB = 48;
/** How long a run that is interrupted has for its last output and its stats. */
const GRACE_MS = 2000;

const link = new Link();
const worker = new Worker(new URL("./command.js", import.meta.url), {
  argv: process.argv.slice(2),
  workerData: link.memory,
  resourceLimits: { stackSizeMb: STACK_MB },
  // The worker writes to the descriptors. Node would make them non-blocking to pipe its streams.
  stdout: true,
  stderr: true,
});
worker.stderr.on("data", (bytes) => process.stderr.write(bytes));

let answer: (() => Promise<void>) | undefined;
worker.on("message", () => {
  answer ??= link.serve(process.stdin[Symbol.asyncIterator]());
  answer().catch(() => link.endInput());
});

let end: (status: number) => void = process.exit;
worker.on("exit", (status) => end(status));

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    // A shell stops its script only if the command has died of the signal.
    end = () => process.kill(process.pid, signal);
    link.interrupt();
    setTimeout(end, link.isIdle ? 0 : GRACE_MS);
  });
}
