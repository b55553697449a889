// `run --watch`. Each command has a watcher of its own, and both must pass these cases.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMANDS, scratch, start } from "./support.js";

const MAIN = `
import os
from greeting import GREETING

def main(argv):
    name = os.read(os.open(argv[1], os.O_RDONLY, 0), 100)
    os.path.exists('log')
    os.write(os.open('log', os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0644), name + ' ')
    os.close(os.open('in/own', os.O_CREAT, 0644))
    print GREETING, name, len([it for it in os.listdir('in') if it != 'stats'])
    while name == 'spinner':
        pass
    if name == 'reader':
        print os.read(0, 9)
    return 3
`;
const WAITING = "Watching for changes; the exit status was 3\n";

/** In order: a change, the path that the restart names, and all that the next run prints. */
const CHANGES = [
  ["a missing module appears", "greeting.py", "GREETING = 'hello'", `hello Ada 1\n${WAITING}`],
  ["a listed folder gets a file", "in/new", "", `hello Ada 2\n${WAITING}`],
  ["and loses it", "in/new", null, `hello Ada 1\n${WAITING}`],
  ["a file that the run has read changes", "guest", "spinner", "hello spinner 1\n"],
  ["a module changes under a loop", "greeting.py", "GREETING = 'bye'", "bye spinner 1\n"],
  ["the program waits for input", "guest", "reader", "bye reader 1\n"],
  ["the target changes under that wait", "main.py", `${MAIN}\n`, "bye reader 1\n"],
];

for (const [host, command] of Object.entries(COMMANDS)) {
  const skip = host === "native" && process.platform === "win32";
  describe(`--watch, under the ${host} command`, { timeout: 600_000, skip }, () => {
    it("restarts for each change, but not for the files that it writes itself", async (test) => {
      const folder = dirname(scratch(test, "any"));
      const path = (name) => join(folder, name);
      /** Saves by renaming, as editors do. */
      function save(name, text) {
        writeFileSync(path("saving"), text);
        renameSync(path("saving"), path(name));
      }
      mkdirSync(path("in"));
      save("main.py", MAIN);
      save("guest", "Ada");
      const shell = ["sh", "-c", 'cd "$0" && exec "$@" 2>&1', folder, ...command];
      const args = ["run", "--watch", "--stats", "in/stats", "main.py", "guest"];
      const env = { KINDLING_NO_CACHE: "", KINDLING_CACHE_DIR: path("cache") };
      const { child, printed, ended } = start(shell, args, env);
      test.after(() => child.kill("SIGKILL"));

      let expected = "Watching for changes; the exit status was 65\n";
      await printed(expected);
      for (const [change, name, text, output] of CHANGES) {
        // A restart that nothing has asked for would come within this time.
        await sleep(300);
        if (text === null) rmSync(path(name));
        else save(name, text);
        expected += `Restarting: \`${name}\` has changed\n${output}`;
        await test.test(change, { timeout: 60_000 }, () => printed(expected));
      }
      child.stdin.write("typed");
      expected += `typed\n${WAITING}`;
      await printed(expected);
      child.kill("SIGINT");
      const { signal, stdout } = await ended;
      assert.deepEqual([signal, stdout.slice(-expected.length)], ["SIGINT", expected]);
      const runs = "Ada Ada Ada spinner spinner reader reader ";
      assert.equal(readFileSync(path("log"), "utf8"), runs);
    });
  });
}
