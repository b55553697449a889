/** The package as Node imports it. */

import { loadWith } from "../compiler.js";
import { startThreadsWith } from "../remote.js";
import { compileCompiler } from "./load.js";
import { startThread } from "./thread.js";

loadWith(compileCompiler);
startThreadsWith(startThread);

export * from "../index.js";
