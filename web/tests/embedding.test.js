// What a host can do with a compiled program, and what the program can't do to the host.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { compile, run } from "kindling-jit";
import { read, script } from "./support.js";

const program = await compile(script(read("tests/command/embedded.py")));
const text = (bytes) => new TextDecoder().decode(bytes);
const never = () => new Promise(() => {});

for (const worker of [false, true]) {
  const start = (args, options) => program.run({ args, worker, ...options });

  describe(worker ? "in a worker" : "on the calling thread", { timeout: 600_000 }, () => {
    it("each run starts afresh, and sees only what it is given", async () => {
      const first = await start(["look"], { files: { given: "" }, env: { NAME: "ada" } });
      assert.deepEqual([first.stdout, (await start(["look"])).stdout], ["1 given ada\n", "1  -\n"]);
    });

    it("gives the files that were written, and leaves the caller's alone", async () => {
      const changed = new TextEncoder().encode("earlier");
      const given = { changed, before: "same", removed: "", untouched: "" };
      const { files } = await start(["write"], { files: given });
      const texts = Object.entries(files).map(([path, bytes]) => `${path}=${text(bytes)}`);
      assert.deepEqual(texts.sort(), ["changed=after", "moved=same", "out/new=new"]);
      assert.equal(text(changed), "earlier");
    });

    it("files fill their space and no more", async () => {
      assert.equal((await start(["fill"], { maxFileSpace: 25_000 })).stdout, "3 28\n");
    });

    it("keeps the start of the output, and reports all of it", async () => {
      let heard = 0;
      const onOutput = (piece) => {
        assert.equal(piece.at(0) + piece.at(-1), "éé");
        heard += piece.length;
      };
      const { stdout, omitted } = await start(["flood", "100"], { maxOutput: 5, onOutput });
      assert.deepEqual([stdout, omitted, heard], ["éé", { stdout: 1e7 - 5, stderr: 0 }, 5e6]);
    });

    it("reports the JIT's events", async () => {
      const files = { "bf.py": read("examples/bf.py"), loops: "-[>-[>+<-]<-]" };
      const events = [];
      const options = { files, main: "bf.py", args: ["loops"], worker, gcStress: 50 };
      const { stats } = await run({ ...options, onJitEvent: ({ event }) => events.push(event) });
      const traces = events.filter((event) => event === "compiled").length;
      assert.ok(traces > 0 && stats.gc.minor > 0);
      assert.equal(traces, stats.jit.loops + stats.jit.bridges);
    });

    it("a callback that throws ends an endless loop", async () => {
      await assert.rejects(start(["spin"], { onOutput: () => assert.fail("mine") }), /mine/);
    });

    it("rejects a wrong option", async () => {
      for (const wrong of [
        { files: { five: 5 } },
        { stdin: 5 },
        { args: "look" },
        { maxOutput: -1 },
        { maxFileSpace: "1M" },
        { timeout: 0 },
      ]) {
        await assert.rejects(start(["look"], wrong), TypeError, JSON.stringify(wrong));
      }
    });
  });
}

it("more output than a string can hold is cut", async () => {
  const { stdout, omitted } = await program.run({ args: ["flood", "12000"] });
  assert.deepEqual([stdout.length, omitted.stdout], [32 << 20, 12e8 - (64 << 20)]);
});

it("a signal ends an endless loop, and no other run", { timeout: 600_000 }, async () => {
  const [controller, reason] = [new AbortController(), new Error("enough")];
  const { signal } = controller;
  const other = program.run({ args: ["100"], worker: true });
  const onOutput = () => setTimeout(() => controller.abort(reason));
  await assert.rejects(program.run({ args: ["spin"], signal, onOutput }), reason);
  await assert.rejects(program.run({ args: ["spin"], signal }), reason);
  assert.equal((await other).stdout, "4950\n");
});

it("`interrupted` ends a run with its result, also at import time", async () => {
  let asked = 0;
  const interrupted = () => ++asked > 3;
  const { exitCode, stdout, stderr, stats } = await program.run({ args: ["spin"], interrupted });
  assert.deepEqual([exitCode, stdout, stderr], [130, "spinning\n", ""]);
  assert.ok(stats.wasm_bytes > 0);
  const early = await run({ ...script("while 1: pass\n"), python: 2, interrupted });
  assert.deepEqual([early.exitCode, early.stderr], [130, ""]);
  await assert.rejects(program.run({ interrupted, worker: true }), TypeError);
});

it("input in pieces is asked for after the prompt is out", { timeout: 600_000 }, async () => {
  let shown = "";
  async function* stdin() {
    assert.equal(shown, "?");
    yield* ["", "abcd"];
    assert.equal(shown, "?abc?d?");
    yield Uint8Array.of(101);
  }
  const onOutput = (piece) => {
    shown += piece;
  };
  const { stdout } = await program.run({ args: ["echo"], stdin: stdin(), onOutput });
  assert.equal(stdout, "?abc?d?e?");
});

it("a wait for input ends at the timeout, or with its source's error", async () => {
  const stdin = (next) => ({ [Symbol.asyncIterator]: () => ({ next }) });
  const { exitCode, stderr } = await program.run({
    args: ["echo"],
    stdin: stdin(never),
    timeout: 1,
  });
  assert.equal(exitCode, 70);
  assert.match(stderr, /out of time/);
  const broken = stdin(async () => assert.fail("mine"));
  await assert.rejects(program.run({ args: ["echo"], stdin: broken }), /mine/);
});
