// The native command and the package's, which must behave alike.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { dump } from "kindling-jit";
import { COMMANDS as DECLARED } from "../../dist/generated/command.js";
import { COMMANDS, finish, read, scratch, start } from "./support.js";

const ENDINGS = "tests/command/endings.py";
const ECHO = ["--path", "tests/command/roots", "tests/command/echo.py"];
const BF = "examples/bf.py";

for (const [host, command] of Object.entries(COMMANDS)) {
  const kindling = (...args) => finish(command, args);

  /** Runs with `--stats`, which is written however the run ends. */
  async function run(test, ...args) {
    const file = scratch(test, "stats.json");
    const result = await kindling("run", "--stats", file, ...args);
    return { ...result, stats: JSON.parse(readFileSync(file, "utf8")) };
  }

  function program(test, source) {
    const file = scratch(test, "program.py");
    writeFileSync(file, source);
    return file;
  }

  describe(`the ${host} command`, { timeout: 600_000 }, () => {
    it("refuses wrong usage with status 2", async () => {
      for (const args of [
        [],
        ["walk"],
        ["run"],
        ["run", "missing.py"],
        ["run", "--fast", BF],
        ["run", "--jit", "speed=11", BF],
        ["run", "--max-memory", "much", BF],
        ["run", "--timeout", "0", BF],
        ["run", "--gc-stress", "often", BF],
        ["run", "--gc", "manual", BF],
        ["dump", "--gc", "refcount", "--stage", "jitcodes", BF],
        ["run", "--stats", "missing/stats.json", BF],
        ["run", "--stats", "--watch", BF],
        ["run", "--no-cache=yes", BF],
        ["run", "--format", "json", BF],
        ["help", "walk"],
        ["build", BF],
        ["build", "--jit", "off", "-o", "/dev/null", BF],
        ["shader", "--vertex", "--uniforms", BF],
        ["check", "--timeout", "5", BF],
        ["check", "--format", "dot", BF],
        ["check", BF, BF],
        ["dump", BF],
        ["dump", "--stage", "nothing", BF],
        ["dump", "--stage", "lower", "--function", "nothing", BF],
      ]) {
        const { status, stdout, stderr } = await kindling(...args);
        assert.deepEqual({ args, status, stdout }, { args, status: 2, stdout: "" });
        assert.notEqual(stderr, "");
      }
    });

    it("hands `--gc-stress` and `--jit` on", async (test) => {
      const file = scratch(test, "stats.json");
      const stats = async (...options) => {
        await kindling("run", "--stats", file, ...options, "tests/corpus/jit/bridge_tree.py");
        return JSON.parse(read(file));
      };
      const [off, stressed] = [await stats("--jit", "off"), await stats("--gc-stress", "1")];
      assert.equal(off.jit.loops, 0);
      assert.ok(stressed.jit.loops > 0 && stressed.gc.minor > off.gc.minor);
    });

    it("has help and a version", async () => {
      for (const args of [
        ["run", "--help"],
        ["help", "run"],
      ]) {
        assert.equal((await kindling(...args)).stdout, DECLARED.run.help);
      }
      const { version } = JSON.parse(read("package.json"));
      assert.equal((await kindling("--version")).stdout, `kindling ${version}\n`);
    });

    it("hands over arguments and the environment, and keeps import time off stdout", async () => {
      const args = ["run", "--target-arg", "-x", ...ECHO, "--jit", "a b", "--help"];
      const { stdout, stderr } = await finish(command, args, { KINDLING_NAME: "ada" });
      assert.deepEqual([stdout, stderr], ["hello -x ada --jit|a b|--help\n", "importing\n"]);
    });

    it("takes the last of an option that is given twice, and values after `=`", async () => {
      const options = ["--gc=refcount", "--gc", "generational", "--jit=on", "--target-arg=a"];
      const { stdout, stderr } = await finish(command, ["run", ...options, ...ECHO, "--", "-x"], {
        KINDLING_NAME: "ada",
      });
      assert.deepEqual([stdout, stderr], ["hello a ada --|-x\n", "importing\n"]);
    });

    it("imports from PYTHONPATH", async () => {
      const args = ["check", ECHO.at(-1)];
      assert.equal((await finish(command, args)).status, 65);
      assert.equal((await finish(command, args, { PYTHONPATH: ECHO[1] })).status, 0);
    });

    it("answers each piece of input before the next", async () => {
      const { child, printed, ended } = start(command, ["run", ...ECHO]);
      for (const piece of ["one", "two"]) {
        child.stdin.write(piece);
        await printed(`<${piece}>`);
      }
      child.stdin.end();
      assert.equal((await ended).status, 0);
    });

    it("reads and writes files", async (test) => {
      const { stdout, stderr } = await kindling(
        "run",
        "tests/command/files.py",
        scratch(test, "f"),
      );
      assert.equal(stdout, read("tests/command/files.out"), stderr);
    });

    it("exits with the program's status", async (test) => {
      for (const how of ["return", "exit"]) {
        const { status, stdout, stats } = await run(test, ENDINGS, how, "42");
        assert.deepEqual([status, stdout], [42, "started\n"]);
        assert.ok(stats.wasm_bytes > 0);
      }
    });

    it("takes an entry point without argv, and says how to add a missing one", async (test) => {
      const plain = await kindling("run", program(test, "def main():\n    print 'plain'\n"));
      assert.deepEqual([plain.status, plain.stdout], [0, "plain\n"]);
      const { status, stderr } = await run(test, "--python", "2", program(test, "x = 1\n"));
      assert.equal(status, 65);
      assert.match(stderr, /program\.py:1:1[\s\S]*def /);
    });

    it("shows where a fatal error happened", async (test) => {
      const { status, stdout, stderr } = await run(test, ENDINGS, "index");
      assert.deepEqual([status, stdout], [70, "started\n"]);
      assert.match(stderr, /endings\.py:11:12, in lookup\n +return items\[index\]\n.*out of range/);
    });

    it("shows the calls that an uncaught exception left", async (test) => {
      const { status, stderr } = await run(test, ENDINGS, "raise");
      assert.equal(status, 70);
      assert.match(stderr, /in main\n[\s\S]*endings\.py:16:9, in complain\n.*\n.*uncaught Trouble/);
    });

    it("stops at the timeout, also at import time", async (test) => {
      for (const argv of [
        [ENDINGS, "spin"],
        ["--python", "2", program(test, "while 1: pass\n")],
      ]) {
        const { status, stderr } = await run(test, "--timeout", "2", ...argv);
        assert.equal(status, 70);
        assert.match(stderr, /time/);
      }
    });

    it("raises MemoryError at the limit of memory", async (test) => {
      const { status, stderr, stats } = await run(test, "--max-memory", "32M", ENDINGS, "hoard");
      assert.equal(status, 3, stderr);
      assert.ok(stats.gc.major > 0 && stats.gc.allocated_bytes > 8 << 20);
      assert.equal((await run(test, "--max-memory", "100K", ENDINGS, "hoard")).status, 65);
    });

    it("counts what import time allocates against that limit", async (test) => {
      const hoard = program(test, "kept = []\nwhile 1: kept.append([0] * 1000)\n");
      const { status, stderr } = await run(test, "--python", "2", "--max-memory", "32M", hoard);
      assert.equal(status, 65);
      assert.match(stderr, /memory[\s\S]*program\.py:2/i);
    });

    it("survives recursion without end, also at import time", async (test) => {
      assert.equal((await kindling("run", "tests/command/recursion.py")).stdout, "caught\n");
      const source = "import sys\nsys.setrecursionlimit(10 ** 8)\ndef f(): return [f()]\nf()\n";
      const { status, stderr } = await kindling("run", "--python", "2", program(test, source));
      assert.equal(status, 65);
      assert.match(stderr, /recursion/);
    });

    it("ends quietly when its pipe is closed", async () => {
      const { child, printed, ended } = start(command, ["run", ENDINGS, "chatter"]);
      await printed("chatter\n");
      child.stdout.destroy();
      const { status, signal, stderr } = await ended;
      assert.ok(signal === "SIGPIPE" || status === 141, `${status} ${signal}`);
      assert.equal(stderr, "");
    });

    it("logs what the JIT does, as its stats count it", async (test) => {
      const log = scratch(test, "log.jsonl");
      const { stats } = await run(test, "--jit-log", log, BF, "examples/factorial.bf");
      const events = readFileSync(log, "utf8").trimEnd().split("\n").map(JSON.parse);
      assert.deepEqual([events[0].event, events[0].version], ["start", 1]);
      assert.ok(stats.jit.loops > 0 && stats.jit.bridges > 0);
      assert.equal(events.filter(({ kind }) => kind === "bridge").length, stats.jit.bridges);
    });

    it("dumps one function at every stage", async () => {
      const { stderr } = await kindling("dump", "--stage", "?", BF);
      const stages = stderr.match(/\bast, flow, [\w\-, ]+wasm/)[0].split(", ");
      const source = { files: { [BF]: read(BF) }, main: BF };
      for (const stage of stages) {
        // Node's command is slow to start, and only hands the stage on to the API's function.
        const { text, stderr } =
          host === "node" && stage !== "wasm"
            ? await dump({ ...source, stage, function: "execute" })
            : await kindling("dump", "--stage", stage, "--function", "execute", BF).then(
                ({ stdout, stderr }) => ({ text: stdout, stderr }),
              );
        assert.match(text, /execute/, `${stage}: ${stderr}`);
        assert.doesNotMatch(text, /unmatched/, stage);
      }
      for (const stage of ["flow", "infer", "lower"]) {
        const args = ["--stage", stage, "--function", "parse", "--format", "dot", BF];
        assert.match((await kindling("dump", ...args)).stdout, /^digraph [\s\S]* -> /);
      }
    });
  });
}
