// Python 3 through the package. The guest's code is the same on both hosts, so the native tests have the rest.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { check, compile, dump, load, run } from "kindling-jit";
import { root } from "../../scripts/shell.js";
import { buildFolder, COMMANDS, finish, read, scratch, script } from "./support.js";

const CORPUS = "tests/corpus/python3";
const parallel = { concurrency: availableParallelism() };
const outputOf = (path) => read(path.replace(/(\/main)?\.\w+$/, ".out"), "latin1");
const command = (...args) => finish(COMMANDS.node, args);

/** It prints 3 as RPython, and 3.5 as Python 3, whose rule it misleads. */
const EITHER = `
def main(argv):
    print(7 / 2)
    return 0

def target(*args):
    return main

if __name__ == "__main__":
    main([])
`;

describe("the corpus", () => {
  for (const name of readdirSync(join(root, CORPUS)).filter((it) => it.endsWith(".py"))) {
    it(name, async () => {
      const main = `${CORPUS}/${name}`;
      // One program opens a path below that device.
      const files = { [main]: read(main), "/dev/null": "" };
      const { exitCode, bytes, stderr } = await run({ files, main, worker: true });
      assert.equal(exitCode, 0, stderr);
      assert.equal(Buffer.from(bytes.stdout).toString("latin1"), outputOf(main));
    });
  }
});

describe("the command", parallel, () => {
  const workload = "bench/python3/stackvm/calls.sv";
  const programs = ["imports/packages/main.py", "system/files.py", "hints/bytecode.py"];
  const runs = programs.map((path) => [`tests/python3/${path}`]);
  for (const argv of [...runs, ["bench/python3/stackvm.py", workload]]) {
    it(`runs ${argv.at(-1)}`, async () => {
      const { status, stdout, stderr } = await command("run", ...argv);
      assert.equal(status, 0, stderr);
      assert.equal(stdout, outputOf(argv.at(-1)));
    });
  }

  it("takes --python and -m", async (test) => {
    const file = scratch(test, "either.py");
    writeFileSync(file, EITHER);
    assert.equal((await command("run", file)).stdout, "3\n");
    assert.equal((await command("run", "--python", "3", file)).stdout, "3.5\n");
    assert.equal((await command("run", "--path", dirname(file), "-m", "either")).stdout, "3.5\n");
    const { status, stderr } = await command("check", "--python", "4", file);
    assert.equal(status, 2);
    assert.match(stderr, /is no version of Python/);
  });

  it("builds a file and a folder for the web", async (test) => {
    const [main, built] = [`${CORPUS}/calculator.py`, scratch(test, "calculator.kindling")];
    assert.equal((await command("build", main, "-o", built)).status, 0);
    assert.equal((await command("run", built)).stdout, outputOf(main));
    const folder = await buildFolder(test, [main], COMMANDS.node);
    const player = await import(pathToFileURL(join(folder, "index.js")));
    assert.equal((await player.run()).stdout, outputOf(main));
  });
});

describe("the API", () => {
  it("takes `python` and `module`, and tells what it has chosen", async () => {
    const source = script(EITHER);
    assert.equal((await run({ ...source, python: 2 })).stdout, "3\n");
    const program = await compile({ ...source, python: 3, worker: true });
    assert.equal((await (await load(program.bytes())).run()).stdout, "3.5\n");
    assert.equal((await run({ ...source, main: "main", module: true })).stdout, "3.5\n");
    assert.match((await dump({ ...source, python: 3, stage: "rewrite" })).text, /entry_point/);
    assert.deepEqual((await check(source, { types: true })).language, {
      language: "rpython",
      reason: "the main file defines `target`",
    });
    await assert.rejects(run({ ...source, python: 4 }), TypeError);
  });

  it("streams to a listener", async () => {
    let heard = "";
    const onOutput = (text) => (heard += text);
    const source = script("print('early')\nwhile True:\n    pass\n");
    const interrupted = () => heard.includes("early");
    assert.equal((await run({ ...source, onOutput, interrupted, timeout: 60 })).exitCode, 130);
  });

  it("refuses source that is nested too deeply, on the calling thread's small stack", async () => {
    const [deep, lines] = [(text) => text.repeat(20_000), [...Array(500).keys()]];
    const sources = [
      ...["(", "[", "(]", "-", "not ", "2 ** ", "lambda a, b: ", "1 if 2 else ", 'f"{', "1 + "].map(
        (text) => `x = ${deep(text)}1`,
      ),
      `x = a${deep(".b")}`,
      `x = a${deep("()")} $`,
      lines.map((depth) => `${" ".repeat(depth)}if x:\n`).join(""),
    ];
    for (const source of sources) {
      const [error] = await check({ ...script(`y = 0\n${source}\n`), python: 3 });
      assert.equal(error.severity, "error", source.slice(0, 20));
      assert.ok(error.line > 1);
    }
    const nested = `print(len(${"[".repeat(190)}${"]".repeat(190)}), ${"1 + ".repeat(450)}1)`;
    assert.equal((await run(script(nested))).stdout, "1 451\n");
  });
});
