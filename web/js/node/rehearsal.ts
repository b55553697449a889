/**
 * V8 compiles each of the compiler's functions at its first call, which is half of the time that a
 * translation takes. All threads share that code, so the idle main thread runs a small program
 * ahead of the worker, which then finds much of it compiled.
 */

import * as compiler from "../compiler.js";
import { MemorySystem } from "../memory-system.js";

const SOURCE = `
import os
from rpython.rlib import jit

driver = jit.JitDriver(greens=["code"], reds=["left", "box"])
NAMES = dict((name, len(name)) for name in "a bc".split())

class Box(object):
    def __init__(self, value):
        self.value = value

def main(argv):
    left, box, code = 30, Box(0), ",".join([arg[1:] for arg in argv])
    while left:
        driver.jit_merge_point(code=code, left=left, box=box)
        box = Box(box.value + (left if left % 3 else len(code)))
        left -= 1
    try:
        os.write(1, "%d" % (box.value + NAMES[code]))
    except KeyError:
        pass
    return 0
`;

/** Gives the program's exit status. */
export async function rehearse(module: WebAssembly.Module): Promise<number> {
  compiler.loadWith(async () => module);
  const options = { files: { "main.py": SOURCE }, main: "main.py", jit: { threshold: 5 } };
  return (await compiler.run(options, { system: new MemorySystem(options) })).exitCode;
}
