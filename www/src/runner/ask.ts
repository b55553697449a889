/** Calls to workers. A finished worker is reused, since it is warm; a cancelled one is terminated. */

import { useEffect, useState } from "react";
import type { Progress } from "./run";
import type { Services } from "./worker";

type Input<Name extends keyof Services> = Parameters<Services[Name]>[0];
type Result<Name extends keyof Services> = Awaited<ReturnType<Services[Name]>>;

const UNLOADED = "The worker could not be loaded.";
const MOST_IDLE = 2;
const idle: Worker[] = [];

const takeWorker = () =>
  idle.pop() ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

/** Once `signal` aborts, the promise never settles. */
export function ask<Name extends keyof Services>(
  service: Name,
  input: Input<Name>,
  signal: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Result<Name>> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) return;
    const worker = takeWorker();

    function release(keep: boolean): void {
      signal.removeEventListener("abort", end);
      worker.onmessage = null;
      worker.onerror = null;
      if (keep && idle.length < MOST_IDLE) idle.push(worker);
      else worker.terminate();
    }
    const end = () => release(false);

    signal.addEventListener("abort", end);
    worker.onmessage = ({ data }) => {
      if ("progress" in data) return onProgress?.(data.progress);
      release("result" in data);
      if ("result" in data) resolve(data.result);
      else reject(data.error);
    };
    worker.onerror = ({ message }) => {
      end();
      reject(message ?? UNLOADED);
    };
    worker.postMessage({ service, input });
  });
}

/** For stateful services: all calls go to one worker, in order, until `signal` terminates it. */
export function converse(signal: AbortSignal, onProgress: (progress: Progress) => void) {
  const worker = takeWorker();
  const waiting: { resolve(result: never): void; reject(error: unknown): void }[] = [];
  signal.addEventListener("abort", () => {
    worker.onmessage = null;
    worker.terminate();
  });
  worker.onmessage = ({ data }) => {
    if ("progress" in data) onProgress(data.progress);
    else if ("result" in data) waiting.shift()?.resolve(data.result as never);
    else waiting.shift()?.reject(data.error);
  };
  worker.onerror = ({ message }) => waiting.shift()?.reject(message ?? UNLOADED);
  return <Name extends keyof Services>(service: Name, input: Input<Name>) =>
    new Promise<Result<Name>>((resolve, reject) => {
      waiting.push({ resolve, reject });
      worker.postMessage({ service, input });
    });
}

interface Answer<Name extends keyof Services> {
  input?: Input<Name>;
  result?: Result<Name>;
  error?: string;
}

/** The latest answer, with the input that it is for. Calls are debounced by `restMs`. */
export function useAnswer<Name extends keyof Services>(
  service: Name,
  input: Input<Name> | undefined,
  restMs = 0,
): Answer<Name> {
  const [answer, setAnswer] = useState<Answer<Name>>({});
  useEffect(() => {
    if (!input) return;
    const controller = new AbortController();
    const timer = setTimeout(() => {
      ask(service, input, controller.signal).then(
        (result) => setAnswer({ input, result }),
        (error) => setAnswer({ input, error: String(error) }),
      );
    }, restMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [service, input, restMs]);
  return answer;
}
