// The files and streams of a run in the package, which keeps them in memory.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { run } from "kindling-jit";
import { root } from "../../scripts/shell.js";
import { read, script } from "./support.js";

const fromSystem = (name) => script(read(`tests/command/system/${name}.py`));

const FOLDER = "tests/programs/files";
const ON_DISK_TOO = [
  ...readdirSync(join(root, FOLDER))
    .filter((name) => name.endsWith(".py"))
    .map((name) => `${FOLDER}/${name.slice(0, -".py".length)}`),
  "tests/programs/results/byte_names",
  "tests/programs/results/os_chdir",
];

for (const program of ON_DISK_TOO) {
  it(`${program} prints what it does on a disk`, async () => {
    const { stdout, stderr } = await run(script(read(`${program}.py`)));
    assert.equal(stdout, read(`${program}.out`), stderr);
  });
}

it("gives output as bytes", async () => {
  const expected = [0x89, 0x50, 0x4e, 0x47, 0xff, 0xfe];
  for (const worker of [false, true]) {
    const heard = [];
    const onBytes = (piece) => heard.push(...piece);
    const { bytes } = await run({ ...fromSystem("binary_output"), worker, onBytes });
    assert.deepEqual([[...bytes.stdout], heard, bytes.stderr.length], [expected, expected, 0]);
  }
});

it("reports the files that were deleted, and names that are no UTF-8", async () => {
  const source = `import os
def main():
    os.unlink("gone\\xe9")
    os.rename("old/a", "new\\xff")
    os.unlink("replaced")
    open("replaced", "w").write("left in the buffer")
`;
  const given = { "main.py": source, "gone\udce9": "", "old/a": "", replaced: "", kept: "" };
  const { files, deleted, stderr } = await run({ files: given, main: "main.py" });
  assert.deepEqual(deleted, ["gone\udce9", "old/a"], stderr);
  assert.deepEqual(Object.keys(files).sort(), ["new\udcff", "replaced"]);
  assert.equal(new TextDecoder().decode(files.replaced), "left in the buffer");
});

for (const name of ["api_overflow", "api_overflow_write"]) {
  it(`${name} catches its overflows on the calling thread`, async () => {
    // The argument says after how many rounds the first one comes, and so which code meets it.
    for (const round of ["0", "1", "50"]) {
      const { stdout, stderr } = await run({ ...fromSystem(name), args: [round] });
      assert.equal(stdout, "4 0\n", stderr);
    }
  });
}
