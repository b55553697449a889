// Times each feature through each interface, on a small and a large input.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { die, root, run, targetFolder } from "../../scripts/shell.js";
import { COMMANDS, scratch } from "../hosts.js";
import { figure, median, table } from "../report.js";
import { JOBS, STAGE } from "./inputs.js";
import { playground } from "./playground.js";

const file = join(scratch, "main.py");

function execute([command, ...args], { source }) {
  writeFileSync(file, source);
  const started = performance.now();
  const options = { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] };
  const { status, stderr } = spawnSync(command, args, options);
  if (status !== 0) die(`${command} ${args.join(" ")} ended with status ${status}\n${stderr}`);
  return { wallMs: performance.now() - started, stderr };
}

const FLAGS = { build: ["-o", join(scratch, "built")], dump: ["--stage", STAGE] };

function command(prefix, missing = []) {
  const line = ({ feature }) => [...prefix, feature, ...(FLAGS[feature] ?? []), file];
  return {
    time: (job) => (missing.includes(job.feature) ? Number.NaN : execute(line(job), job).wallMs),
  };
}

/** A program that makes one call, and prints the time of it. */
function caller(prefix) {
  return { time: (job) => Number(execute([...prefix, job.feature, file, STAGE], job).stderr) };
}

const INTERFACES = {
  native: () => command(COMMANDS.native),
  rust() {
    run("cargo", ["build", "--release", "--locked", "--example", "time_feature"]);
    return caller([join(targetFolder, "release/examples/time_feature")]);
  },
  node: () => command(COMMANDS.node, ["explain"]),
  package: () => caller([process.execPath, join(root, "bench/features/package.js")]),
  playground,
};

const USAGE = `Usage: npm run bench:features -- [--through LIST] [--runs N] [FEATURE...]

  --through LIST  of ${Object.keys(INTERFACES).join(", ")} (default: all)

Takes the commands, the package and the playground as they are built.`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    through: { type: "string", default: Object.keys(INTERFACES).join() },
    runs: { type: "string", default: "3" },
    help: { type: "boolean", short: "h" },
  },
});
const names = options.through.split(",");
const jobs = JOBS.filter(({ feature }) => !positionals.length || positionals.includes(feature));
const isKnown = (name) => Object.hasOwn(INTERFACES, name);
if (options.help || !names.every(isKnown) || jobs.length === 0) die(USAGE);

const rows = jobs.map(({ feature, size }) => [`${feature}, ${size}`]);
for (const name of names) {
  const way = await INTERFACES[name]();
  for (const [at, job] of jobs.entries()) {
    const times = [];
    for (let round = 0; round < Number(options.runs); round++) times.push(await way.time(job));
    rows[at].push(figure(median(times)));
  }
  await way.close?.();
}
console.log(table("Milliseconds", ["feature, input", ...names], rows));
