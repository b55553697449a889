"""The source of the built files here: a small interpreter that needs most of the run time."""

import math
import os

from rpython.rlib import jit

driver = jit.JitDriver(
    greens=["pc", "code"],
    reds=["frame"],
    virtualizables=["frame"],
    get_printable_location=lambda pc, code: code[:pc],
)


class Settings(object):
    _immutable_fields_ = ["step?"]
    step = 1


class Link(object):
    def __init__(self, rest):
        self.rest = rest

    def weight(self):
        return 1


class Heavy(Link):
    def weight(self):
        return 10


class Frame(object):
    _virtualizable_ = ["left", "total", "chain"]

    def __init__(self, left):
        self.left = left
        self.total = 0
        self.chain = Link(None)


class Done(Exception):
    pass


SETTINGS = Settings()


def execute(code, frame):
    pc = 0
    while True:
        driver.jit_merge_point(pc=pc, code=code, frame=frame)
        op = code[pc]
        pc += 1
        if op == "n":
            rest = frame.chain if frame.left % 1000 else None
            frame.chain = Link(rest) if frame.left % 3 else Heavy(rest)
        elif op == "+":
            frame.total += frame.chain.weight() * SETTINGS.step
        elif op == "j":
            frame.left -= 1
            if frame.left == 0:
                raise Done()
            if frame.left == 1000:
                SETTINGS.step = 2
            pc = 0
            driver.can_enter_jit(pc=pc, code=code, frame=frame)


def main(argv):
    frame = Frame(900000)
    try:
        execute(argv[1], frame)
    except Done:
        print frame.total, math.log10(1000.0 * len(argv) / 2)
    os.write(1, "done\n")
    return 0
