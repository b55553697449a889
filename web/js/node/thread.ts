import { Worker } from "node:worker_threads";
import type { Thread } from "../thread.js";

const STACK_MB = 48;

export function startThread(): Thread {
  // The process's own flags may be for its entry point alone, as `--input-type` is.
  const options = { execArgv: [], resourceLimits: { stackSizeMb: STACK_MB } };
  const worker = new Worker(new URL("./worker.js", import.meta.url), options);
  let forget = () => {};
  return {
    start(order, receive, fail) {
      worker.on("message", receive).on("error", fail).ref();
      forget = () => worker.off("message", receive).off("error", fail).unref();
      worker.postMessage(order);
    },
    rest() {
      forget();
      forget = () => {};
    },
    async terminate() {
      await worker.terminate();
    },
  };
}
