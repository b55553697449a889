"""Lox, the language of Robert Nystrom's Crafting Interpreters.

    kindling run lox.py PROGRAM.lox

scanner.py and compiler.py turn the source into the instructions of bytecode.py. The JIT's hints
are in objects.py (maps, version tags, constant globals) and interpreter.py (the driver, the frame).
"""

import os
import time

from compiler import Compiler
from objects import Closure, LoxError, Native, Number
from scanner import Errors, scan
import interpreter

USAGE, BAD_PROGRAM, RUNTIME_ERROR, UNREADABLE = 64, 65, 70, 74


class Clock(Native):
    def call(self, arguments):
        return Number(time.time())


def run(source):
    errors = Errors()
    compiler = Compiler(scan(source, errors), errors)
    compiler.find_global("clock").define(Clock(0))
    script = compiler.script()
    if errors.count > 0:
        return BAD_PROGRAM
    try:
        interpreter.run(Closure(script, []))
    except LoxError as error:
        os.write(2, "%s\n[line %d]\n" % (error.message, error.line))
        return RUNTIME_ERROR
    return 0


def read_file(path):
    descriptor = os.open(path, os.O_RDONLY, 0)
    try:
        chunks = [os.read(descriptor, 65536)]
        while chunks[-1]:
            chunks.append(os.read(descriptor, 65536))
        return "".join(chunks)
    finally:
        os.close(descriptor)


def entry_point(argv):
    if len(argv) != 2:
        os.write(2, "Usage: lox PROGRAM\n")
        return USAGE
    try:
        source = read_file(argv[1])
    except OSError:
        os.write(2, 'Could not read file "%s".\n' % argv[1])
        return UNREADABLE
    return run(source)


def target(*args):
    return entry_point, None
