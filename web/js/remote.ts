/** Runs a job in a worker, since only terminating one stops code that never returns to the host. */

import { loadCompiler, toolsOfRun } from "./compiler.js";
import type { Job, JobKind, Listener, Message, Results } from "./jobs.js";
import { WorkerLink } from "./link.js";
import { loadWasm, type WasmFile } from "./load.js";
import { startThread, type Thread } from "./thread.js";

export interface Controls {
  signal?: AbortSignal;
  input?: AsyncIterable<string | Uint8Array>;
}

/** One worker is kept for the next job. It holds nothing of the last, and keeps no process alive. */
let spare: Thread | undefined;

let starter = startThread;

/** Lets Node use its own workers in place of a browser's. */
export function startThreadsWith(other: () => Thread): void {
  starter = other;
}

/** An exception from the listener ends the job, and rejects. */
export async function inWorker<Name extends JobKind>(
  kind: Name,
  job: Job,
  listener: Listener,
  { signal, input }: Controls,
): Promise<Results[Name]> {
  const link = typeof SharedArrayBuffer === "function" ? new WorkerLink() : undefined;
  if (input && !link) {
    throw new TypeError("`stdin` can come in pieces only on a cross-origin isolated page");
  }
  const modules = await loadCompiler(toolsOfRun(job));
  signal?.throwIfAborted();

  const thread = spare ?? starter();
  spare = undefined;
  const pieces = input?.[Symbol.asyncIterator]();
  const answer = pieces && link?.serve(pieces);
  let onAbort = () => {};
  try {
    const result = await new Promise((resolve, reject) => {
      onAbort = () => reject(signal?.reason);
      signal?.addEventListener("abort", onAbort);
      function receive(message: Message): void {
        if ("result" in message) resolve(message.result);
        else if ("error" in message) reject(message.error);
        else if ("wants" in message) answer?.().catch(reject);
        else if ("lacks" in message) startOverWith(message.lacks).catch(reject);
        else {
          for (const report of message.reports) {
            signal?.throwIfAborted();
            if ("event" in report) listener.onJitEvent?.(report.event);
            else listener.write(report.bytes, report.stream);
          }
          link?.acknowledge();
        }
      }
      const guarded = (message: Message) => {
        try {
          receive(message);
        } catch (error) {
          reject(error);
        }
      };
      const [hasInput, wantsEvents] = [Boolean(input), Boolean(listener.onJitEvent)];
      const order = { kind, job, modules, memory: link?.memory, hasInput, wantsEvents };
      async function startOverWith(file: WasmFile): Promise<void> {
        modules[file] = await loadWasm(file);
        signal?.throwIfAborted();
        thread.rest();
        thread.start(order, guarded, reject);
      }
      thread.start(order, guarded, reject);
    });
    thread.rest();
    if (spare) await thread.terminate();
    else spare = thread;
    return result as Results[Name];
  } catch (error) {
    // A browser gives a busy worker seconds to end by itself.
    link?.interrupt();
    thread.rest();
    await thread.terminate();
    throw error;
  } finally {
    signal?.removeEventListener("abort", onAbort);
    // `return()` is not awaited: it queues behind a `next()` that may never settle.
    pieces?.return?.().catch(() => {});
  }
}
