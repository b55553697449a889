#!/usr/bin/env node
/** Starts the command in a worker, since only a worker's stack can be made large. */

import { writeSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { EXIT } from "../generated/command.js";
import { WorkerLink } from "../link.js";
import {
  commandArguments,
  inheritedDescriptors,
  isIgnored,
  lackOfAddressSpace,
} from "./inheritance.js";
import { readWasm } from "./load.js";
import { CLOSED_PIPE } from "./system.js";
import { type Access, firstChange } from "./watch.js";

const STACK_MB = 48;
/** The worker makes few JavaScript objects, but V8 would let their nursery grow to 48 MB over the minutes. */
const YOUNG_MB = 6;
/** How long a run that is interrupted has for its last output and its stats. */
const GRACE_MS = 2000;
/** The grace of a run that is blocked in an uninterruptible call. */
const IDLE_GRACE_MS = 200;
/** One signal may come twice: `timeout` sends it to its child, and then to its group. */
const ECHO_MS = 100;

/**
 * V8 optimizes a function once it has run through its module's budget. The compiler runs only
 * briefly, and optimizing it would keep the guest's loops waiting for the same threads.
 */
async function loadCompiler(): Promise<WebAssembly.Module> {
  // Most of the compiler is never called in one run, so it is not validated either.
  setFlagsFromString("--wasm-tiering-budget=2000000000 --wasm-lazy-validation");
  const module = await readWasm("compiler");
  // With other flags than the defaults, a worker can't use the compiled code that Node comes with.
  setFlagsFromString("--wasm-tiering-budget=1800000 --no-wasm-lazy-validation");
  return module;
}

const lack = lackOfAddressSpace();
if (lack) {
  writeSync(2, `error: ${lack}\n`);
  process.exit(EXIT.fatal);
}
const [inherited, args] = [inheritedDescriptors(), commandArguments()];
const [module, link] = [await loadCompiler(), new WorkerLink()];
/** Set by a signal, and called once the run is over. */
let die: (() => void) | undefined;
let isRunning = false;
let interruptedAt = "";

function launch(): void {
  const worker = new Worker(new URL("./command.js", import.meta.url), {
    workerData: { module, memory: link.memory, inherited, args },
    // The worker closes inherited descriptors too, and has its own closed when it ends.
    trackUnmanagedFds: false,
    resourceLimits: { stackSizeMb: STACK_MB, maxYoungGenerationSizeMb: YOUNG_MB },
    // The worker writes to the descriptors. Node would make them non-blocking to pipe its streams.
    stdout: true,
    stderr: true,
  });
  [isRunning, interruptedAt] = [true, ""];
  const watched: Access[] = [];
  const ended = new Promise((resolve) => worker.on("exit", resolve));

  async function restartOnChange(): Promise<void> {
    const path = await firstChange(watched);
    link.interrupt();
    const timer = setTimeout(() => worker.terminate(), GRACE_MS);
    await ended;
    clearTimeout(timer);
    writeSync(2, `Restarting: \`${JSON.stringify(path).slice(1, -1)}\` has changed\n`);
    link.resume();
    launch();
  }

  worker.stderr.on("data", (bytes) => process.stderr.write(bytes));
  worker.on("message", (message: Access | string) => {
    if (typeof message === "string") interruptedAt = message;
    else if (watched.push(message) === 1) restartOnChange();
  });
  worker.on("error", (error) => {
    // The engine has no room for a memory or a thread.
    const isLimit = error.name === "RangeError" || "code" in error;
    writeSync(2, `fatal error: ${isLimit ? error.message : error.stack}\n`);
    process.exit(EXIT.fatal);
  });
  worker.on("exit", (status) => {
    isRunning = false;
    if (die) die();
    else if (watched.length === 0 || status === CLOSED_PIPE) process.exit(status);
    else if (!link.isInterrupted)
      writeSync(2, `Watching for changes; the exit status was ${status}\n`);
  });
}

for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
  if (isIgnored(signal)) {
    process.on(signal, () => {});
    continue;
  }
  process.on(signal, () => {
    if (die) return;
    const release = () => process.removeAllListeners(signal);
    setTimeout(release, ECHO_MS);
    // A shell stops its script only if the command has died of the signal.
    die = () => {
      if (signal === "SIGINT" && interruptedAt) writeSync(2, interruptedAt);
      release().kill(process.pid, signal);
    };
    link.interrupt();
    setTimeout(die, isRunning ? GRACE_MS : 0);
    setInterval(() => link.isIdle && die?.(), IDLE_GRACE_MS);
  });
}

launch();
