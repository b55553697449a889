// npm run bench:python3 [-- SCALE]
// Races interpreters in plain Python 3 against `python3`, on both commands as they are built.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { die, root } from "../scripts/shell.js";
import { COMMANDS, runCommand, timed } from "./hosts.js";
import { figure, geometricMean, median, table } from "./report.js";

const FOLDER = join(root, "bench/python3");
const RUNS = 3;
const scale = process.argv[2] ?? "2";
const hosts = Object.keys(COMMANDS);

function race(interpreter, guest) {
  const name = `${interpreter}/${guest}`;
  console.error(name);
  const argv = [join(FOLDER, `${interpreter}.py`), join(FOLDER, name), scale];
  const turns = Array.from({ length: RUNS }, () => {
    const peer = timed(["python3", "-B", ...argv]);
    const ours = hosts.map((host) => runCommand(COMMANDS[host], ["--jit", "off", ...argv]));
    if (ours.some(({ stdout }) => stdout !== peer.stdout)) die(`${name} printed something else`);
    return { peer, ours };
  });
  const peerMs = median(turns.map(({ peer }) => peer.wallMs));
  const results = hosts.map((_, index) => {
    const of = (key) => median(turns.map(({ ours }) => ours[index][key]));
    return { speed: peerMs / of("runMs"), startMs: of("startMs") };
  });
  return { name, peerMs, results };
}

const interpreters = readdirSync(FOLDER).filter((name) => !name.includes("."));
const races = interpreters.flatMap((interpreter) =>
  readdirSync(join(FOLDER, interpreter))
    .filter((guest) => !guest.endsWith(".out"))
    .map((guest) => race(interpreter, guest)),
);

const rows = races.map(({ name, peerMs, results }) => [
  name,
  figure(peerMs),
  ...results.flatMap(({ speed, startMs }) => [figure(speed, 2), figure(startMs)]),
]);
const means = hosts.flatMap((_, index) => [
  figure(geometricMean(races.map(({ results }) => results[index].speed)), 2),
  "",
]);
const head = ["workload", "CPython ms", ...hosts.flatMap((host) => [`${host} speed`, "start ms"])];
console.log(table("With `--jit off`", head, [...rows, ["geometric mean", "", ...means]]));
