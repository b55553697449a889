/** The entry point of the API's worker under Node. */

import { parentPort, resourceLimits } from "node:worker_threads";
import { serve } from "../serve.js";

const stackSize = ((resourceLimits.stackSizeMb ?? 2) - 1) << 20;

parentPort?.on("message", (order) => {
  serve(order, (message) => parentPort?.postMessage(message), stackSize);
});
