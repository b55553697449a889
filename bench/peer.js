// Builds of the real RPython, kept by the hash of their source.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { cacheFolder, die, root, run } from "../scripts/shell.js";

const RPYTHON = join(root, "bench/peer/rpython");
/** RPython sizes its nursery by the cache, which can cost it several times, so it gets the better of these. */
export const PEER_NURSERIES = ["1MB", "4MB"];
const TRANSLATE = `TIMEFORMAT='%R %U %S'
{ time "$1" "$2" --make-jobs=1 --output=binary "$3" >log 2>&1; } 2>times`;

function folderOf(interpreter, level) {
  const hash = createHash("sha256").update(readFileSync(interpreter)).digest("hex").slice(0, 16);
  return join(cacheFolder, "kindling-bench", `${parse(interpreter).name}${level}-${hash}`);
}

/** The binary and its translation time, if it has been built. `level` is `-Ojit` or `-O2`. */
export function findPeer(interpreter, level) {
  const folder = folderOf(interpreter, level);
  const [binary, times] = [join(folder, "binary"), join(folder, "times")];
  const text = existsSync(binary) && existsSync(times) ? readFileSync(times, "utf8").trim() : "";
  if (!text) return undefined;
  const [wall, user, system] = text.split(" ").map(Number);
  // A busy machine stretches the wall clock, which would flatter Kindling.
  return { binary, translateMs: 1000 * Math.min(wall, user + system) };
}

export function buildPeer(interpreter, level) {
  const folder = folderOf(interpreter, level);
  run(RPYTHON, ["--python", "-c", "import rpython"]);
  console.error(`RPython is translating ${interpreter} with ${level}, which takes minutes, once`);
  mkdirSync(folder, { recursive: true });
  const args = ["-c", TRANSLATE, "bash", RPYTHON, level, interpreter];
  spawnSync("bash", args, { cwd: folder, env: { ...process.env, LC_ALL: "C" } });
  return findPeer(interpreter, level) ?? die(`RPython failed: see ${join(folder, "log")}`);
}
