"""Lox as an application's scripting language. Its other modules are in `examples/lox`.

    kindling build --web --path examples/lox examples/embedding/scripting.py -o DIR
"""

from kindling.embed import HostError, export, extern
from rpython.rlib import jit

import interpreter
from compiler import Compiler
from objects import Closure, Global, LoxError, Native, Number, Value
from scanner import Errors, scan

MOST_ARGUMENTS = 4

# They live on from one call to the next, as all of the heap does.
GLOBALS = {}


@extern(int, float, float, float, float, result=float)
def call_host(index, a, b, c, d):
    """Calls the application's function of that index."""


class HostFunction(Native):
    _immutable_fields_ = ["index"]

    def __init__(self, index, arity):
        Native.__init__(self, arity)
        self.index = index

    @jit.unroll_safe
    def call(self, arguments):
        numbers = [0.0] * MOST_ARGUMENTS
        for i in range(len(arguments)):
            argument = arguments[i]
            if not isinstance(argument, Number):
                raise LoxError("Arguments must be numbers.")
            numbers[i] = argument.number
        try:
            return Number(call_host(self.index, numbers[0], numbers[1], numbers[2], numbers[3]))
        except HostError as error:
            raise LoxError(error.message)


class Reports(Errors):
    """Raises the first error, where the command would print them all."""

    def report(self, line, where, message):
        raise SyntaxError("[line %d] Error%s: %s" % (line, where, message))


def variable(name):
    if name not in GLOBALS:
        GLOBALS[name] = Global(name)
    return GLOBALS[name]


def as_float(value):
    """Any value but a number counts as 0."""
    return value.number if isinstance(value, Number) else 0.0


@export(str, int, int)
def define(name, index, arity):
    """Gives scripts a function of the application's, which takes and returns numbers."""
    if not 0 <= arity <= MOST_ARGUMENTS:
        raise ValueError("a function takes up to four arguments")
    variable(name).define(HostFunction(index, arity))


@export(str)
def run(source):
    errors = Reports()
    compiler = Compiler(scan(source, errors), errors)
    compiler.globals = GLOBALS
    interpreter.run(Closure(compiler.script(), []))


@export(str, result=float)
def evaluate(expression):
    run("var _ = %s;" % expression)
    return as_float(variable("_").get())


@export(str, result=Value)
def lookup(name):
    return variable(name).get()


@export(Value, float, float, result=float)
def call(callee, a, b):
    """Calls a function of two numbers."""
    frame = interpreter.Frame(None, 3)
    frame.push(callee)
    frame.push(Number(a))
    frame.push(Number(b))
    return as_float(interpreter.call(frame, 2))
