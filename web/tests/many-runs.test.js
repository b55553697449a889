// KINDLING_RUNS=1000 makes it longer.

import assert from "node:assert/strict";
import { it } from "node:test";
import { GCProfiler } from "node:v8";
import { compile, run } from "kindling-jit";
import { read, script } from "./support.js";

const RUNS = Number(process.env.KINDLING_RUNS ?? 60);

it("many runs, some failing and some aborted, hold their memory flat", async (test) => {
  const counter = await compile(script(read("tests/built/counter.py")));
  const spinner = await compile(script(read("tests/command/embedded.py")));
  const ends = async (running, status) => assert.equal((await running).exitCode, status);
  function aborted() {
    const controller = new AbortController();
    const options = { signal: controller.signal, onOutput: () => controller.abort() };
    return assert.rejects(spinner.run({ args: ["spin"], ...options }), { name: "AbortError" });
  }
  const kinds = [
    () => ends(counter.run({ args: ["n+j"] }), 0),
    () => ends(counter.run({ args: ["n+"] }), 70),
    () => ends(run(script("def main(:")), 65),
    () => ends(counter.run({ args: ["nj"], interrupted: () => true }), 130),
    () => ends(counter.run({ args: ["n+j"], worker: true }), 0),
  ];

  const sizes = [];
  for (let index = 0; index < RUNS; index++) {
    await (index % 25 === 24 ? aborted() : kinds[index % kinds.length]());
    sizes.push(process.memoryUsage.rss() / 2 ** 20);
  }
  const third = Math.floor(RUNS / 3);
  const floors = [0, 1, 2].map((part) =>
    Math.min(...sizes.slice(part * third, (part + 1) * third)),
  );
  test.diagnostic(`least MB in each third: ${floors.map(Math.round)}; most: ${Math.max(...sizes)}`);
  // A run that was kept would hold 5 MB and more.
  assert.ok(floors[2] - floors[1] < 60, `${floors}`);
  assert.equal((await counter.run({ args: ["n+j"] })).stdout, "3603997 3.000000\ndone\n");
});

it("a translation makes V8 collect the embedder's heap only a few times", async () => {
  const profiler = new GCProfiler();
  profiler.start();
  const { stderr } = await run(script(read("bench/corpus/script.py")));
  const full = profiler.stop().statistics.filter(({ gcType }) => gcType === "MarkSweepCompact");
  assert.match(stderr, /usage/);
  assert.ok(full.length <= 8, `${full.length} full collections`);
});
