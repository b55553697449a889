// Built files, on both commands and through the API.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { CompileError, compile, load, run } from "kindling-jit";
import { buildVm, COMMANDS, finish, read, scratch, script, VM_PROGRAM } from "./support.js";

const VERSION_1 = "tests/built/version1.kindling";
const COUNTED = "3603997 3.000000\ndone\n";

for (const [host, command] of Object.entries(COMMANDS)) {
  const kindling = (...args) => finish(command, args);

  async function runCompiled(test, ...argv) {
    const file = scratch(test, "stats.json");
    const { status, stdout, stderr } = await kindling("run", "--stats", file, ...argv);
    assert.equal(status, 0, stderr);
    const { jit, stages } = JSON.parse(read(file));
    assert.ok(jit.loops > 0);
    assert.deepEqual(
      stages.filter(({ name }) => ["load", "infer", "lower"].includes(name)),
      [],
    );
    return { stdout, stages: stages.map(({ name }) => name) };
  }

  describe(`the ${host} command`, { timeout: 600_000 }, () => {
    it("runs a vm.py that the other command has built, with no source", async (test) => {
      const built = await buildVm(test, COMMANDS[host === "node" ? "native" : "node"]);
      assert.deepEqual(await runCompiled(test, built, `${VM_PROGRAM}.vm`), {
        stdout: read(`${VM_PROGRAM}.out`),
        stages: ["read", "engine"],
      });
    });

    for (const [version, details] of [
      [1, ""],
      [2, ": the index is 2, and the length is 2"],
      [3, ": the index is 2, and the length is 2"],
    ]) {
      it(`runs a file of version ${version}, and says where it fails`, async (test) => {
        const file = `tests/built/version${version}.kindling`;
        assert.equal((await runCompiled(test, file, "n+j")).stdout, COUNTED);
        const { status, stderr } = await kindling("run", "--jit", "off", file, "n+");
        assert.equal(status, 70);
        const ending = `counter.py:54:14, in execute\nfatal error: index out of range${details}\n`;
        assert.ok(stderr.endsWith(ending), stderr);
      });
    }

    it("keeps the GC policy in the file, and says what can't go with it", async (test) => {
      const [built, file] = [scratch(test, "built"), scratch(test, "stats.json")];
      await kindling("build", "--gc", "refcount", "tests/built/counter.py", "-o", built);
      const { stdout, stderr } = await kindling(
        "run",
        "--jit",
        "on",
        "--stats",
        file,
        built,
        "n+j",
      );
      assert.equal(stdout, COUNTED);
      assert.match(stderr, /^warning: the JIT is off, since `--gc refcount` runs without it/);
      const { jit, gc } = JSON.parse(read(file));
      assert.deepEqual([jit.loops, typeof gc.live_objects], [0, "number"]);

      const refused = await kindling("run", "--gc", "refcount", VERSION_1);
      assert.equal(refused.status, 65);
      assert.match(refused.stderr, /built with `--gc generational`/);
    });

    it("refuses a damaged file, and to check a whole one", async (test) => {
      const cut = scratch(test, "cut");
      writeFileSync(cut, read(VERSION_1, null).subarray(0, 9000));
      for (const [args, message] of [
        [["run", cut], /damaged/],
        [["check", VERSION_1], /no source/],
      ]) {
        const { status, stderr } = await kindling(...args);
        assert.equal(status, 65);
        assert.match(stderr, message);
      }
    });

    it("writes no file for a program that it refuses, and none over the source", async (test) => {
      const [source, built] = [scratch(test, "spin.py"), scratch(test, "built")];
      writeFileSync(source, "while 1: pass\n");
      for (const [args, expected] of [
        [["tests/corpus/errors/merge_point_missing_red.py", "-o", built], 65],
        [["--python", "2", "--timeout", "0.1", source, "--output", built], 70],
        [[source, "-o", source], 2],
        [[source], 2],
      ]) {
        const { status } = await kindling("build", ...args);
        assert.deepEqual([args, status, existsSync(built)], [args, expected, false]);
      }
    });
  });
}

it("both commands and the API build the same bytes", async (test) => {
  const [main, built] = ["tests/built/counter.py", scratch(test, "built")];
  const program = await compile({ files: { [main]: read(main) }, main });
  for (const command of Object.values(COMMANDS)) {
    await finish(command, ["build", main, "-o", built]);
    assert.ok(read(built, null).equals(program.bytes()));
  }
});

it("the API takes a built file as bytes, as a response, or among the files", async () => {
  const [file, args] = [read(VERSION_1, null), ["n+j"]];
  assert.equal((await (await load(file)).run({ args })).stdout, COUNTED);
  assert.deepEqual((await load(new Response(file))).bytes(), new Uint8Array(file));
  assert.equal((await run({ files: { file }, main: "file", args, jit: false })).stdout, COUNTED);
  await assert.rejects(load(file.subarray(0, -1)), { name: "CompileError", message: /damaged/ });
  await assert.rejects(load(Buffer.from("print 1")), CompileError);
  await assert.rejects(load(new Response("", { status: 404 })), /status 404/);
});

it("compile gives warnings and errors as data, and keeps its limits", async () => {
  const { warnings } = await compile(script("def main():\n    print(1, 2)\n"));
  assert.deepEqual([warnings.length, warnings[0].line], [1, 2]);
  const error = await compile(script("def main():\n    lenn()\n")).catch((error) => error);
  assert.ok(error instanceof CompileError);
  assert.deepEqual([error.diagnostics[0].line, error.message], [2, error.diagnostics[0].rendered]);

  const spin = { ...script("while 1: pass\n"), python: 2 };
  await assert.rejects(compile({ ...spin, timeout: 0.05 }), /time limit/);
  const signal = AbortSignal.timeout(200);
  await assert.rejects(compile({ ...spin, signal }), { name: "TimeoutError" });
});

it("a file of version 3 keeps its exports and externs", async () => {
  const program = await load(read("tests/built/version3-exports.kindling", null));
  const { box, unbox } = (await program.start({ imports: { count: (x) => x + 1 } })).exports;
  assert.deepEqual(
    [unbox(box("a"), true), unbox(null, false)],
    [Uint8Array.of(97, 97, 97), Uint8Array.of()],
  );
});
