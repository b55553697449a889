// Each program of the corpus, under each of its settings, through the package. Many runs go through
// the API and not the command, since a new process spends most of a short run on compiling the compiler.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { describe, it } from "node:test";
import { run } from "kindling-jit";
import { root } from "../../scripts/shell.js";
import { checkCounts } from "./counts.js";
import { COMMANDS, finish, read, scratch } from "./support.js";

const EAGER = "threshold=3,function_threshold=4,trace_eagerness=2,background=0";
/** These programs may write files, so each runs in an empty folder. */
const WRITERS = /^tests\/programs\/(files|results)\//;
const parallel = { concurrency: availableParallelism() };

function entries(folder) {
  return readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);
}

/** `NAME.py` or `NAME/main.py`, for each `NAME.out`. */
function programs(folder) {
  const outputs = entries(folder).filter((path) => path.endsWith(".out"));
  const names = outputs.map((path) => path.slice(0, -".out".length));
  return names.map((name) => (existsSync(join(root, name)) ? `${name}/main.py` : `${name}.py`));
}

const outputOf = (path) => path.replace(/(\/main)?\.\w+$/, ".out");

/** The program prints what it should, and each of the JIT's `counters` is above zero. */
function prints(argv, options, counters = [], checkStats = () => {}) {
  it([argv.at(-1), ...options].join(" "), async (test) => {
    const file = scratch(test, "stats.json");
    const args = ["run", "--timeout", "600", "--stats", file, ...options];
    const empty = ["sh", "-c", 'cd "$0" && exec "$@"', dirname(scratch(test, "any"))];
    const { status, stdout, stderr } = await (WRITERS.test(argv[0])
      ? finish([...empty, ...COMMANDS.node], [...args, join(root, argv[0])])
      : finish(COMMANDS.node, [...args, ...argv]));
    assert.equal(status, 0, stderr);
    assert.equal(stdout, read(outputOf(argv.at(-1)), "latin1"));
    const stats = JSON.parse(readFileSync(file, "utf8"));
    const { jit } = stats;
    checkStats(stats);
    for (const counter of counters) assert.ok(jit[counter] > 0, `no ${counter}`);
    if (options.includes("off")) assert.equal(jit.loops, 0);
  });
}

/** The program, with the rest of its folder if it has one to itself. */
function filesOf(main) {
  if (basename(main) !== "main.py") return { [main]: read(main, null) };
  const names = readdirSync(join(root, dirname(main)), { recursive: true });
  const paths = names.map((name) => `${dirname(main)}/${name}`);
  const files = paths.filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, read(path, null)]));
}

/** Runs a program through the API, in a worker, which has the command's large stack. */
function alsoPrints(main, options, checkStats = () => {}) {
  it(`${main} ${JSON.stringify(options)}`, async () => {
    const settings = { files: filesOf(main), main, timeout: 600, worker: true, ...options };
    const { exitCode, stdout, stderr, stats } = await run(settings);
    assert.equal(exitCode, 0, stderr);
    assert.equal(stdout, read(outputOf(main)));
    checkStats(stats);
  });
}

describe("the language", parallel, () => {
  for (const program of programs("tests/corpus/lang")) {
    alsoPrints(program, {});
    alsoPrints(program, { gcStress: program.includes("/gc_") ? 997 : 1 });
  }
  // The guest's code is the same on both hosts, and the native tests run these under stress too.
  const folders = entries("tests/programs").filter((path) => !basename(path).includes("."));
  for (const program of folders.flatMap(programs)) prints([program], ["--python", "2"]);
});

// The native tests run the whole language under it.
describe("reference counting", parallel, () => {
  for (const program of programs("tests/refcount")) {
    const leavesNothing = ({ gc }) => assert.equal(gc.live_objects, 0);
    prints([program], ["--gc", "refcount"], [], leavesNothing);
    alsoPrints(program, { gc: "refcount", gcStress: 1 }, leavesNothing);
  }
});

describe("the JIT", parallel, () => {
  for (const program of programs("tests/corpus/jit")) {
    prints([program], [], ["loops"]);
    alsoPrints(program, { jit: false }, ({ jit }) => assert.equal(jit.loops, 0));
    for (const options of [{ jit: EAGER }, { gcStress: 997 }]) {
      alsoPrints(program, options, ({ jit }) => assert.ok(jit.loops > 0));
    }
  }
});

describe("the benchmark's workloads", parallel, () => {
  for (const interpreter of entries("bench/corpus").filter((path) => path.endsWith(".py"))) {
    const files = entries(interpreter.slice(0, -".py".length));
    for (const workload of files.filter((path) => !path.endsWith(".out"))) {
      // With no JIT the others take up to a minute each. The benchmark checks their outputs.
      if (workload.endsWith("/primes.bf")) prints([interpreter, workload], ["--jit", "off"]);
      const check = (stats) => checkCounts(workload, stats);
      prints([interpreter, workload], ["--jit", "background=0"], ["loops"], check);
    }
  }
});

describe("the examples", parallel, () => {
  prints(["examples/tutorial/step5.py", "examples/tutorial/pi.stack"], [], ["loops"]);
  for (const guest of entries("examples/lox").filter((path) => path.endsWith(".lox"))) {
    prints(["examples/lox/lox.py", guest], [], ["loops"]);
  }
});

describe("errors read as they do natively", parallel, () => {
  for (const program of entries("tests/corpus/errors")) {
    it(program, async () => {
      const { status, stderr } = await finish(COMMANDS.node, ["check", program]);
      assert.equal(status, 65, stderr);
      const snapshot = read(`host/tests/snapshots/${basename(program, ".py")}.snap`, "latin1");
      assert.equal(stderr.trim(), snapshot.split("\n---\n")[1].trim());
    });
  }
});
