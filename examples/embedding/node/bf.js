// node bf.js PROGRAM.bf...
// Translates the interpreter once, and gives each program ten seconds and 64 MB.

import { readFile } from "node:fs/promises";
import { compile } from "kindling-jit";

const source = await readFile(new URL("../../bf.py", import.meta.url));
const bf = await compile({ files: { "bf.py": source }, main: "bf.py" });

for (const path of process.argv.slice(2)) {
  const { exitCode, stats } = await bf.run({
    files: { "program.bf": await readFile(path) },
    args: ["program.bf"],
    timeout: 10,
    maxMemory: "64M",
    onOutput: (text, stream) => process[stream].write(text),
  });
  console.error(`${path}: status ${exitCode}, ${stats.jit.loops} loops compiled`);
  process.exitCode ||= exitCode;
}
