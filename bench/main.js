// Races Kindling against the same source, translated by the real RPython.

import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { installChromium } from "../scripts/install.js";
import { die, run } from "../scripts/shell.js";
import { buildPackage } from "../scripts/steps.js";
import { chart } from "./chart.js";
import { HOSTS, runPeer } from "./hosts.js";
import { buildPeer, findPeer, PEER_NURSERIES } from "./peer.js";
import { median, report, speeds } from "./report.js";
import { workloads } from "./workloads.js";

const USAGE = `Usage: npm run bench -- [OPTIONS] [WORKLOAD...]

  WORKLOAD       a part of a name, such as bf/ or vm/fib (default: all)
  --hosts LIST   of native, node, chromium (default: native,node)
  --modes LIST   jit races RPython's -Ojit, off races its -O2 (default: jit,off)
  --runs N       of each workload, whose median counts (default: 3)
  --jit PARAMS   for Kindling in the mode jit
  --json FILE    write the results there too
  --chart FILE   draw the speeds of the first mode there, as SVG
  --no-build     take Kindling as it is built, and leave out RPython where it is not`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    hosts: { type: "string", default: "native,node" },
    modes: { type: "string", default: "jit,off" },
    runs: { type: "string", default: "3" },
    jit: { type: "string", default: "on" },
    json: { type: "string" },
    chart: { type: "string" },
    "no-build": { type: "boolean" },
    help: { type: "boolean", short: "h" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit();
}

const MODES = { jit: { level: "-Ojit", jit: options.jit }, off: { level: "-O2", jit: "off" } };

function chosen(list, known) {
  const unknown = list.split(",").find((name) => !Object.hasOwn(known, name));
  return unknown === undefined ? list.split(",") : die(`what is \`${unknown}\`?\n\n${USAGE}`);
}

/** Takes turns, so that a slow spell of the machine falls on all contestants alike. */
async function race(workload, mode, hosts) {
  const { name, interpreter, isUntuned } = workload;
  let peer = findPeer(interpreter, mode.level);
  if (!peer && !options["no-build"]) peer = buildPeer(interpreter, mode.level);
  const nurseries = peer ? PEER_NURSERIES : [];
  const peers = nurseries.map((size) => [size, { run: () => runPeer(peer, workload, size) }]);
  const contestants = { ...Object.fromEntries(peers), ...hosts };

  console.error(`${name}, --jit ${mode.jit}`);
  const samples = [];
  for (let round = 0; round < Number(options.runs); round++) {
    for (const [who, contestant] of Object.entries(contestants)) {
      const { stdout, ...sample } = await contestant.run(workload, mode.jit);
      if (stdout !== workload.expected) die(`${who} printed this for ${name}:\n${stdout}`);
      samples.push({ who, sample });
    }
  }

  const medians = (who) => {
    const own = samples.filter((each) => each.who === who).map(({ sample }) => sample);
    const middle = (key) => [key, median(own.map((sample) => sample[key]))];
    return Object.fromEntries(Object.keys(own[0]).map(middle));
  };
  const [rpython = {}] = nurseries.map(medians).toSorted((a, b) => a.runMs - b.runMs);
  const ours = Object.fromEntries(Object.keys(hosts).map((host) => [host, medians(host)]));
  return { name, interpreter, isUntuned, translateMs: peer?.translateMs, rpython, ...ours };
}

const [hostNames, modeNames] = [chosen(options.hosts, HOSTS), chosen(options.modes, MODES)];
const selected = workloads(positionals);
if (selected.length === 0) die(`no workload is named like ${positionals.join(" or ")}`);
if (!(Number(options.runs) >= 1)) die("--runs needs a positive number");

if (!options["no-build"]) {
  if (hostNames.includes("native")) run("cargo", ["build", "--release", "--locked"]);
  if (hostNames.some((name) => name !== "native")) await buildPackage();
  if (hostNames.includes("chromium")) installChromium();
}

const hosts = {};
for (const name of hostNames) hosts[name] = await HOSTS[name]();

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n`);
const results = {};
for (const name of modeNames) {
  results[name] = [];
  for (const workload of selected) results[name].push(await race(workload, MODES[name], hosts));
  console.log(report(results[name], hostNames, MODES[name]));
}
for (const host of Object.values(hosts)) await host.close?.();
if (options.json) writeFileSync(options.json, `${JSON.stringify(results, null, 2)}\n`);
if (options.chart) {
  writeFileSync(options.chart, chart(speeds(results[modeNames[0]], hostNames), hostNames));
}
