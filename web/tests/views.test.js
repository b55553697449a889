import assert from "node:assert/strict";
import { it } from "node:test";
import {
  applyEdits,
  callGraph,
  check,
  disassemble,
  moduleBytes,
  pipeline,
  run,
} from "kindling-jit";
import { read } from "./support.js";

const files = {
  "main.py": `# coding: utf-8\n# π\n${read("examples/tutorial/step2.py")}`,
  guest: read("examples/tutorial/pi.stack").replace("1000000", "50000"),
};
const source = { files, main: "main.py", args: ["guest"] };

async function watched(watch) {
  const events = [];
  const result = await run({ ...source, watch, onJitEvent: (event) => events.push(event) });
  return { ...result, all: (name) => events.filter(({ event }) => event === name) };
}

it("reports nothing that is not asked for", async () => {
  const { all, findings } = await watched({});
  assert.deepEqual([all("count"), all("collection"), findings], [[], [], []]);
  assert.throws(() => moduleBytes(all("module")[0]), TypeError);
});

it("counts every turn of a loop, and every collection", async () => {
  const { all, stats } = await watched({ counts: true, collections: true });
  const turns = all("count").reduce((sum, { runs }) => sum + runs, 0);
  assert.ok(turns > 50000 - 1100 && turns < 50000, `${turns} turns`);
  const minor = all("collection").reduce((sum, { minor }) => sum + minor, 0);
  assert.ok(minor > 0);
  assert.equal(minor, stats.gc.minor);
});

it("links a module's text to the ops, and the ops to the user's lines", async () => {
  const { all } = await watched({ modules: true });
  const [{ optimized, recorded }] = all("compiled");
  for (const module of all("module")) {
    assert.ok(WebAssembly.validate(moduleBytes(module)));
    const divisions = (await disassemble(module)).filter(({ text }) => text.includes("f64.div"));
    assert.ok(divisions.length > 0);
    for (const { op } of divisions) assert.match(optimized[op[1]].text, /float_div/);
  }
  assert.ok(recorded.every(({ position }) => position.file === "main.py"));
  const guards = optimized.filter(({ guard }) => guard !== undefined);
  assert.ok(guards.every(({ rebuilds }) => rebuilds.startsWith("frame run.portal(")));
});

it("gives edits that save ops and keep the output", async () => {
  const before = await watched({ findings: true });
  const edits = before.findings.flatMap((finding) => finding.edits);
  const after = await run({
    ...source,
    files: applyEdits(files, edits),
    watch: { findings: true },
  });
  assert.equal(after.stdout, before.stdout);
  assert.ok(after.executedOps < before.executedOps / 2);
});

it("gives types by place", async () => {
  const { types } = await check(source, { types: true });
  const lines = files["main.py"].split("\n");
  const text = ({ line, column, endColumn }) => lines[line - 1].slice(column - 1, endColumn - 1);
  assert.deepEqual(types.find((place) => text(place) === "self.real").types, ["float"]);
});

it("shows a function after each pass, and the kind of each call", async () => {
  const { functions } = await callGraph(source);
  const portal = functions.find((each) => each.portal);
  const call = (name) => portal.calls.find(({ callee }) => functions[callee].name === name);
  assert.equal(call("Frame.sum").kind, "residual");
  assert.match(call("Frame.sum").reason, /loop/);
  assert.equal(call("Frame.push").kind, "regular");

  const { steps } = await pipeline({ ...source, function: "Frame.sum" });
  const stages = steps.map(({ stage }) => stage);
  assert.deepEqual(stages.slice(0, 3), ["flow", "infer", "lower"]);
  assert.ok(steps[2].edges.some(({ from, to }) => to <= from));
  await assert.rejects(pipeline({ ...source, function: "missing" }), TypeError);
});
