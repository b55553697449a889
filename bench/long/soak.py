# A guest that never ends: it keeps defining functions, running them hot, redefining their helpers
# and dropping them, from one loop that stays on the stack.
# argv: the turns of each function's loop, the rounds between two lines of output, and the lines.
import os
from rpython.rlib import jit

(CONSTANT, LOAD, STORE, ADD, MIX, HALVE, JUMP, JUMP_IF_ODD, COUNT_DOWN, CALL, RETURN,
 DEFINE, REPORT) = range(13)
ARGUMENT, TOTAL = range(2)
MASK = 0xffffff
HELPERS = 8


class Value(object):
    _attrs_ = []


class Int(Value):
    _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value

    def number(self):
        return self.value

    def halve(self):
        return Fraction(self.value * 0.5) if self.value & 1 else Int(self.value >> 1)


class Fraction(Value):
    _immutable_fields_ = ['value']

    def __init__(self, value):
        self.value = value

    def number(self):
        return int(self.value)

    def halve(self):
        return Fraction(self.value * 0.5)


class Code(object):
    _immutable_fields_ = ['ops[*]', 'constants[*]', 'callees[*]', 'text']

    def __init__(self, ops, constants, callees):
        self.ops = ops[:]
        self.constants = constants[:]
        self.callees = callees[:]
        self.text = 'x' * 4000


class Binding(object):
    _immutable_fields_ = ['code?']

    def __init__(self, code):
        self.code = code


class Frame(object):
    _virtualizable_ = ['locals[*]', 'top']

    def __init__(self, argument):
        self = jit.hint(self, access_directly=True, fresh_virtualizable=True)
        self.locals = [argument, Int(0)]
        self.top = argument


class World(object):
    def __init__(self):
        self.seed = 1
        self.rounds = self.turns = self.period = self.lines = 0
        self.helpers = []

    def random(self, limit):
        self.seed = (self.seed * 1103515245 + 12345) & 0x7fffffff
        return (self.seed >> 8) % limit

    def constants(self):
        return [Int(self.random(1000)) for _ in range(4)]

    def statements(self, ops, count, may_call):
        for _ in range(count):
            kind = self.random(5 if may_call else 4)
            if kind == 0:
                ops += [ADD, self.random(4)]
            elif kind == 1:
                ops += [MIX, ARGUMENT]
            elif kind == 2:
                ops += [HALVE, 0]
            elif kind == 3:
                ops += [JUMP_IF_ODD, len(ops) + 4, ADD, self.random(4)]
            else:
                ops += [CALL, self.random(2)]

    def helper(self):
        ops = []
        self.statements(ops, 2, False)
        return Code(ops + [RETURN, 0], self.constants(), [])

    def function(self):
        ops = [LOAD, TOTAL]
        self.statements(ops, 3 + self.random(4), True)
        ops += [MIX, ARGUMENT, STORE, TOTAL, COUNT_DOWN, 0, RETURN, 0]
        callees = [self.helpers[self.random(HELPERS)] for _ in range(2)]
        return Code(ops, self.constants(), callees)

    def define(self, binding):
        binding.code = self.function()
        index = self.random(HELPERS)
        if self.random(4) == 0:
            self.helpers[index] = Binding(self.helper())
        else:
            self.helpers[index].code = self.helper()

    def report(self, total):
        """Says whether that was the last line."""
        self.rounds += 1
        if self.rounds % self.period == 0:
            os.write(1, '%d %d\n' % (self.rounds, total))
        return self.rounds == self.period * self.lines


world = World()
driver = jit.JitDriver(greens=['pc', 'code'], reds=['frame'], virtualizables=['frame'])


@jit.dont_look_inside
def define(binding):
    world.define(binding)


@jit.dont_look_inside
def report(total):
    return world.report(total)


def run(code, argument):
    frame = Frame(argument)
    pc = 0
    while True:
        driver.jit_merge_point(pc=pc, code=code, frame=frame)
        op = code.ops[pc]
        operand = code.ops[pc + 1]
        assert operand >= 0
        pc += 2
        if op == CONSTANT:
            frame.top = code.constants[operand]
        elif op == LOAD:
            frame.top = frame.locals[operand]
        elif op == STORE:
            frame.locals[operand] = frame.top
        elif op == ADD:
            frame.top = Int((frame.top.number() + code.constants[operand].number()) & MASK)
        elif op == MIX:
            frame.top = Int((frame.top.number() * 31 + frame.locals[operand].number()) & MASK)
        elif op == HALVE:
            frame.top = frame.top.halve()
        elif op == JUMP_IF_ODD:
            if frame.top.number() & 1:
                pc = operand
        elif op == CALL:
            frame.top = run(code.callees[operand].code, frame.top)
        elif op == DEFINE:
            define(code.callees[operand])
        elif op == RETURN or op == REPORT and report(frame.top.number()):
            return frame.top
        elif op == JUMP or op == COUNT_DOWN:
            left = frame.locals[ARGUMENT].number() - 1
            if op == JUMP or left > 0:
                frame.locals[ARGUMENT] = Int(left & MASK)
                pc = operand
                driver.can_enter_jit(pc=pc, code=code, frame=frame)


def main(argv):
    world.turns, world.period, world.lines = int(argv[1]), int(argv[2]), int(argv[3])
    for _ in range(HELPERS):
        world.helpers.append(Binding(world.helper()))
    # The first callee is new in each round, and the second stays hot for good.
    callees = [Binding(None), Binding(world.function())]
    ops = [DEFINE, 0, CONSTANT, 0, CALL, 0, STORE, TOTAL, CONSTANT, 0, CALL, 1, MIX, TOTAL,
           REPORT, 0, JUMP, 0]
    run(Code(ops, [Int(world.turns)], callees), Int(0))
    return 0
