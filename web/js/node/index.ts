/** The package as Node imports it. */

import { loadWasmWith } from "../load.js";
import { startThreadsWith } from "../remote.js";
import { readWasm } from "./load.js";
import { startThread } from "./thread.js";

loadWasmWith(readWasm);
startThreadsWith(startThread);

export * from "../index.js";
