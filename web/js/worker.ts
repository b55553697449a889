/** The entry point of a browser's worker. */

import { serve } from "./serve.js";

addEventListener("message", ({ data }) => serve(data, (message) => postMessage(message)));
