/** One run, from its options to its result, on the thread where it belongs. */

import type { Target } from "./compiler.js";
import { type Job, type Listener, type Results, WORK } from "./jobs.js";
import { Outputs } from "./output.js";
import { inWorker } from "./remote.js";
import { checkSizes } from "./settings.js";
import type { ProgramOptions, RunResult } from "./types.js";

type Options = Target & ProgramOptions & Pick<Job, "built">;

/** The plain data among the options. Whatever else a caller's object holds stays behind. */
export function jobOf(options: Omit<Options, "stdin">): Job {
  const { main, module, python, path, targetArgs, gc, files, env, built, args, jit } = options;
  const { maxMemory, timeout, gcStress, watch, maxFileSpace } = options;
  if (typeof main !== "string") throw new TypeError("`main` must be the path of a file");
  checkSizes(options);
  const source = {
    main,
    module,
    python,
    path,
    targetArgs,
    gc,
    files,
    env: env && { ...env },
    built,
  };
  return { ...source, args, jit, maxMemory, timeout, gcStress, watch, maxFileSpace };
}

function isInPieces(stdin: Options["stdin"]): stdin is AsyncIterable<string | Uint8Array> {
  return Symbol.asyncIterator in Object(stdin);
}

/** No exception may unwind through Rust, so one from the listener interrupts the run and waits. */
async function onThisThread(job: Job, listener: Listener): Promise<Results["run"]> {
  const thrown: unknown[] = [];
  function guarded<Args extends unknown[], Result>(callback: (...args: Args) => Result) {
    return (...args: Args) => {
      try {
        return thrown.length === 0 && callback(...args);
      } catch (error) {
        thrown.push(error);
        return false;
      }
    };
  }
  const isInterrupted = guarded(listener.isInterrupted);
  const result = await WORK.run(job, {
    write: guarded(listener.write),
    onJitEvent: listener.onJitEvent && guarded(listener.onJitEvent),
    isInterrupted: () => Boolean(isInterrupted()) || thrown.length > 0,
  });
  if (thrown.length > 0) throw thrown[0];
  return result;
}

export async function start(options: Options): Promise<RunResult> {
  const { stdin, signal, worker, onJitEvent, interrupted } = options;
  const input = isInPieces(stdin) ? stdin : undefined;
  const hasListener = Boolean(options.onOutput || options.onBytes);
  const job = {
    ...jobOf(options),
    hasListener,
    stdin: isInPieces(stdin) ? undefined : stdin,
  };
  const isRemote = Boolean(worker || signal || input);
  if (isRemote && interrupted) {
    throw new TypeError("`interrupted` is for a run on the calling thread; use `signal` alone");
  }

  const outputs = new Outputs(options);
  const listener: Listener = {
    write: outputs.write,
    isInterrupted: interrupted ?? (() => false),
    onJitEvent,
  };
  const result = await (isRemote
    ? inWorker("run", job, listener, { signal, input })
    : onThisThread(job, listener));
  return { ...result, ...outputs.finish() };
}
