// One measurement, in a process or a page that has done nothing else. It gives a time and a result.

import { CONTESTANTS } from "./contestants.js";

const CALLS = 200_000;
const EVALS = 20_000;

const FUNCTIONS = {
  lox: `fun add(a, b) { return a + b; }
    fun total(count, sum) { for (var i = 0; i < count; i = i + 1) sum = plus(sum, i); return sum; }
    var result = 0;`,
  lua: `function add(a, b) return a + b end
    function total(count, sum) for i = 0, count - 1 do sum = plus(sum, i) end return sum end
    return 0`,
};

async function timed(count, work) {
  const started = performance.now();
  const result = await work();
  return { ms: (performance.now() - started) / count, result };
}

function sumOf(count, step) {
  let sum = 0;
  for (let i = 0; i < count; i++) sum = step(sum, i);
  return sum;
}

const TASKS = {
  async "call in"(guest) {
    await guest.run(FUNCTIONS);
    const add = guest.lookup("add");
    return timed(CALLS, () => sumOf(CALLS, add));
  },

  async "call out"(guest) {
    guest.define("plus", (a, b) => a + b);
    await guest.run(FUNCTIONS);
    const total = guest.lookup("total");
    return timed(CALLS, () => total(CALLS, 0));
  },

  eval: (guest) =>
    timed(EVALS, () => sumOf(EVALS, (sum, i) => sum + guest.evaluate(`${i} * 2 + 1`))),
};

/** `program` has the texts of an algorithm, and `wasm` is where a page finds wasmoon's module. */
export async function measure({ contestant, module, wasm, task, program }) {
  let guest;
  const first = await timed(1, async () => {
    guest = await CONTESTANTS[contestant](await import(module), wasm);
    return guest.evaluate("1 + 2");
  });
  if (task === "first result") return first;
  return program ? timed(1, () => guest.run(program)) : TASKS[task](guest);
}
