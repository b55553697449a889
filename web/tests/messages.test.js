// What both commands say of a program that is wrong, or that fails.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { buildFolder, COMMANDS, finish, read, scratch, start } from "./support.js";

const FOLDER = "tests/messages/";
/** Some of the programs call their own `main`, as Python 3 does. */
const RPYTHON = ["--python", "2"];
const EAGER = "threshold=3,function_threshold=4,trace_eagerness=2,background=0";

/** A program, the status of `check`, and what that says. */
const CHECKS = [
  ["mutable_subclass_of_immutable", 65, /`Counter` can't be mutable, since its base `Base`/],
  ["wrong_return", 65, /return self\.name\n.*is a str[\s\S]*return self\.n .*\n.*is an int/],
  ["float_origin", 65, /float_origin\.py:10:[\s\S]*\n 6 \|.*\n.*this is a float/],
  ["subclass_eq", 0, /^warning: .*`__eq__` is not called.*\n.*subclass_eq\.py:8:/],
  ["dict_key_eq", 0, /^warning: .*`__hash__` are not called.*\n.*dict_key_eq\.py:7:/],
  ["downcast", 0, /^warning: .*`Int`, which has no `content`/],
  ["unittest_passes", 65, /Kindling has no `unittest\.main`/],
  ["pytest_silent", 65, /Kindling has no `pytest\.raises`/],
  ["../programs/results/written_immutable", 0, /^warning: `.*` is declared immutable/],
];

/** A program, its argument, and the last line of its traceback. */
const ENDINGS = [
  ["uncaught_message", "", "uncaught ValueError: the message 2"],
  ["uncaught_fields", "own", "uncaught VmError: message='bad operand own', line=12"],
  ["uncaught_fields", "key", "uncaught KeyError: 'key'"],
  ["uncaught_fields", "assert", "assertion failed: stack depth is 2"],
  ["uncaught_fields", "index", "index out of range: the index is 42, and the length is 3"],
  [
    "values",
    "nested",
    `uncaught Unexpected: token=Token(text="it's nested", weight=0.5), wanted=[2, 3]`,
  ],
  ["values", "several", "uncaught ValueError: ('bad', 2, 1.5)"],
  ["values", "constant", "uncaught TypeError: no such type"],
  ["values", "tuple_key", "uncaught KeyError: (2, 'tuple_key')"],
  ["values", "formats", "assertion failed: -002|1fe|    f|'formats'|0.67|100%"],
  ["values", "ord", "assertion failed: opcode 111"],
  ["values", "plain", "assertion failed: just this"],
  ["values", "negative", "index out of range: the index is -5, and the length is 2"],
];

/** Cases of failures in the 5,000th turn of a loop. */
const HOT_ENDINGS = [
  ["hot_index", "index out of range: the index is 7, and the length is 3"],
  ["hot_assert", "assertion failed: turn 5000 of hot_assert"],
  ["hot_key", "uncaught KeyError: 1"],
  ["hot_finally", "uncaught TypeError: hot_finally"],
  ["hot_raise", "uncaught ValueError: hot_raise"],
];

const lastLine = (text) => text.trimEnd().split("\n").at(-1);

/** The function of each frame, with how often it repeats. */
const frames = (text) => [...text.matchAll(/^ {2}\S+, in (.*)$/gm)].map((match) => match[1]);

for (const [host, command] of Object.entries(COMMANDS)) {
  const path = (name) => `${FOLDER}${name}.py`;
  const run = (options, name, ...args) =>
    finish(command, ["run", ...RPYTHON, ...options, path(name), ...args]);

  describe(`the ${host} command`, { timeout: 600_000, concurrency: 2 }, () => {
    for (const [name, status, message] of CHECKS) {
      it(`checks ${name}`, async () => {
        const result = await finish(command, ["check", ...RPYTHON, path(name)]);
        assert.match(result.stderr, message);
        assert.equal(result.status, status);
      });
    }

    for (const [name, how, ending] of ENDINGS) {
      it(`shows the values of ${name} ${how}`, async () => {
        const { status, stderr } = await run([], name, how);
        assert.deepEqual([status, lastLine(stderr)], [70, `fatal error: ${ending}`]);
      });
    }

    for (const how of ["none", "index", "zero", "assert"]) {
      it(`shows the callers of a failed check: ${how}`, async () => {
        const { stderr } = await run([], "crash_traceback", how);
        assert.deepEqual(frames(stderr), ["main", "walk (3 times)", "walk"]);
      });
    }

    it("has the same traceback whether or not the loop was compiled", async () => {
      for (const jit of ["off", "background=0", EAGER]) {
        const { stderr } = await run(["--jit", jit], "trace_traceback");
        assert.equal(stderr.replaceAll(FOLDER, ""), read(`${FOLDER}trace_traceback.err`), jit);
      }
    });

    for (const [how, ending] of HOT_ENDINGS) {
      it(`keeps the frames and values of compiled code: ${how}`, async () => {
        const { stderr } = await run(["--jit", "off"], "values", how);
        assert.deepEqual(frames(stderr).slice(0, 4), ["main", "loop", "turn", "check"]);
        assert.equal(frames(stderr).at(-1), how === "hot_finally" ? "refuse" : "check");
        assert.equal(lastLine(stderr), `fatal error: ${ending}`);
        // The last one is still recording when it fails.
        for (const jit of ["background=0", "threshold=5000"]) {
          assert.equal((await run(["--jit", jit], "values", how)).stderr, stderr, jit);
        }
      });
    }

    it("blames a portal's call on the call", async () => {
      const { stderr } = await run(["--jit", "off"], "recursive_portal");
      assert.deepEqual(frames(stderr), ["main", "descend (3 times)", "descend"]);
      assert.equal((await run(["--jit", EAGER], "recursive_portal")).stderr, stderr);
    });

    it("says that a very deep traceback lacks its start", async () => {
      const { stderr } = await run([], "values", "deep");
      assert.match(stderr, /last\):\n {2}\.\.\.\n.*in descend \(\d+ times\)\n/);
    });

    it("says where the program was at a timeout", async () => {
      const { status, stderr } = await run(["--timeout", "4"], "values", "spin");
      assert.deepEqual([status, frames(stderr).slice(0, 2)], [70, ["main", "loop"]]);
    });

    for (const jit of ["off", "background=0"]) {
      it(`says where it was at Ctrl-C, with the JIT ${jit}`, async () => {
        const args = ["run", "--jit", jit, path("values"), "spin"];
        const { child, printed, ended } = start(command, args);
        await printed("started\n");
        setTimeout(() => child.kill("SIGINT"), 200);
        const { signal, stderr } = await ended;
        assert.deepEqual(
          [signal, frames(stderr).slice(0, 2), lastLine(stderr)],
          ["SIGINT", ["main", "loop"], "interrupted"],
        );
      });
    }

    it("says where import time was at Ctrl-C", async (test) => {
      const main = scratch(test, "slow.py");
      writeFileSync(main, "print 'importing'\nwhile True: pass\n");
      const { child, ended } = start(command, ["run", main]);
      child.stderr.once("data", () => child.kill("SIGINT"));
      const { signal, stderr } = await ended;
      assert.equal(signal, "SIGINT");
      assert.match(stderr, /interrupted at import time\n.*slow\.py:2:/);
    });

    it("ends quietly on another signal", async () => {
      const { child, printed, ended } = start(command, ["run", path("values"), "spin"]);
      await printed("started\n");
      child.kill("SIGTERM");
      const { signal, stderr } = await ended;
      assert.deepEqual([signal, stderr], ["SIGTERM", ""]);
    });

    it("prefers the user's module to a built-in one, which the library keeps", async (test) => {
      const main = scratch(test, "main.py");
      const files = {
        "main.py": [
          "import string, operator, re, collections, time, tools.types",
          "Pair = collections.namedtuple('Pair', 'a b')",
          "FOUND = [string.NAME, operator.NAME, re.escape('a.'), Pair('x', 'y').b]",
          "def main(argv):",
          "    print ' '.join(FOUND), tools.types.NAME, time.time() > 0",
        ].join("\n"),
        "string.py": "NAME = 'string'",
        "operator.py": "NAME = 'operator'",
        "time.py": "raise ImportError",
        "tools/__init__.py": "",
        "tools/types.py": "NAME = 'types'",
      };
      mkdirSync(join(dirname(main), "tools"));
      for (const [name, text] of Object.entries(files)) {
        writeFileSync(join(dirname(main), name), `${text}\n`);
      }
      const { stdout, stderr } = await finish(command, ["run", main]);
      assert.equal(stdout, "string operator a\\. y types 1\n", stderr);
    });
  });
}

it("a folder for the web, whose tables are slimmed, has the tracebacks of a built file", async (test) => {
  const cases = [
    ...ENDINGS,
    ...HOT_ENDINGS.map(([argument]) => ["values", argument]),
    ["trace_traceback", ""],
    ["crash_traceback", ""],
  ];
  for (const name of new Set(cases.map(([name]) => name))) {
    const built = scratch(test, name);
    await finish(COMMANDS.native, ["build", ...RPYTHON, `${FOLDER}${name}.py`, "-o", built]);
    const { run } = await import(pathToFileURL(join(await buildFolder(test, [built]), "index.js")));
    for (const [, argument] of cases.filter((it) => it[0] === name)) {
      const { stderr } = await finish(COMMANDS.native, ["run", "--jit", "off", built, argument]);
      assert.match(stderr, /^Traceback/);
      for (const jit of [false, EAGER]) {
        assert.equal((await run({ args: [argument], jit })).stderr, stderr);
      }
    }
  }
});
