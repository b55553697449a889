import assert from "node:assert/strict";
import { it } from "node:test";
import { check, dump, run, stages } from "kindling-jit";
import { read, script } from "./support.js";

const bf = {
  files: { "bf.py": read("examples/bf.py"), "factorial.bf": read("examples/factorial.bf", null) },
  main: "bf.py",
  args: ["factorial.bf"],
};

it("runs an interpreter, and reports output and traces as they come", async () => {
  const [pieces, events] = [[], []];
  const { exitCode, stdout, stderr, stats } = await run({
    ...bf,
    jit: { threshold: 100 },
    onOutput: (text) => pieces.push(text),
    onJitEvent: (event) => events.push(event),
  });
  assert.deepEqual([exitCode, stdout, stderr], [0, read("bench/corpus/bf/factorial.out"), ""]);
  assert.equal(pieces.join(""), stdout);
  assert.ok(stats.jit.loops > 0 && stats.jit.bridges > 0);
  const traces = events.filter(({ event }) => event === "compiled");
  assert.equal(traces.length, stats.jit.loops + stats.jit.bridges);
  assert.match(traces[0].location, /^bf:\d+$/);
});

it("compiles nothing with the JIT off", async () => {
  const files = { ...bf.files, "factorial.bf": "-[>-[>+<-]<-]" };
  assert.equal((await run({ ...bf, files, jit: false })).stats.jit.loops, 0);
  assert.ok((await run({ ...bf, files })).stats.jit.loops > 0);
});

it("takes import roots, target arguments, an environment and input", async () => {
  const { stdout, stderr } = await run({
    files: { "src/echo.py": read("tests/command/echo.py"), "lib/greeting.py": "GREETING = 'hé'" },
    main: "src/echo.py",
    path: ["lib"],
    targetArgs: ["-x"],
    env: { KINDLING_NAME: "ada" },
    args: ["a", "b"],
    stdin: "typed",
  });
  assert.deepEqual([stdout, stderr], ["hé -x ada a|b\n<typed>", "importing\n"]);
});

it("keeps files in memory", async () => {
  const { stdout, stderr } = await run({ ...script(read("tests/command/files.py")), args: ["f"] });
  assert.equal(stdout, read("tests/command/files.out"), stderr);
  const { exitCode } = await run({ ...bf, args: ["examples/factorial.bf"] });
  assert.equal(exitCode, 1);
});

it("gives errors as data", async () => {
  const wrong = script("def main(argv):\n    return lenn(argv)\n");
  const [error, ...others] = await check(wrong);
  const { severity, file, line, column } = error;
  assert.deepEqual([severity, file, line, column, others], ["error", "main.py", 2, 12, []]);
  const { exitCode, stderr, diagnostics } = await run(wrong);
  assert.deepEqual([exitCode, diagnostics], [65, [error]]);
  assert.match(stderr, /main\.py:2:12/);
  assert.deepEqual(await check(bf), []);
  assert.equal((await run({ files: {}, main: "missing.py" })).exitCode, 65);
});

it("ends each run by itself, whatever the others do", async () => {
  const endings = script(read("tests/command/endings.py"));
  const results = await Promise.all([
    run({ ...endings, args: ["index"] }),
    run({ ...endings, args: ["exit", "9"] }),
    run({ ...endings, args: ["hoard"], maxMemory: "32M" }),
    run({ ...endings, args: ["spin"], timeout: 1 }),
    run({ ...script("def f(): return [f()]\nf()\n"), python: 2 }),
    run(script(read("tests/command/recursion.py"))),
  ]);
  assert.deepEqual(
    results.map(({ exitCode }) => exitCode),
    [70, 9, 3, 70, 65, 0],
  );
});

it("rejects a wrong option, and what a callback throws", async () => {
  const hello = script("def main():\n    print 'hello'\n");
  await assert.rejects(run({ ...hello, jit: { speed: 11 } }), /`speed` is no JIT parameter/);
  await assert.rejects(run({ ...hello, maxMemory: "much" }), TypeError);
  await assert.rejects(run({ ...hello, onOutput: () => assert.fail("mine") }), /mine/);
});

it("dumps a stage", async () => {
  assert.ok((await stages()).includes("lower"));
  assert.match((await dump({ ...bf, stage: "lower", function: "parse" })).text, /^fn \S*parse/);
  const { text, diagnostics } = await dump({ ...script("def"), stage: "ast" });
  assert.deepEqual([text, diagnostics.length], ["", 1]);
});

it("recurses about as deep as a small stack allows, and then overflows safely", async () => {
  const interpreter = read("bench/corpus/lisp.py");
  const recurse = (depth, jit) => {
    const guest = `(define (f n) (if (= n 0) 0 (+ 1 (f (- n 1))))) (print (f ${depth}))`;
    return run({ files: { "lisp.py": interpreter, guest }, main: "lisp.py", args: ["guest"], jit });
  };
  for (const jit of [false, {}]) {
    assert.equal((await recurse(1500, jit)).stdout, "1500\n");
    assert.match((await recurse(100_000, jit)).stderr, /uncaught StackOverflow/);
  }
});
