// Checks that the cost of each operation of the library grows in step with its job.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { die, root, run, targetFolder } from "../../scripts/shell.js";
import { figure, table } from "../report.js";

/** As in `measure.py`. */
const FACTOR = 10;
/** Cache misses alone can make a large dict five times as slow for each key, so only this is surely a square. */
const ALLOWED = 65;

const BOTH = ["run", "import"];
/** The modules of `cases`, and the phases in which each can run. */
const GROUPS = {
  lists: BOTH,
  dicts: BOTH,
  strings: BOTH,
  patterns: BOTH,
  rlib: BOTH,
  files: BOTH,
  big_integers: ["run"],
  builtins: ["import"],
  modules: ["import"],
};

const USAGE = `Usage: npm run bench:library -- [OPTIONS] [GROUP...]

Times each case at a size n and at ${FACTOR} n, and fails if the CPU time grows much faster than the job.

  --all           list every case, not only those that fail
  --only TEXT     the cases with this in their names
  --timeout N     give up on a group after this many seconds (default: 300)
  --command FILE  measure this command in place of a new release build

Groups (default: all): ${Object.keys(GROUPS).join(", ")}`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    all: { type: "boolean" },
    only: { type: "string", default: "" },
    timeout: { type: "string", default: "300" },
    command: { type: "string" },
    help: { type: "boolean", short: "h" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit();
}
const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown !== undefined) die(`what is \`${unknown}\`?\n\n${USAGE}`);
if (!options.command) run("cargo", ["build", "--release", "--locked"]);
const command = resolve(options.command ?? join(targetFolder, "release/kindling"));

function parseCase(line) {
  const [, name, ...numbers] = line.split(" ");
  const [exponent, size, small, large] = numbers.map(Number);
  const [growth, job] = [large / small, FACTOR ** exponent];
  return {
    name,
    size,
    small,
    large,
    growth,
    job,
    isSteep: growth > ALLOWED * FACTOR ** Math.floor(exponent - 1),
  };
}

/** Runs the cases in a scratch folder, where those on files write. */
function measure(group, phase, only) {
  const cwd = mkdtempSync(join(tmpdir(), "kindling-library-"));
  const env = { ...process.env, CASES: group, PHASE: phase, ONLY: only };
  const program = join(root, "bench/library/measure.py");
  const args = ["run", "--no-cache", "--timeout", options.timeout, program];
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    env,
    encoding: "utf8",
  });
  rmSync(cwd, { recursive: true });
  if (error) die(error.message);
  // What import time prints goes to stderr.
  const lines = `${stdout}${stderr}`.split("\n");
  const isCase = (line) => line.startsWith("case ");
  const failure = status === 0 ? undefined : lines.filter((line) => !isCase(line)).join("\n");
  return { cases: lines.filter(isCase).map(parseCase), failure };
}

const row = ({ name, size, small, large, growth, job, isSteep }) => [
  name,
  figure(size),
  ...[small * 1000, large * 1000, growth].map((value) => figure(value, 1)),
  figure(job),
  isSteep ? "too steep" : "",
];
const HEAD = ["case", "n", "ms", `ms at ${FACTOR} n`, "growth", "of the job", ""];

const failed = [];
for (const group of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
  for (const phase of GROUPS[group]) {
    const { cases, failure } = measure(group, phase, options.only);
    const steep = cases.filter(({ isSteep }) => isSteep);
    const title = `${group} at ${phase} time: ${cases.length} cases, ${steep.length} too steep`;
    const worstFirst = (a, b) => b.growth / b.job - a.growth / a.job;
    const rows = (options.all ? cases : steep).toSorted(worstFirst).map(row);
    console.log(rows.length > 0 ? table(title, HEAD, rows) : title);
    if (failure !== undefined) console.log(failure);
    if (failure !== undefined || steep.length > 0) failed.push(`${group} at ${phase} time`);
  }
}
if (failed.length > 0) die(`the library does not keep in step in: ${failed.join(", ")}`);
