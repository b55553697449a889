/** A worker's side of `remote.ts`. */

import { type Listener, type Message, type Order, type RunReport, WORK } from "./jobs.js";
import { WorkerLink } from "./link.js";
import { adoptWasm, loadWasmWith, type WasmFile } from "./load.js";
import { sleep } from "./system.js";

/** Reports go in batches, since a program can write faster than messages are delivered. */
const BATCH_MS = 5;
const BATCH_BYTES = 1 << 18;

export async function serve(order: Order, send: (message: Message) => void, stackSize?: number) {
  const link = order.memory && new WorkerLink(order.memory, () => send({ wants: "input" }));
  let [reports, size, sentAt]: [RunReport[], number, number] = [[], 0, -Infinity];

  function flush(): void {
    if (reports.length === 0) return;
    link?.awaitTurn();
    send({ reports });
    [reports, size, sentAt] = [[], 0, performance.now()];
  }
  function flushIfDue(): void {
    if (size >= BATCH_BYTES || performance.now() - sentAt >= BATCH_MS) flush();
  }
  function report(item: RunReport, bytes = 0): void {
    reports.push(item);
    size += bytes;
    flushIfDue();
  }

  const listener: Listener = {
    write: (bytes, stream) => report({ bytes: bytes.slice(), stream }, bytes.length),
    isInterrupted() {
      if (reports.length > 0) flushIfDue();
      return link?.isInterrupted ?? false;
    },
    sleep(seconds) {
      flush();
      sleep(seconds);
    },
  };
  if (order.wantsEvents) listener.onJitEvent = (event) => report({ event });
  if (link && order.hasInput) {
    listener.read = (into, deadline) => {
      flush();
      return link.read(into, deadline);
    };
  }

  // A job loads its modules before it does anything else.
  let lacks: WasmFile | undefined;
  loadWasmWith(async (file) => {
    lacks = file;
    throw new Error(`the worker lacks ${file}.wasm`);
  });
  try {
    adoptWasm(order.modules);
    const result = await WORK[order.kind](order.job, listener, stackSize);
    flush();
    send({ result });
  } catch (error) {
    send(lacks ? { lacks } : { error });
  }
}
