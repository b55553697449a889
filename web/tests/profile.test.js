// Profiles. Their times vary, so these tests ask only for which stacks there are.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { run } from "kindling-jit";
import { COMMANDS, finish, read, scratch, script } from "./support.js";

const SOURCE = `
from rpython.rlib import jit

driver = jit.JitDriver(greens=['name'], reds=['turns', 'total'],
                       get_printable_location=lambda name: name)

@jit.dont_look_inside
def digits(number):
    return len(str(number))

def spin(name, turns):
    total = 0
    while turns > 0:
        driver.jit_merge_point(name=name, turns=turns, total=total)
        total += digits(turns) if name == 'calls' else total % 7 + turns
        turns -= 1
    return total

def plain(turns):
    total = 1
    for turn in range(turns):
        total += total % 7 + turn
    return total

def main(argv):
    print spin('sums; and\\nmore', 30000000), spin('calls', 5000000), plain(30000000)
    return 0
`;
const OUTPUT = /^\d+ 33888896 \d+\n$/;

describe("a profile", { timeout: 600_000 }, () => {
  for (const [host, command] of Object.entries(COMMANDS)) {
    it(`has folded stacks of each kind of code, from the ${host} command`, async (test) => {
      const [main, file] = [scratch(test, "main.py"), scratch(test, "profile")];
      writeFileSync(main, SOURCE);
      const { stdout } = await finish(command, ["run", "--profile", file, main]);
      assert.match(stdout, OUTPUT);
      const folded = read(file);
      assert.match(folded, /^(.+ \d+\n)+$/);
      assert.match(folded, /^sums, and more;\[traces\];spin \(.*main.py:15\)/m);
      assert.match(folded, /^calls;\[residual calls\];spin \(.*:15\);digits \(.*:9\)/m);
      assert.match(folded, /^\[interpreter\];.*main \(.*:26\);plain \(.*:22\)/m);
      assert.match(folded, /^\[collector\] /m);
      assert.match(folded, /^\[JIT\] /m);
    });

    it(`and the stats can't share a file, under the ${host} command`, async (test) => {
      const file = scratch(test, "report");
      const args = ["run", "--stats", file, "--profile", file, "examples/bf.py"];
      const { status, stderr } = await finish(command, args);
      assert.equal(status, 2);
      assert.match(stderr, /`--stats` and `--profile` name the same file/);
    });
  }

  it("comes from the package only when asked for, by location and by line", async () => {
    assert.equal((await run(script("def main(argv):\n    return 0\n"))).profile, undefined);
    const { stdout, profile } = await run({ ...script(SOURCE), watch: { profile: true } });
    assert.match(stdout, OUTPUT);
    const at = (name) => profile.locations.find(({ location }) => location === name).ms;
    assert.ok(at("calls").residualCalls > 0);
    assert.equal(at("sums; and\nmore").residualCalls, 0);
    // The library's `str` counts for the line that calls it.
    const line = profile.lines.find(({ position }) => position.line === 9);
    assert.deepEqual([line.function, line.ms.traces], ["digits", 0]);
    assert.ok(profile.lines.every(({ position }) => position.file.endsWith("main.py")));
  });

  it("finds the interpreter's place in the guest program, with nothing compiled", async () => {
    const jit = { threshold: -1, function_threshold: -1 };
    const { profile } = await run({ ...script(SOURCE), jit, watch: { profile: true } });
    assert.deepEqual([profile.total.traces, profile.traces], [0, []]);
    const locations = profile.locations.map(({ location }) => location);
    assert.deepEqual(locations.sort(), ["calls", "sums; and\nmore"]);
  });
});
