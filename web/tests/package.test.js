import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { root } from "../../scripts/shell.js";
import { read } from "./support.js";
import { installFor } from "./tarball.js";

it("the tarball", async (test) => {
  const cwd = installFor(test, "node");
  /** With nothing on the PATH, so with no Rust. */
  function node(...args) {
    const result = spawnSync(process.execPath, args, { cwd, env: {}, encoding: "utf8" });
    assert.equal(result.status, 0, result.stdout + result.stderr);
    return result;
  }
  const factorials = read("bench/corpus/bf/factorial.out");

  await test.test("has the command", () => {
    const args = ["run", "--jit-log", "log.jsonl", "../../bf.py", "../../factorial.bf"];
    const { stdout } = node("node_modules/.bin/kindling", ...args);
    assert.equal(stdout, factorials);
    assert.match(read(join(cwd, "log.jsonl")), /"kind":"loop"/);
  });

  await test.test("runs the example for Node", () => {
    const { stdout, stderr } = node("bf.js", "../../factorial.bf");
    assert.equal(stdout, factorials);
    assert.match(stderr, /status 0, [1-9]\d* loops compiled/);
  });

  await test.test("runs the code of docs/api.md, which its types accept", () => {
    const blocks = read("docs/api.md").matchAll(/^```js\n(.*?)^```/gms);
    const code = Array.from(blocks, ([, block]) => block).join("\n");
    const claims = Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, text]) => text);
    assert.ok(claims.length > 8);
    writeFileSync(join(cwd, "api.js"), code);
    assert.deepEqual(node("api.js").stdout.split("\n").filter(Boolean), claims);

    const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
    const strict = ["--allowJs", "--checkJs", "--strict", "--noEmit", "--module", "nodenext"];
    node(join(root, "node_modules/typescript/bin/tsc"), ...types, ...strict, "api.js");
  });
});
