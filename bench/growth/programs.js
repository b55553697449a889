// Generated RPython programs, each of which grows in one direction.
//
// A direction has the `largest` size that the benchmark tries, and gives the files for a size.
// `main.py` must define `work(x)`: the harness adds the entry point that calls it.

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
const list = (count, item) => `[\n${lines(count, (n) => `    ${item(n)},`)}\n]`;

/** How many statements a generated function has at most, unless its length is what grows. */
const STATEMENTS = 50;

/** `name(x)`, which runs `count` statements in a tree of short functions. */
function spread(name, count, statement) {
  const define = (title, length, line) =>
    `def ${title}(x):\n${lines(length, (n) => `    ${line(n)}`)}\n    return x\n`;
  if (count <= STATEMENTS) return define(name, count, statement);
  const parts = Math.ceil(count / STATEMENTS);
  const part = (at) =>
    define(`${name}_${at}`, Math.min(STATEMENTS, count - at * STATEMENTS), (n) =>
      statement(at * STATEMENTS + n),
    );
  const call = (at) => `x = ${name}_${at}(x)`;
  return `${lines(parts, part)}\n${spread(`${name}_all`, parts, call)}\n${name} = ${name}_all\n`;
}

const leaf = (n) => `def f${n}(x):\n    return (x ^ (x >> ${(n % 31) + 1})) * ${2 * n + 3}\n`;
const functionTable = (count) => `${lines(count, leaf)}\nTABLE = ${list(count, (n) => `f${n}`)}\n`;
const tableCall = (count) => (n) => `x = TABLE[(x + ${n}) % ${count}](x)`;

function classes(count) {
  const subclass = (n) => `class C${n}(Base):
    weight = ${n}
    def __init__(self, x):
        self.value = x + ${n}
    def step(self, x):
        return x * ${2 * n + 3} + self.value
`;
  return `class Base(object):\n    pass\n\n${lines(count, subclass)}`;
}

const instanceTable = (count) => `${classes(count)}\nALL = ${list(count, (n) => `C${n}(1)`)}\n`;
const main = (source) => ({ "main.py": source });

