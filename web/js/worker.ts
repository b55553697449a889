/** What `thread.ts` starts. */

import { serve } from "./serve.js";

addEventListener("message", ({ data }) => serve(data, (message) => postMessage(message)));
