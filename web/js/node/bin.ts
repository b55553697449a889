#!/usr/bin/env node
/** Starts the command in a worker, since only a worker's stack can be made large. */

import { Worker } from "node:worker_threads";

const STACK_MB = 48;
/** Long enough for the running program to flush what it has printed. */
const LAST_FLUSH_MS = 40;

const worker = new Worker(new URL("./command.js", import.meta.url), {
  argv: process.argv.slice(2),
  resourceLimits: { stackSizeMb: STACK_MB },
  // The worker writes to the descriptors. Node would make them non-blocking to pipe its streams.
  stdout: true,
  stderr: true,
});
worker.stderr.on("data", (bytes) => process.stderr.write(bytes));
worker.on("exit", (status) => process.exit(status));

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => setTimeout(() => process.kill(process.pid, signal), LAST_FLUSH_MS));
}
