// A small and a large interpreter, and a small and a large shader, made for the purpose.

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");

/** Its guest is one loop, which is hot enough for `explain` to have a trace to show. */
const interpreter = (opcodes) => `from rpython.rlib.jit import JitDriver

driver = JitDriver(greens=["pc"], reds=["turns", "x"])
CODE = [1, 7, 19, 4, -1]

${lines(opcodes, (n) => `def f${n}(x):\n    return (x ^ (x >> ${(n % 31) + 1})) * ${2 * n + 3}\n`)}
def main(argv):
    pc, turns, x = 0, 20000, 1
    while turns > 0:
        driver.jit_merge_point(pc=pc, turns=turns, x=x)
        op = CODE[pc]
        pc += 1
        if op < 0:
            pc, turns = 0, turns - 1
${lines(opcodes, (n) => `        elif op == ${n}:\n            x = f${n}(x)`)}
    print x
    return 0
`;

const shader = (waves) => `from kindling.shader import *

class Wave(object):
    def __init__(self, n):
        self.heading = vec2(1.0 + n, 2.0 - n)
        self.phase = 0.0

    def lift(self, point):
        lift = sin(dot(point, self.heading) - self.phase)
        return lift if lift > 0.0 else lift * 0.5

class Sea(object):
    def __init__(self):
        self.waves = [Wave(n) for n in range(${waves})]

    def animate(self, time):
        for wave in self.waves:
            wave.phase = time

    def fragment(self, position):
        height = 0.0
        for wave in self.waves:
            height += wave.lift(position)
        return vec3(height)

shader = Sea()
`;

const INTERPRETERS = { "20 opcodes": interpreter(20), "2,000 opcodes": interpreter(2000) };
const SHADERS = { "4 waves": shader(4), "60 waves": shader(60) };

/** The stage that `dump` prints. */
export const STAGE = "lower";

/** Each feature with each of its inputs. */
export const JOBS = ["check", "build", "dump", "run", "explain", "shader"].flatMap((feature) =>
  Object.entries(feature === "shader" ? SHADERS : INTERPRETERS).map(([size, source]) => ({
    feature,
    size,
    source,
  })),
);
