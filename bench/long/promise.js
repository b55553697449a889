// Checks what docs/limits.md promises, on guests that are unkind to a tracing JIT.

import { join } from "node:path";
import { parseArgs } from "node:util";
import { die, root } from "../../scripts/shell.js";
import { COMMANDS, runCommand } from "../hosts.js";
import { figure, median, table } from "../report.js";

const allowedMs = (offMs) => 2 * offMs + 500;
const ALLOWED_MB = 100;

/** What follows `kindling run`, in tests/long_runs. */
const CASES = [
  "../../bench/corpus/vm.py many_paths.vm",
  "../../bench/corpus/script.py ../../bench/corpus/script/scheduler.scr",
  "cold_keys.py 20000 600",
  "cold_keys.py 20000 12000",
  "string_green.py 5000000",
  "string_green.py 50000000",
  "invalidate_storm.py 100000 40000000",
  "invalidate_storm.py 100000 800000000",
  "promote_many.py 1000 20000000",
  "promote_many.py 1000 400000000",
  "eval_short_loops.py 20000 2000 0",
  "eval_short_loops.py 300000 2000 0",
  "--max-memory 64M eval_short_loops.py 3000 50 1000",
  "--max-memory 64M eval_short_loops.py 3000 2000 1000",
  "--jit max_modules=1 after_max_modules.py 2000000",
  "huge_trace_module.py 1000",
  "../../bench/long/soak.py 30000 100 5",
];

const USAGE = `Usage: npm run bench:promise -- [--hosts native,node] [--runs N] [PART OF A CASE...]

Takes Kindling as it is built. Fails if a run with the JIT takes more than twice the time of one
without plus half a second, or ${ALLOWED_MB} MB more.`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    hosts: { type: "string", default: "native,node" },
    runs: { type: "string", default: "3" },
    help: { type: "boolean", short: "h" },
  },
});
const hosts = options.hosts.split(",");
if (options.help || !hosts.every((host) => Object.hasOwn(COMMANDS, host))) die(USAGE);
process.chdir(join(root, "tests/long_runs"));

/** The medians without and with the JIT, which take turns. */
function measure(host, line) {
  const lines = [`--jit off ${line.replace(/--jit \S+ /, "")}`, line];
  const rounds = Array.from({ length: Number(options.runs) }, () =>
    lines.map((it) => runCommand(COMMANDS[host], it.split(" "))),
  );
  if (rounds.some(([off, on]) => off.stdout !== on.stdout)) die(`the JIT changes ${line}`);
  const middle = (side, key) => median(rounds.map((round) => round[side][key]));
  return [0, 1].map((side) => ({ ms: middle(side, "runMs"), mb: middle(side, "peakMb") }));
}

const isChosen = (line) => positionals.length === 0 || positionals.some((it) => line.includes(it));
let broken = 0;
for (const host of hosts) {
  const rows = CASES.filter(isChosen).map((line) => {
    const [off, on] = measure(host, line);
    const holds = on.ms <= allowedMs(off.ms) && !(on.mb > off.mb + ALLOWED_MB);
    broken += Number(!holds);
    const figures = [off.ms, on.ms, allowedMs(off.ms), on.mb - off.mb].map((it) => figure(it));
    return [line, ...figures, holds ? "" : "broken"];
  });
  console.log(table(host, ["case", "off ms", "JIT ms", "allowed", "more MB", ""], rows));
}
if (broken > 0) die(`the promise is broken ${broken} times`);
