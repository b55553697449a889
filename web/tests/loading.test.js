// Which Wasm files each call fetches, in the package as a browser imports it.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { read, scratch, script } from "./support.js";

const PROGRAM = {
  files: { "bf.py": read("examples/bf.py"), guest: "++++++++[>++++++++[>++++++++[-]<-]<-]" },
  main: "bf.py",
  args: ["guest"],
  jit: { threshold: 3 },
};
const SHADER = script(`
from kindling.shader import vec3
class Grey(object):
    def fragment(self, position):
        return vec3(0.5)
shader = Grey()
`);

/** A copy of the package that has loaded nothing, and the names of the files that it fetches. */
async function freshPackage(test, alter = (_, bytes) => bytes) {
  const [folder, fetched] = [scratch(test, "package"), []];
  cpSync(join(root, "dist"), folder, { recursive: true, filter: (it) => !it.endsWith(".wasm") });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  test.mock.method(globalThis, "fetch", async (url) => {
    const name = basename(url.pathname, ".wasm");
    fetched.push(name);
    return new Response(alter(name, readFileSync(join(root, "dist", `${name}.wasm`))));
  });
  return [await import(pathToFileURL(join(folder, "index.js"))), fetched];
}

it("running, compiling and loading fetch the compiler alone, once", async (test) => {
  const [{ run, compile, load, disassemble, stages }, fetched] = await freshPackage(test);
  const modules = [];
  const onJitEvent = (event) => event.event === "module" && modules.push(event);
  const watch = { counts: true, collections: true, modules: true };
  assert.equal((await run({ ...PROGRAM, watch, onJitEvent })).exitCode, 0);
  const program = await load((await compile(PROGRAM)).bytes());
  assert.ok((await program.run(PROGRAM)).stats.jit.loops > 0);
  assert.equal((await run(script("def main():\n    return 1 + ''\n"))).exitCode, 65);
  await run(SHADER);
  const files = { "main.py": "import a\nmain = a.start", "a.py": "import rpython.rlib.jit" };
  await run({ files, main: "main.py" });
  await stages();
  assert.deepEqual(fetched, ["kindling"]);

  assert.match((await disassemble(modules[0]))[0].text, /^\(module/);
  assert.deepEqual(fetched, ["kindling", "listing"]);
  await assert.rejects(disassemble({ wasm: btoa("\0asm?") }), TypeError);
});

/** Each call, whether its result is right, and the files that it fetches beside the compiler. */
const CALLS = [
  ["run", { ...PROGRAM, watch: { findings: true } }, (it) => it.executedOps > 0, ["coach"]],
  ["run", script("print(7 / 2)"), (it) => it.stdout === "3.5\n", ["python3"]],
  ["check", SHADER, (it) => it.length === 0, ["shader"]],
  ["compileShader", SHADER, (it) => it.render(1, 1)[3] === 255, ["shader"]],
  ["callGraph", SHADER, (it) => it.functions.length > 0, ["views"]],
  ["pipeline", { ...PROGRAM, function: "parse" }, (it) => it.steps.length > 0, ["views"]],
  ["shaderPipeline", SHADER, (it) => it.steps.length > 0, ["shader", "views"]],
  ["dump", { ...SHADER, stage: "glsl" }, (it) => /main/.test(it.text), ["shader", "views"]],
  [
    "dump",
    { ...PROGRAM, stage: "wasm" },
    (it) => /func/.test(it.text),
    ["listing", "shader", "views"],
  ],
];

for (const [call, options, isRight, tools] of CALLS) {
  it(`${call} also fetches ${tools.join(", ")}`, async (test) => {
    const [kindling, fetched] = await freshPackage(test);
    assert.ok(isRight(await kindling[call](options)));
    assert.deepEqual(fetched.toSorted(), ["kindling", ...tools].toSorted());
  });
}

it("a tool of another build is refused by name", async (test) => {
  const [{ callGraph }] = await freshPackage(test, (name, bytes) =>
    name === "views"
      ? bytes.fill("?", bytes.indexOf("build_") + 6, bytes.indexOf("build_") + 7)
      : bytes,
  );
  await assert.rejects(callGraph(PROGRAM), /views.wasm and kindling.wasm are of different builds/);
});
