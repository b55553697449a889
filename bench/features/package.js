// node package.js FEATURE FILE STAGE: prints the milliseconds of one first call of the package.

import { readFileSync } from "node:fs";
import { check, compile, compileShader, dump, run } from "kindling-jit";

const [feature, file, stage] = process.argv.slice(2);
const source = { files: { "main.py": readFileSync(file) }, main: "main.py" };

const SUCCEEDS = {
  check: async () => (await check(source)).length === 0,
  build: async () => (await compile(source)).bytes().length > 0,
  dump: async () => (await dump({ ...source, stage })).text.length > 0,
  run: async () => (await run(source)).exitCode === 0,
  explain: async () =>
    (await run({ ...source, watch: { findings: true, profile: true } })).exitCode === 0,
  shader: async () => (await compileShader(source)).fragment.length > 0,
};

const started = performance.now();
if (!(await SUCCEEDS[feature]())) throw new Error(`${feature} has failed`);
console.error(performance.now() - started);
