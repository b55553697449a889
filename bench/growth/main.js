// Checks that the cost of translation grows in step with the program.

import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { die, run, targetFolder } from "../../scripts/shell.js";
import { figure, median, table } from "../report.js";
import { measure } from "./measure.js";
import { DIRECTIONS } from "./programs.js";

/** Each program is this many times as large as the one before, and may cost `ALLOWED` times as much. */
const FACTOR = 4;
const ALLOWED = 6;

const USAGE = `Usage: npm run bench:growth -- [OPTIONS] [DIRECTION...]

Fails if ${FACTOR} times the size costs more than ${ALLOWED} times the CPU time or the memory.

  --steps N       how many sizes of each program (default: 3)
  --shrink N      divide every size by N, for a quick look (default: 1)
  --runs N        of each size, whose median counts (default: 1)
  --timeout N     give up on a program after this many seconds (default: 300)
  --stages        list the costly stages of every direction, not only of one that fails
  --json FILE     write the results there too
  --command FILE  measure this command in place of a new release build

Directions (default: all):
${Object.entries(DIRECTIONS)
  .map(([name, { what }]) => `  ${name.padEnd(20)}${what}`)
  .join("\n")}`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    steps: { type: "string", default: "3" },
    shrink: { type: "string", default: "1" },
    runs: { type: "string", default: "1" },
    timeout: { type: "string", default: "300" },
    stages: { type: "boolean" },
    json: { type: "string" },
    command: { type: "string" },
    help: { type: "boolean", short: "h" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit();
}

function whole(option, least) {
  const number = Number(options[option]);
  if (Number.isInteger(number) && number >= least) return number;
  return die(`--${option} needs a whole number of at least ${least}`);
}

const [steps, shrink, runs] = [whole("steps", 2), whole("shrink", 1), whole("runs", 1)];
const timeout = whole("timeout", 1);
const unknown = positionals.find((name) => !Object.hasOwn(DIRECTIONS, name));
if (unknown !== undefined) die(`what is \`${unknown}\`?\n\n${USAGE}`);
if (process.platform !== "linux") die("the growth benchmark reads /proc, so it needs Linux");
if (!options.command) run("cargo", ["build", "--release", "--locked"]);
const command = resolve(options.command ?? join(targetFolder, "release/kindling"));

/** The run of median CPU time, for each size up to the first that is not translated. */
async function series({ largest, files }) {
  const results = [];
  for (let step = steps - 1; step >= 0 && !results.at(-1)?.error; step--) {
    const size = Math.ceil(largest / shrink / FACTOR ** step);
    const samples = [];
    for (let round = 0; round < runs; round++) {
      samples.push(await measure(command, files(size), timeout));
    }
    const middle = median(samples.map(({ cpuMs }) => cpuMs));
    const typical = samples.toSorted((a, b) => a.cpuMs - b.cpuMs).find((it) => it.cpuMs >= middle);
    results.push({ size, ...(samples.find(({ error }) => error) ?? typical) });
  }
  return results;
}

const growth = (results, at, key) => results[at][key] / results[at - 1]?.[key];
const fails = (_, at, results) =>
  results[at].error || ["cpuMs", "peakMb"].some((key) => growth(results, at, key) > ALLOWED);

function totalsTable(title, results) {
  const rows = results.map((result, at) => [
    figure(result.size),
    ...["cpuMs", "peakMb"].flatMap((key) => [
      figure(result[key]),
      figure(growth(results, at, key), 1),
    ]),
    result.error ?? (fails(result, at, results) ? "too steep" : ""),
  ]);
  return table(title, ["size", "CPU ms", "growth", "peak MB", "growth", ""], rows);
}

/** The stages that take a twentieth of the time, or of the memory, at the largest size. */
function stagesTable(results) {
  const last = results.at(-1);
  const rows = last.stages.flatMap(({ name, cpuMs, peakMb }, at) => {
    const addedMb = peakMb - (last.stages[at - 1]?.peakMb ?? 0);
    if (cpuMs < last.cpuMs / 20 && !(addedMb >= last.peakMb / 20)) return [];
    const cell = ({ stages }) => `${figure(stages[at].cpuMs)} / ${figure(stages[at].peakMb)}`;
    return [[name, ...results.map(cell)]];
  });
  const head = ["stage", ...results.map(({ size }) => figure(size))];
  return table("CPU ms in the stage / peak MB by its end", head, rows);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}\n`);
const [all, failed] = [{}, []];
for (const name of positionals.length > 0 ? positionals : Object.keys(DIRECTIONS)) {
  const results = await series(DIRECTIONS[name]);
  all[name] = results;
  if (results.some(fails)) failed.push(name);
  console.log(totalsTable(`${name}: ${DIRECTIONS[name].what}`, results));
  const translated = results.filter(({ error }) => !error);
  if (translated.length > 0 && (options.stages || failed.includes(name))) {
    console.log(stagesTable(translated));
  }
}
if (options.json) writeFileSync(options.json, `${JSON.stringify(all, null, 2)}\n`);
if (failed.length > 0) die(`translation does not keep in step with: ${failed.join(", ")}`);
