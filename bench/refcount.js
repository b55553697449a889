// npm run bench:refcount [-- WORKLOAD...]
// Races reference counting against the collector, on the native command and with the JIT off.

import { die } from "../scripts/shell.js";
import { COMMANDS, runCommand } from "./hosts.js";
import { figure, geometricMean, table } from "./report.js";
import { workloads } from "./workloads.js";

const results = workloads(process.argv.slice(2)).map(({ name, interpreter, input, expected }) => {
  console.error(name);
  const [collector, counts] = ["generational", "refcount"].map((gc) => {
    const args = ["--jit", "off", "--gc", gc, interpreter, input];
    const { stdout, runMs } = runCommand(COMMANDS.native, args);
    return stdout === expected ? runMs : die(`${name} printed this under ${gc}:\n${stdout}`);
  });
  return { name, collector, counts, ratio: counts / collector };
});

const rows = results.map((it) => [
  it.name,
  figure(it.collector),
  figure(it.counts),
  figure(it.ratio, 2),
]);
const mean = ["geometric mean", "", "", figure(geometricMean(results.map((it) => it.ratio)), 2)];
const head = ["workload", "collector ms", "refcount ms", "ratio"];
console.log(table("With `--jit off`", head, [...rows, mean]));
