/** A browser's worker. Node has `node/thread.ts` in its place. */

import type { Message, Order } from "./jobs.js";

export interface Thread {
  start(order: Order, receive: (message: Message) => void, fail: (error: Error) => void): void;
  /** Stops listening, until the next `start`. */
  rest(): void;
  terminate(): Promise<void>;
}

export function startThread(): Thread {
  // Bundlers know a worker by this very form.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  return {
    start(order, receive, fail) {
      worker.onmessage = ({ data }) => receive(data);
      worker.onerror = ({ message }) => fail(new Error(message ?? "can't load Kindling's worker"));
      worker.postMessage(order);
    },
    rest() {
      worker.onmessage = worker.onerror = null;
    },
    terminate: async () => worker.terminate(),
  };
}
