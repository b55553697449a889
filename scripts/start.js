// npm start [-- --quick] [VITE OPTION...]

import { tool } from "./shell.js";
import { buildPackage } from "./steps.js";

const args = process.argv.slice(2);

await buildPackage({ quick: args.includes("--quick") });
tool("vite", ["www", ...args.filter((arg) => arg !== "--quick")]);
