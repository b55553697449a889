"""Written hints compile the guest's loop, and a trace sees each change to what it took as constant."""

from kindling.jit import JitDriver, elidable, promote, unroll_safe

driver = JitDriver(greens=["pc", "code"], get_printable_location=lambda pc, code: code.ops[pc][0])
bonus = 0


class Code:
    def __init__(self, ops):
        self.ops = ops
        self.factor = 1

    def scaled(self, value):
        return value * self.factor


@elidable
def triangle(n):
    return sum(range(n))


@unroll_safe
def total(values):
    result = 0
    for value in values:
        result += value
    return result


def run(code, turns, change=None):
    pc = accumulator = count = 0
    while pc < len(code.ops):
        driver.jit_merge_point(pc=pc, code=code)
        op, argument = code.ops[pc]
        pc += 1
        if op == "add":
            accumulator += code.scaled(triangle(promote(argument))) + bonus
        elif op == "sum":
            accumulator += total(argument)
        elif op == "loop":
            count += 1
            if count == turns // 2 and change is not None:
                change(code)
            if count < turns:
                pc = argument
                driver.can_enter_jit(pc=pc, code=code)
    return accumulator


def set_bonus(code):
    global bonus
    bonus = 1 << 62


def replace_method(code):
    Code.scaled = lambda self, value: value / 4


CHANGES = [
    None,
    lambda code: code.ops.__setitem__(0, ("add", 7)),
    lambda code: code.ops[1][1].append(100),
    lambda code: setattr(code, "factor", 3),
    lambda code: vars(code).update(factor=5),
    set_bonus,
    replace_method,
]
for change in CHANGES:
    print(run(Code([("add", 5), ("sum", [1, 2]), ("loop", 0)]), 6000, change))
