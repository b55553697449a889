// What the package's command does in its own way, between its main thread and its worker.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { check } from "kindling-jit";
import { COMMANDS, finish, read, scratch, start } from "./support.js";

const PROGRAM = "tests/command/embedded.py";

describe("the node command writes its stats", { timeout: 600_000 }, () => {
  /** Runs until `text` is printed, then hands the process to `end`. */
  async function run(test, args, text, end) {
    const file = scratch(test, "stats.json");
    const { child, printed, ended } = start(COMMANDS.node, ["run", "--stats", file, ...args]);
    await printed(text);
    end(child);
    const { status, signal, stdout, stderr } = await ended;
    assert.ok(JSON.parse(read(file)).run_ms > 0);
    return { ending: signal ?? status, stdout, stderr };
  }

  it("on Ctrl-C in a loop, and on SIGTERM in a wait for input", async (test) => {
    for (const [how, stdout, ending] of [
      ["spin", "spinning\n", "SIGINT"],
      ["echo", "?", "SIGTERM"],
    ]) {
      const result = await run(test, [PROGRAM, how], stdout, (child) => child.kill(ending));
      assert.deepEqual([result.ending, result.stdout], [ending, stdout]);
      assert.match(result.stderr, ending === "SIGINT" ? /^Traceback.*\ninterrupted\n$/s : /^$/);
    }
  });

  it("when its pipe is closed", async (test) => {
    const args = [PROGRAM, "flood", "1000000"];
    const { ending, stderr } = await run(test, args, "\xc3", (child) => child.stdout.destroy());
    assert.deepEqual([ending, stderr], [141, ""]);
  });

  it("at the end of its input", async (test) => {
    const result = await run(test, [PROGRAM, "echo"], "?", (child) => child.stdin.end("abcd"));
    assert.deepEqual(result, { ending: 0, stdout: "?abc?d?", stderr: "" });
  });

  it("when the time runs out in a wait for input", async (test) => {
    // Built first, so that translation does not use up the time.
    const built = scratch(test, "built");
    await finish(COMMANDS.node, ["build", PROGRAM, "-o", built]);
    const { ending, stderr } = await run(test, ["--timeout", "2", built, "echo"], "?", () => {});
    assert.equal(ending, 70);
    assert.match(stderr, /out of time/);
  });
});

it("it checks into JSON", async () => {
  const file = "tests/corpus/errors/misspelt_attribute.py";
  const { status, stdout, stderr } = await finish(COMMANDS.node, [
    "check",
    "--format",
    "json",
    file,
  ]);
  const expected = await check({ files: { [file]: read(file) }, main: file });
  assert.deepEqual([status, JSON.parse(stdout), stderr], [65, expected, ""]);
});

it("it names the commands that only the native one has", async () => {
  const { status, stderr } = await finish(COMMANDS.node, ["explain", PROGRAM]);
  assert.equal(status, 2);
  assert.match(stderr, /only the native command has `explain`/);
  assert.match((await finish(COMMANDS.node, ["lsp"])).stderr, /only the native command has `lsp`/);
});
