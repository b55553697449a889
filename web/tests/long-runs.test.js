// Guests that are unkind to a tracing JIT must leave it with little work done and little kept.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { COMMANDS, finish, read, scratch } from "./support.js";

const FOLDER = "tests/long_runs";
const EAGER = "threshold=5,function_threshold=-1,loop_longevity=3";

/** The JIT's parameters, what follows them, and the range of each count. */
const CASES = {
  "a simulation with polymorphic objects": [
    "",
    "../../bench/corpus/script.py ../../bench/corpus/script/scheduler.scr",
    { bridges: [1, 500] },
  ],
  "cold keys never add up to a hot one": ["", "cold_keys.py 20000 600", { loops: [0, 0] }],
  "a green that is fresh each time gets no code": ["", "string_green.py 500000", { loops: [0, 0] }],
  "one that stays the same does": ["", "string_green.py 500000 same", { loops: [1, 30] }],
  "a field that keeps changing ends in general code": [
    "",
    "invalidate_storm.py 100000 40000000",
    { invalidations: [1, 24], modules: [1, 150], guard_failures: [0, 20_000] },
  ],
  "so does a promotion with many values": [
    "",
    "promote_many.py 1000 20000000",
    { bridges: [1, 80], live_modules: [1, 30], guard_failures: [0, 30_000] },
  ],
  "cold code is dropped": [
    "loop_longevity=20",
    "eval_short_loops.py 300 2000 0",
    { loops: [290, 300], live_modules: [1, 70], live_keys: [1, 100] },
  ],
  "code that never gets hot keeps nothing": [
    "",
    "--max-memory 64M eval_short_loops.py 3000 50 1000",
    { live_keys: [0, 0] },
  ],
  "traces let their constants go when memory is short": [
    "",
    "--max-memory 64M eval_short_loops.py 200 2000 1000",
    { dropped: [100, 200] },
  ],
  "a trace keeps no garbage alive, and loses nothing of its own": [
    "",
    "weak_constants.py",
    { loops: [4, 4], dropped: [3, 3] },
  ],
  "a full cache makes room for the path that is hot now": [
    "max_modules=1",
    "after_max_modules.py 2000000",
    { loops: [2, 2], guard_failures: [0, 1000] },
  ],
  "a trace that is too large to compile is left to the interpreter": [
    "",
    "huge_trace_module.py 1000",
    { loops: [1, 3], wasm_bytes: [0, 1 << 20] },
  ],
  "old frames go on, and show in a traceback, while code comes and goes": [
    `${EAGER},stress=3`,
    "deep_generations.py 4 40",
    { dropped: [10, 1000] },
  ],
  "a guest that keeps defining functions keeps few": [
    "loop_longevity=20",
    "../../bench/long/soak.py 5000 10 6",
    { loops: [60, 500], live_modules: [1, 100] },
  ],
};

/** Gives the JIT's counts for a run that does just what it does with no JIT. */
async function countsOf(test, command, params, line, options = []) {
  const file = scratch(test, "stats.json");
  const inFolder = ["sh", "-c", 'cd "$0" && exec "$@"', FOLDER, ...command, "run"];
  const [expected, actual] = await Promise.all([
    finish(inFolder, ["--jit", "off", ...line.split(" ")]),
    finish(inFolder, [
      "--jit",
      `background=0,${params}`,
      "--stats",
      file,
      ...options,
      ...line.split(" "),
    ]),
  ]);
  assert.deepEqual(actual, expected);
  assert.notEqual(actual.stdout, "");
  return JSON.parse(readFileSync(file, "utf8")).jit;
}

for (const [host, command] of Object.entries(COMMANDS)) {
  describe(host, () => {
    for (const [title, [params, line, ranges]] of Object.entries(CASES)) {
      it(title, async (test) => {
        const counts = await countsOf(test, command, params, line);
        for (const [name, [least, most]] of Object.entries(ranges)) {
          const fits = least <= counts[name] && counts[name] <= most;
          assert.ok(fits, `${name} is not from ${least} to ${most}: ${JSON.stringify(counts)}`);
        }
      });
    }

    it("each kind of failure costs a trace, and the log says why", async (test) => {
      const log = scratch(test, "log");
      const line = "eval_short_loops.py 200 100 0";
      await countsOf(test, command, `${EAGER},stress=6`, line, ["--jit-log", log]);
      const events = read(log).trimEnd().split("\n").map(JSON.parse);
      const reasons = new Set(events.map(({ event, reason }) => `${event}: ${reason}`));
      for (const expected of [
        "aborted: memory ran out",
        "aborted: the JIT has found a fault in its own work",
        "failed: the JIT has found a fault in its own work",
        "failed: the parameter `stress` has made it fail",
        "failed: the code that it jumps to has failed",
        "dropped: stress",
      ]) {
        assert.ok(reasons.has(expected), `no ${expected} in ${[...reasons].join("; ")}`);
      }
    });

    it("code grows with the guest, and not with its paths", async (test) => {
      const calls = "hand(purse) + hand(purse) + hand(purse)";
      const opsFor = async (sum) => {
        const file = scratch(test, "guest.vm");
        const guest = read(`${FOLDER}/many_paths.vm`).replace("1000000", "200000");
        writeFileSync(file, guest.replace(calls, sum));
        return (await countsOf(test, command, "", `../../bench/corpus/vm.py ${file}`)).trace_ops;
      };
      const [six, twelve] = [await opsFor(calls), await opsFor(`${calls} + ${calls}`)];
      assert.ok(
        six < 10_000 && twelve < 2.5 * six,
        `${six} ops for six calls, ${twelve} for twelve`,
      );
    });
  });
}
