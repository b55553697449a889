// What `build --web` and `build --executable` write, under Node and alone. `folder.js` has the browser's share.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/shell.js";
import { buildFolder, COMMANDS, finish, read, scratch, VM_PROGRAM } from "./support.js";

const open = (folder) => import(pathToFileURL(join(folder, "index.js")));
const guest = { args: ["guest"], files: { guest: read(`${VM_PROGRAM}.vm`) } };
const expected = read(`${VM_PROGRAM}.out`);

it("both commands write the same folder, which runs with the JIT", async (test) => {
  const build = (command) => buildFolder(test, ["bench/corpus/vm.py"], command);
  const folders = await Promise.all(Object.values(COMMANDS).map(build));
  const names = readdirSync(folders[0]).sort();
  assert.deepEqual(names, ["index.d.ts", "index.js", "jit.js", "package.json"]);
  const [first, second] = folders.map((it) => names.map((name) => readFileSync(join(it, name))));
  assert.ok(first.every((bytes, index) => bytes.equals(second[index])));
  assert.ok(gzipSync(first[1]).length < 210_000 && gzipSync(first[2]).length < 260_000);

  const { exitCode, stdout, stats } = await (await open(folders[0])).run(guest);
  assert.deepEqual([exitCode, stdout], [0, expected]);
  assert.ok(stats.jit.loops > 0);
});

it("a program goes on without a JIT that is missing, damaged or another's", async (test) => {
  const other = await buildFolder(test, ["examples/bf.py"]);
  for (const spoil of [
    (path) => rmSync(path),
    (path) => writeFileSync(path, readFileSync(path).subarray(0, 9999)),
    (path) => copyFileSync(join(other, "jit.js"), path),
  ]) {
    const folder = await buildFolder(test, ["bench/corpus/vm.py"]);
    spoil(join(folder, "jit.js"));
    const { stdout, stats } = await (await open(folder)).run(guest);
    assert.deepEqual([stdout, stats.jit.loops], [expected, 0]);
  }
});

it("a folder has the mathematical functions that its program calls, and its parameters hold", async (test) => {
  const source = scratch(test, "waves.py");
  writeFileSync(
    source,
    `import math
from rpython.rlib import jit
driver = jit.JitDriver(greens=[], reds='auto')
def main(argv):
    jit.set_param(None, 'threshold', 5)
    x, left = float(argv[1]), 50
    while left > 0:
        driver.jit_merge_point()
        x, left = math.sin(x) + math.pow(x, 0.5) % 0.3, left - 1
    print x, [1][len(argv)]
`,
  );
  const native = await finish(COMMANDS.native, ["run", source, "2"]);
  const { run } = await open(await buildFolder(test, [source]));
  const { exitCode, stdout, stderr, stats } = await run({ args: ["2"] });
  assert.deepEqual([exitCode, stdout, stats.jit.loops], [70, native.stdout, 1]);
  assert.match(stderr, /waves\.py:10:14, in main\nfatal error: .*the index is 2/);
});

it("a folder's types describe its exports and imports", async (test) => {
  const folder = await buildFolder(test, ["tests/embedding/calls.py"]);
  const user = join(folder, "user.ts");
  writeFileSync(
    user,
    `import { type ShapeHandle, start, VmError } from "./index.js";
    const imports = { scale: (x: number) => x, describe: () => "", swap: () => null, back: () => 1n };
    const { exports } = await start({ imports, maxMemory: "1G" });
    const shape: ShapeHandle = exports.square(2);
    export const all: [number, Uint8Array, boolean] =
      [exports.area(shape), exports.reverse(new Uint8Array()), new Error() instanceof VmError];
    // @ts-expect-error
    exports.side(shape);
    // @ts-expect-error
    exports.parse(1);
    // @ts-expect-error
    await start();`,
  );
  const tsc = [process.execPath, join(root, "node_modules/typescript/bin/tsc")];
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--types", ""];
  const { status, stdout } = await finish(tsc, [...options, user]);
  assert.equal(status, 0, stdout);
  await assert.rejects(
    (await open(folder)).run({ imports: new Proxy({}, { get: () => () => 0 }) }),
    /use `start`/,
  );
});

for (const [name, command] of Object.entries(COMMANDS)) {
  it(`${name}: a build replaces an earlier one, and no file of the user's`, async (test) => {
    const folder = join(scratch(test, "deep"), "er");
    const build = (target) => finish(command, ["build", "--web", target, "-o", folder]);
    assert.equal((await build("tests/built/version1.kindling")).status, 0);
    assert.equal((await build("examples/bf.py")).status, 0);
    const earlier = read(join(folder, "index.js"));
    writeFileSync(join(folder, "package.json"), "{}");
    const { status, stderr } = await build("examples/vm.py");
    assert.deepEqual(
      [status, read(join(folder, "package.json")), readdirSync(folder).length],
      [2, "{}", 4],
    );
    assert.match(stderr, /package\.json` is not of an earlier build/);
    assert.equal(read(join(folder, "index.js")), earlier);
  });
}

it("an executable runs alone, and all its arguments are the program's", async (test) => {
  const [home, vm] = [scratch(test, "home"), scratch(test, "vm")];
  mkdirSync(home);
  const build = (command, target) => finish(command, ["build", "--executable", target, "-o", vm]);
  assert.equal((await build(COMMANDS.native, "bench/corpus/vm.py")).status, 0);
  const env = { HOME: home, XDG_CACHE_HOME: home, KINDLING_NO_CACHE: "", PATH: "" };
  assert.equal((await finish([vm], [`${VM_PROGRAM}.vm`], env)).stdout, expected);
  assert.deepEqual(readdirSync(home), []);

  const source = scratch(test, "echo.py");
  writeFileSync(source, "def main(argv):\n    print '|'.join(argv)\n    return 7\n");
  assert.equal((await build(COMMANDS.native, source)).status, 0);
  const { status, stdout } = await finish([vm], ["--help", "run", "--", ""]);
  assert.deepEqual([status, stdout], [7, `${vm}|--help|run|--|\n`]);
  assert.match((await build(COMMANDS.node, source)).stderr, /only the native command/);
});
