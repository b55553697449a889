// Programs that run away are stopped, with the right status and message, and their stats written.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { COMMANDS, finish, scratch } from "./support.js";

const PRELUDE = `
import itertools
from rpython.rlib import jit
from rpython.rlib.objectmodel import specialize
from rpython.rlib.unroll import unrolling_iterable
`;

/** An interpreter whose hot loop does `step` for ever. */
const looping = (step) => `
driver = jit.JitDriver(greens=[], reds=["count", "kept"])

def loop(count, kept):
    while True:
        driver.jit_merge_point(count=count, kept=kept)
        count += 1
        ${step}

def main(argv):
    loop(0, None)
    return 0

class Link(object):
    def __init__(self, rest):
        self.rest, self.items = rest, [0] * 20
`;

const RECURSIVE = `
driver = jit.JitDriver(greens=[], reds=["depth"])

def descend(depth):
    driver.jit_merge_point(depth=depth)
    return descend(depth + 1) + 1

def main(argv):
    return descend(0)
`;

const UNROLLED = `
def main(argv):
    for a in STEPS:
        for b in STEPS:
            for c in STEPS:
                pass
    return 0
`;

const SPECIALIZED = `
@specialize.arg(0)
def deeper(level):
    return deeper(level + 1)

def main(argv):
    return deeper(0)
`;

const EAGER = ["--jit", "threshold=3,function_threshold=3,background=0"];
const OFF = ["--jit", "off"];
const IN_TRANSLATION = /the limit of 64 MB[\s\S]*program\.py:\d+:\d+/;

/** What runs away, its source, options, the status, the message, and the loops that are compiled. */
const OUT_OF_TIME = [
  ["a loop at import time", "while True: pass", [], 70, /time limit.*\n.*program\.py:6:/],
  ["a generator in a builtin", "sum(itertools.count())", [], 70, /time limit/],
  ["an interpreted loop", looping("pass"), OFF, 70, /out of time/, 0],
  ["a compiled loop", looping("pass"), EAGER, 70, /out of time/, 1],
];

const OUT_OF_ROOM = [
  ["one allocation at import time", "'x' * 10 ** 10", [], 65, IN_TRANSLATION],
  ["allocation at import time", "list(itertools.count())", [], 65, IN_TRANSLATION],
  ["interpreted allocation", looping("kept = Link(kept)"), OFF, 70, /uncaught MemoryError/, 0],
  ["compiled allocation", looping("kept = Link(kept)"), EAGER, 70, /uncaught MemoryError/, 1],
  ["recursion at import time", "def f(): f()\nf()", [], 65, /maximum recursion depth/],
  ["interpreted recursion", RECURSIVE, OFF, 70, /uncaught StackOverflow/, 0],
  ["compiled recursion", RECURSIVE, EAGER, 70, /uncaught StackOverflow/],
  [
    "an unrolling of an endless iterable",
    `STEPS = unrolling_iterable(itertools.count())${UNROLLED}`,
    [],
    65,
    IN_TRANSLATION,
  ],
  [
    "nested unrolling",
    `STEPS = unrolling_iterable(range(1000))${UNROLLED}`,
    [],
    65,
    /longer than 200000 operations[\s\S]*program\.py:\d+/,
  ],
  ["specialization", SPECIALIZED, [], 65, /specialized without end|the limit of 64 MB/],
];

/** Runs a program that ends by a limit, and gives its stats. */
async function stopped(test, command, timeout, [, source, options, status, message]) {
  const [file, statsFile] = [scratch(test, "program.py"), scratch(test, "stats.json")];
  writeFileSync(file, `${PRELUDE}${source}\n`);
  const limits = ["--timeout", `${timeout}`, "--max-memory", "64M", "--stats", statsFile];
  const ended = await finish(command, ["run", ...limits, ...options, file]);
  assert.equal(ended.status, status, ended.stderr);
  const stats = JSON.parse(readFileSync(statsFile, "utf8"));
  // On a busy machine, translation may use up a short timeout.
  const startedLate = /out of time/.test(message.source) && stats.run_ms < 300 * timeout;
  if (startedLate && timeout < 60) return undefined;
  assert.match(ended.stderr, message);
  return stats;
}

for (const [host, command] of Object.entries(COMMANDS)) {
  describe(`the ${host} command stops`, { timeout: 600_000 }, () => {
    for (const runaway of [...OUT_OF_TIME, ...OUT_OF_ROOM]) {
      it(runaway[0], async (test) => {
        let timeout = OUT_OF_TIME.includes(runaway) ? 1 : 300;
        let stats;
        for (; !stats; timeout *= 4) stats = await stopped(test, command, timeout, runaway);
        const loops = runaway[5];
        assert.ok(stats.translate_ms > 0);
        if (loops !== undefined) assert.equal(stats.jit.loops, loops);
      });
    }
  });
}
