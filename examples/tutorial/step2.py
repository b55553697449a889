"""Step 2: show the JIT the dispatch loop.

A `JitDriver` sorts the loop's variables in two. The greens say where we are in the guest program,
and the reds are all the rest. When the same greens have come round often enough, the JIT records
one turn of the guest's loop, and compiles that straight line, a trace.

Expect little yet: a small gain, or a small loss. For all the JIT knows the guest program could
change, so the trace still fetches each instruction, searches the dicts and boxes each number.
"""

import os

from rpython.rlib import jit

NAMES = ["push", "load", "store", "sum", "mul", "div", "less", "jump_if", "print"]
PUSH, LOAD, STORE, SUM, MUL, DIV, LESS, JUMP_IF, PRINT = range(len(NAMES))
STACK_SIZE = 8


class Number(object):
    def add(self, other):
        return Float(self.as_float() + other.as_float())

    def mul(self, other):
        return Float(self.as_float() * other.as_float())

    def div(self, other):
        return Float(self.as_float() / other.as_float())

    def less(self, other):
        return Int(int(self.as_float() < other.as_float()))


class Int(Number):
    def __init__(self, integer):
        self.integer = integer

    def add(self, other):
        if isinstance(other, Int):
            return Int(self.integer + other.integer)
        return Number.add(self, other)

    def as_float(self):
        return float(self.integer)

    def show(self):
        return str(self.integer)


class Float(Number):
    def __init__(self, real):
        self.real = real

    def as_float(self):
        return self.real

    def show(self):
        return str(self.real)


class Instruction(object):
    def __init__(self, opcode, word, count, constant):
        self.opcode = opcode
        self.word = word
        self.count = count
        self.constant = constant


class Program(object):
    def __init__(self, code, slots, labels):
        self.code = code
        self.slots = slots
        self.labels = labels

    def slot_of(self, name):
        return self.slots[name]

    def address_of(self, label):
        return self.labels[label]


class Frame(object):
    def __init__(self, variable_count):
        self.variables = [Int(0)] * variable_count
        self.stack = [None] * STACK_SIZE
        self.top = 0

    def push(self, value):
        top = self.top
        assert top >= 0
        self.stack[top] = value
        self.top = top + 1

    def pop(self):
        top = self.top - 1
        assert top >= 0
        value = self.stack[top]
        self.stack[top] = None
        self.top = top
        return value

    def load(self, slot):
        assert slot >= 0
        self.push(self.variables[slot])

    def store(self, slot):
        assert slot >= 0
        self.variables[slot] = self.pop()

    def sum(self, count):
        total = self.pop()
        for _ in range(count - 1):
            total = total.add(self.pop())
        self.push(total)


def location(pc, program):
    instruction = program.code[pc]
    return "%d: %s %s" % (pc, NAMES[instruction.opcode], instruction.word)


driver = jit.JitDriver(greens=["pc", "program"], reds=["frame"], get_printable_location=location)


def run(program):
    frame = Frame(len(program.slots))
    pc = 0
    while pc < len(program.code):
        driver.jit_merge_point(pc=pc, program=program, frame=frame)
        instruction = program.code[pc]
        opcode = instruction.opcode
        pc += 1
        if opcode == PUSH:
            frame.push(instruction.constant)
        elif opcode == LOAD:
            frame.load(program.slot_of(instruction.word))
        elif opcode == STORE:
            frame.store(program.slot_of(instruction.word))
        elif opcode == SUM:
            frame.sum(instruction.count)
        elif opcode == MUL:
            right = frame.pop()
            frame.push(frame.pop().mul(right))
        elif opcode == DIV:
            right = frame.pop()
            frame.push(frame.pop().div(right))
        elif opcode == LESS:
            right = frame.pop()
            frame.push(frame.pop().less(right))
        elif opcode == JUMP_IF:
            if frame.pop().as_float() != 0.0:
                pc = program.address_of(instruction.word)
                driver.can_enter_jit(pc=pc, program=program, frame=frame)
        else:
            print frame.pop().show()


def assemble(source):
    """A line is a `label:`, or an instruction and perhaps one more word. # starts a comment."""
    code, slots, labels = [], {}, {}
    for line in source.split("\n"):
        words = [word for word in line.split("#")[0].split(" ") if word]
        if len(words) == 1 and words[0].endswith(":"):
            labels[words[0].rstrip(":")] = len(code)
        elif words:
            opcode = NAMES.index(words[0])
            word = words[1] if len(words) > 1 else ""
            constant = None
            if opcode == PUSH:
                constant = Float(float(word)) if "." in word else Int(int(word))
            elif opcode == LOAD or opcode == STORE:
                slots.setdefault(word, len(slots))
            code.append(Instruction(opcode, word, int(word) if opcode == SUM else 0, constant))
    return Program(code[:], slots, labels)


def entry_point(argv):
    if len(argv) != 2:
        print "usage: %s PROGRAM" % argv[0]
        return 2
    descriptor = os.open(argv[1], os.O_RDONLY, 0)
    source = os.read(descriptor, os.fstat(descriptor).st_size)
    os.close(descriptor)
    run(assemble(source))
    return 0


def target(*args):
    return entry_point, None
