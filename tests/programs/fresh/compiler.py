"""Compiles a small language to stack code, with constant folding, and runs it."""

import operator

from rpython.rlib.rarithmetic import ovfcheck
from rpython.rlib.unroll import unrolling_iterable

NAMES = "PUSH LOAD STORE JUMP JUMP_IF_ZERO PRINT ADD SUB MUL DIV MOD LESS".split()
for number, name in enumerate(NAMES):
    globals()[name] = number
BINARY = {"<": (1, LESS), "+": (2, ADD), "-": (2, SUB), "*": (3, MUL), "/": (3, DIV), "%": (3, MOD)}
CHECKED = unrolling_iterable([(ADD, operator.add), (SUB, operator.sub), (MUL, operator.mul)])


class CompileError(Exception):
    def __init__(self, line, text):
        self.line, self.text = line, text


def tokenize(source):
    for number, line in enumerate(source.splitlines()):
        i = 0
        while i < len(line) and line[i] != "#":
            j = i + 1
            if line[i].isalnum():
                while j < len(line) and line[j].isalnum():
                    j += 1
            if line[i] != " ":
                yield number + 1, line[i:j]
            i = j
    yield -1, "<end>"


def apply(op, a, b):
    for code, function in CHECKED:
        if op == code:
            try:
                return ovfcheck(function(a, b))
            except OverflowError:
                raise
    if op == LESS:
        return int(a < b)
    if b == 0:
        raise ZeroDivisionError
    return a // b if op == DIV else a % b


class Compiler(object):
    def __init__(self, source):
        self.tokens = [token for token in tokenize(source)]
        self.tokens.reverse()
        self.code = []
        self.slots = {}

    def take(self, expected=None):
        line, text = self.tokens.pop()
        if expected is not None and text != expected or not self.tokens:
            raise CompileError(line, "unexpected " + text)
        return text

    def ahead(self):
        return self.tokens[-1][1]

    def emit(self, op, argument=0):
        self.code.append((op, argument))
        return len(self.code) - 1

    def expression(self, floor=0):
        line = self.tokens[-1][0]
        token = self.take()
        if token == "(":
            self.expression()
            self.take(")")
        elif token.isdigit():
            self.emit(PUSH, int(token))
        elif token in self.slots:
            self.emit(LOAD, self.slots[token])
        else:
            raise CompileError(line, "unknown name %s" % (token,))
        while BINARY.get(self.ahead(), (0, 0))[0] > floor:
            power, op = BINARY[self.take()]
            self.expression(power)
            (first, a), (second, b) = self.code[-2], self.code[-1]
            if first == second == PUSH:
                del self.code[len(self.code) - 1]
                self.code[-1] = PUSH, apply(op, a, b)
            else:
                self.emit(op)

    def statement(self):
        word = self.take()
        if word in ("while", "if"):
            top = len(self.code)
            self.expression()
            exit = self.emit(JUMP_IF_ZERO)
            self.take("{")
            while self.ahead() != "}":
                self.statement()
            self.take()
            if word == "while":
                self.emit(JUMP, top)
            self.code[exit] = (JUMP_IF_ZERO, len(self.code))
        elif word == "print":
            self.expression()
            self.emit(PRINT)
        else:
            self.take(expected="=")
            self.expression()
            self.emit(STORE, self.slots.setdefault(word, len(self.slots)))


def run(code, variables):
    stack, pc = [], 0
    while pc < len(code):
        op, argument = code[pc]
        pc += 1
        if op == PUSH:
            stack.append(argument)
        elif op == LOAD:
            stack.append(variables[argument])
        elif op == STORE:
            variables[argument] = stack.pop()
        elif op == JUMP or op == JUMP_IF_ZERO and not stack.pop():
            pc = argument
        elif op == PRINT:
            print stack.pop(),
        elif op != JUMP_IF_ZERO:
            right = stack.pop()
            stack[-1] = apply(op, stack[-1], right)
    print variables


SOURCES = [
    "n = 27 steps = 0  # Collatz\nwhile 1 < n {\n odd = n % 2\n if odd { n = (1 + 2) * n + 1 }\n"
    " if 1 - odd { n = n / 2 }\n steps = steps + 1 }\nprint steps",
    "f = 1 i = 1 while 1 { f = f * i i = i + 1 if 17 < i { print f } }",
    "print (0 - 7) / 2 print (0 - 7) % 2 z = 0 print 1 / z",
    "a = 1\nprint b",
    "a = (1 + 2",
]


def entry_point(argv):
    for source in SOURCES:
        compiler = Compiler(source)
        try:
            while len(compiler.tokens) > 1:
                compiler.statement()
            print " ".join(["%s:%d" % (NAMES[op].lower(), arg) for op, arg in compiler.code])
            run(compiler.code, [0] * len(compiler.slots))
        except CompileError, e:
            print "line", e.line, e.text
        except ArithmeticError as e:
            print "overflow" if isinstance(e, OverflowError) else "division by zero"
    return 0
