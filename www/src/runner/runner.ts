import type { RunOptions } from "kindling-jit";
import type { WorkerMessage } from "./messages";

/** Runs one program at a time in a worker, which is kept between runs so that it stays warm. */
export class Runner {
  #worker: Worker | undefined;
  #busy = false;

  start(options: RunOptions, listen: (message: WorkerMessage) => void): void {
    this.stop();
    this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      if (data.type === "finished" || data.type === "failed") this.#busy = false;
      listen(data);
    };
    this.#worker.onerror = ({ message }) => {
      this.stop();
      listen({ type: "failed", message: message ?? "The worker could not be loaded." });
    };
    this.#busy = true;
    this.#worker.postMessage(options);
  }

  /** A running worker hears no messages, so it is ended. */
  stop(): void {
    if (!this.#busy || !this.#worker) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = undefined;
    this.#busy = false;
  }
}