export const DIRECTIONS = {
  functions: {
    what: "functions, each called once",
    largest: 64_000,
    files: (size) => main(lines(size, leaf) + spread("work", size, (n) => `x = f${n}(x)`)),
  },
  "call-chain": {
    what: "functions, each of which calls the next",
    largest: 64_000,
    files(size) {
      const link = (n) => `def f${n}(x):\n    return f${n + 1}(x - 1) + ${n} if x > 0 else x\n`;
      return main(`${lines(size, link)}\n${leaf(size)}\nwork = f0\n`);
    },
  },
  "one-call": {
    what: "functions in a prebuilt list, behind one call",
    largest: 64_000,
    files: (size) => main(functionTable(size) + spread("work", 1, tableCall(size))),
  },
  registered: {
    what: "functions that are put in a list at run time, behind one call",
    largest: 64_000,
    files: (size) =>
      main(`${lines(size, leaf)}\nTABLE = []
${spread("register", size, (n) => `TABLE.append(f${n})`)}
def work(x):\n    return TABLE[register(x) % len(TABLE)](x)\n`),
  },
  continuations: {
    what: "functions, each of which stores the next for one call",
    largest: 64_000,
    files(size) {
      const step = (n) => `def f${n}(x):\n    STATE.next = f${n + 1}\n    return x + ${n}\n`;
      return main(`class State(object):\n    pass\n\nSTATE = State()\n\n${lines(size, step)}
def f${size}(x):\n    STATE.next = None\n    return x\n
def work(x):
    STATE.next = f0
    while STATE.next is not None:
        x = STATE.next(x)
    return x\n`);
    },
  },
  "call-sites": {
    what: "call sites of 20 functions",
    largest: 64_000,
    files: (size) => main(functionTable(20) + spread("work", size, tableCall(20))),
  },
  "functions-by-sites": {
    what: "functions in a list, and a tenth as many call sites of them all",
    largest: 64_000,
    files: (size) => main(functionTable(size) + spread("work", size / 10, tableCall(size))),
  },
  classes: {
    what: "classes, made at run time, behind one method call",
    largest: 32_000,
    files: (size) =>
      main(`${classes(size)}\nALL = []
${spread("make", size, (n) => `ALL.append(C${n}(x))`)}
def work(x):\n    return ALL[make(x) % len(ALL)].step(x)\n`),
  },
  "classes-by-sites": {
    what: "classes, and a tenth as many method calls and class attributes",
    largest: 32_000,
    files(size) {
      const use = (n) => `x = ALL[x % ${size}].step(x) + ALL[(x + ${n}) % ${size}].weight`;
      return main(instanceTable(size) + spread("work", size / 10, use));
    },
  },
  "classes-by-type": {
    what: "classes, and a tenth as many uses of `type(x)` and `isinstance`",
    largest: 32_000,
    files(size) {
      const uses = [
        (n) => `x += type(ALL[x % ${size}]) is C${n}`,
        () => `x += type(ALL[x % ${size}]) is type(ALL[0])`,
        () => `x += type(ALL[x % ${size}]).weight`,
        () => `x += isinstance(ALL[0], type(ALL[x % ${size}]))`,
        () => `x += type(ALL[x % ${size}])(x).value`,
      ];
      const use = (n) => uses[n % uses.length](n);
      return main(instanceTable(size) + spread("work", size / 10, use));
    },
  },
  modules: {
    what: "modules, each with a function and a constant",
    largest: 16_000,
    files(size) {
      const module = (n) => [`m${n}.py`, `K = ${n}\n\ndef f(x):\n    return x * 3 + K\n`];
      const imports = lines(size, (n) => `import m${n}`);
      return {
        ...Object.fromEntries(Array.from({ length: size }, (_, n) => module(n))),
        ...main(`${imports}\n\n${spread("work", size, (n) => `x = m${n}.f(x)`)}`),
      };
    },
  },
  prebuilt: {
    what: "prebuilt instances, each with a list and an entry in a dict",
    largest: 256_000,
    files: (size) =>
      main(`class Node(object):
    def __init__(self, n, next):
        self.name = "node%d" % n
        self.items = [n, n + 1]
        self.next = next

NODES = {}
last = None
for n in range(${size}):
    last = NODES[n] = Node(n, last)

def work(x):
    node = NODES[x % ${size}]
    return len(node.name) + node.items[x & 1] + (node.next is None)\n`),
  },
  frozen: {
    what: "frozen objects, and a tenth as many uses of their attributes and methods",
    largest: 64_000,
    files(size) {
      const use = (n) => `x = ALL[x % ${size}].step(x) + ALL[(x + ${n}) % ${size}].weight`;
      return main(`class Frozen(object):
    def __init__(self, weight):
        self.weight = weight
    def _freeze_(self):
        return True
    def step(self, x):
        return x * 3 + self.weight

ALL = [Frozen(n) for n in range(${size})]

${spread("work", size / 10, use)}`);
    },
  },
  "straight-function": {
    what: "statements of one function with no branch",
    largest: 16_000,
    files(size) {
      const statement = (n) => `    x = f${n % 20}(x) ^ DATA[x & 1]`;
      return main(`${lines(20, leaf)}\nDATA = [1, 2]
def work(x):\n    DATA[0] = x\n${lines(size, statement)}\n    return x\n`);
    },
  },
  "branchy-function": {
    what: "branches and loops of one function",
    largest: 16_000,
    files(size) {
      const statements = [
        (n) => `    if x & ${n + 1}:\n        x = x * 3 + ${n}\n    else:\n        y += x`,
        (n) => `    while y > ${n}:\n        y >>= 3`,
        (n) => `    if y == ${n}:\n        log.append(x)`,
      ];
      const statement = (n) => statements[n % statements.length](n);
      return main(`def work(x):\n    y = 0\n    log = []\n${lines(size, statement)}
    return x + y + len(log)\n`);
    },
  },
  locals: {
    what: "variables of one function, each alive across one branch",
    largest: 8_000,
    files(size) {
      const statement = (n) => `    v${n} = x * ${n}\n    if x > ${n}:\n        x += v${n}`;
      return main(`def work(x):\n${lines(size, statement)}\n    return x\n`);
    },
  },
  opcodes: {
    what: "cases of one interpreter loop with a merge point",
    largest: 4_000,
    files(size) {
      const opcode = (n) => `        elif op == ${n}:\n            x = f${n}(x)`;
      return main(`from rpython.rlib.jit import JitDriver

driver = JitDriver(greens=["pc", "code"], reds=["x"])
${lines(size, leaf)}
def work(x):
    code, pc = [x, x + 1], 0
    while pc < len(code):
        driver.jit_merge_point(pc=pc, code=code, x=x)
        op = code[pc]
        pc += 1
        if op < 0:
            pc = 0
${lines(size, opcode)}
    return x\n`);
    },
  },
};
