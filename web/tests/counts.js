// What the JIT does on the benchmark's workloads, in counts. With `background=0` they are the same each time,
// so a regression shows without a clock. `UPDATE_COUNTS=1` writes them anew.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

const FILE = new URL("counts.json", import.meta.url);
/** Any change to the library moves addresses, and with them the sizes of constants. */
const TOLERANCE = 0.05;

export function checkCounts(workload, { jit, gc, wasm_bytes }) {
  const actual = {
    program_bytes: wasm_bytes,
    trace_ops: jit.trace_ops,
    trace_bytes: jit.wasm_bytes,
    modules: jit.modules,
    aborts: jit.aborts,
    guard_failures: jit.guard_failures,
    allocated_mb: Math.round(gc.allocated_bytes / 2 ** 20),
  };
  const all = JSON.parse(readFileSync(FILE, "utf8"));
  if (process.env.UPDATE_COUNTS) {
    all[workload] = actual;
    writeFileSync(FILE, `${JSON.stringify(all, null, 2)}\n`);
  }
  for (const [name, count] of Object.entries(actual)) {
    const expected = all[workload][name];
    const isClose = Math.abs(count - expected) <= TOLERANCE * expected;
    assert.ok(isClose, `${name} is ${count}, and was ${expected}`);
  }
}
