// Races the library's everyday operations against RPython's, or import time against CPython.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { die, root } from "../../scripts/shell.js";
import { COMMANDS } from "../hosts.js";
import { buildPeer, findPeer, PEER_NURSERIES } from "../peer.js";
import { figure, geometricMean, table } from "../report.js";

/** The times of the peer's that an operation may take. */
const ALLOWED = 2;

const USAGE = `Usage: npm run bench:operations -- [--hosts native,node] [--runs N] [--import-time] [PART OF A NAME]

Takes Kindling as it is built. Gives each operation's time over that of RPython's -O2 build, or with
--import-time over that of python3, on a small and a large input, and fails if one is over ${ALLOWED}.`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    hosts: { type: "string", default: "native,node" },
    runs: { type: "string", default: "3" },
    "import-time": { type: "boolean" },
    help: { type: "boolean", short: "h" },
  },
});
const hosts = options.hosts.split(",");
if (options.help || !hosts.every((host) => Object.hasOwn(COMMANDS, host))) die(USAGE);

const ARGUMENTS = ["3", positionals[0] ?? ""];

function atRunTime() {
  const program = join(root, "bench/library/operations.py");
  const { binary } = findPeer(program, "-O2") ?? buildPeer(program, "-O2");
  const peers = PEER_NURSERIES.map((size) => [[binary, ...ARGUMENTS], { PYPY_GC_NURSERY: size }]);
  return { peer: "RPython", peers, args: [program, ...ARGUMENTS] };
}

function atImportTime() {
  const program = join(root, "bench/library/import_time.py");
  const args = [...ARGUMENTS.map((it) => `--target-arg=${it}`), program];
  return { peer: "CPython", peers: [[["python3", program, ...ARGUMENTS], {}]], args };
}

const { peer, peers, args } = options["import-time"] ? atImportTime() : atRunTime();
const contestants = [
  ...peers.map((contestant) => [peer, ...contestant]),
  ...hosts.map((host) => [host, [...COMMANDS[host], "run", ...args], {}]),
];

/** By an operation's name and size: its checksum, and the best seconds of each contestant. */
const results = new Map();
function note(who, line) {
  const [name, size, seconds, checksum] = line.split(" ");
  const key = `${name}, ${figure(Number(size))}`;
  const result = results.get(key) ?? { checksum };
  if (result.checksum !== checksum) die(`${who} has another result for ${key}`);
  results.set(key, { ...result, [who]: Math.min(result[who] ?? Infinity, Number(seconds)) });
}

for (let round = 0; round < Number(options.runs); round++) {
  for (const [who, [command, ...rest], env] of contestants) {
    const settings = { encoding: "utf8", env: { ...process.env, ...env } };
    const run = spawnSync(command, rest, settings);
    if (run.status !== 0) die(`${who} ended with status ${run.status}\n${run.stderr}`);
    // What import time prints goes to stderr.
    for (const line of (run.stdout || run.stderr).split("\n").filter(Boolean)) note(who, line);
  }
}

const ratios = (result) => hosts.map((host) => result[host] / result[peer]);
const worstFirst = [...results].toSorted(([, a], [, b]) => ratios(b)[0] - ratios(a)[0]);
const cells = (values) => values.map((value) => figure(value, 2));
const rows = worstFirst.map(([key, it]) => [key, figure(1000 * it[peer], 1), ...cells(ratios(it))]);
const means = hosts.map((_, at) => geometricMean(worstFirst.map(([, it]) => ratios(it)[at])));
rows.push(["geometric mean", "", ...cells(means)]);
console.log(table(`Time over ${peer}'s`, ["operation, size", `${peer} ms`, ...hosts], rows));

const slow = worstFirst.filter(([, it]) => ratios(it).some((ratio) => ratio > ALLOWED));
if (slow.length > 0) die(`${slow.length} of ${results.size} take over ${ALLOWED} times as long`);
