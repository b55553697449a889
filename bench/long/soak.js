// Runs a guest that keeps making and dropping hot code, and checks that it neither grows nor slows.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { die, root } from "../../scripts/shell.js";
import { COMMANDS } from "../hosts.js";
import { sample } from "../process.js";
import { figure, table } from "../report.js";

/** The minute that the last is compared with, and by how much the last may be worse. */
const SETTLED = 5;
const TOLERANCE = 1.15;
/** The turns of each function's loop, the rounds for each line of output, and no last line. */
const ARGUMENTS = ["300000", "1", "0"];

const USAGE = `Usage: npm run bench:soak -- [--minutes N] [native|node]

Takes Kindling as it is built, and runs for an hour unless told otherwise. Fails if the last minute
is ${TOLERANCE} times as slow as minute ${SETTLED}, or the second half needs that much more memory than the first.`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: "string", default: "60" }, help: { type: "boolean", short: "h" } },
});
const [host = "native"] = positionals;
const minutes = Number(options.minutes);
if (options.help || !Object.hasOwn(COMMANDS, host) || !(minutes > SETTLED)) die(USAGE);
if (process.platform !== "linux") die("the soak reads /proc, so it needs Linux");

const [command, ...first] = COMMANDS[host];
const child = spawn(command, [...first, "run", "bench/long/soak.py", ...ARGUMENTS], {
  cwd: root,
  stdio: ["ignore", "pipe", "inherit"],
});
await once(child, "spawn");

/** Speed is for each second of CPU time, so that other work on the machine changes it little. */
const rows = [];
let [start, rounds, mostMb] = [sample(child.pid), 0, 0];
for await (const _ of createInterface({ input: child.stdout })) {
  const now = sample(child.pid);
  [rounds, mostMb] = [rounds + 1, Math.max(mostMb, now.mb)];
  if (now.at - start.at < 60_000) continue;
  rows.push({ rounds, speed: (1000 * rounds) / (now.cpuMs - start.cpuMs), mostMb });
  console.error(`minute ${rows.length}: ${rounds} rounds, ${figure(mostMb)} MB`);
  if (rows.length >= minutes) break;
  [start, rounds, mostMb] = [now, 0, 0];
}
child.kill("SIGKILL");
if (rows.length < minutes) die(`the guest has ended in minute ${rows.length + 1}`);

const cells = ({ rounds, speed, mostMb }, at) => [
  String(at + 1),
  figure(rounds),
  figure(speed, 1),
  figure(mostMb),
];
console.log(table(host, ["minute", "rounds", "for each CPU second", "most MB"], rows.map(cells)));

const most = (some) => Math.max(...some.map(({ mostMb }) => mostMb));
const half = Math.max(SETTLED, rows.length >> 1);
if (most(rows.slice(half)) > TOLERANCE * most(rows.slice(0, half))) die("its memory grows");
if (rows.at(-1).speed * TOLERANCE < rows[SETTLED - 1].speed) die("it slows down");
