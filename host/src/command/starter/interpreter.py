"""Runs bytecode. The hints make a JIT of it, and it does the same without them."""

from rpython.rlib import jit

import compiler as op

# The greens say where in the Tiny program we are, and the reds are its state.
driver = jit.JitDriver(
    greens=["pc", "code"], reds=["frame"], virtualizables=["frame"],
    get_printable_location=lambda pc, code: "instruction %d" % (pc // 2))


class Frame(object):
    # In compiled code these live in registers.
    _virtualizable_ = ["values[*]", "top"]

    def __init__(self, code):
        self = jit.hint(self, access_directly=True, fresh_virtualizable=True)
        # The variables, then the stack.
        self.values = [0] * (code.variable_count + code.stack_size)
        self.top = code.variable_count

    def load(self, index):
        assert index >= 0
        return self.values[index]

    def store(self, index, value):
        assert index >= 0
        self.values[index] = value

    def push(self, value):
        self.store(self.top, value)
        self.top += 1

    def pop(self):
        self.top -= 1
        return self.load(self.top)


def binary(opcode, left, right):
    if opcode == op.LESS:
        return int(left < right)
    if opcode == op.EQUAL:
        return int(left == right)
    if opcode == op.ADD:
        return left + right
    if opcode == op.SUB:
        return left - right
    if opcode == op.MUL:
        return left * right
    if right == 0:
        raise op.TinyError("division by zero")
    return left // right if opcode == op.DIV else left % right


def execute(code):
    frame = Frame(code)
    pc = 0
    while pc < len(code.instructions):
        driver.jit_merge_point(pc=pc, code=code, frame=frame)
        # The stack is always as deep at this instruction, so the JIT may take that as a constant.
        frame.top = jit.promote(frame.top)
        opcode = code.instructions[pc]
        argument = code.instructions[pc + 1]
        pc += 2
        if opcode == op.CONST:
            frame.push(argument)
        elif opcode == op.LOAD:
            frame.push(frame.load(argument))
        elif opcode == op.STORE:
            frame.store(argument, frame.pop())
        elif opcode == op.JUMP:
            # Only the end of a `while` jumps, so a loop starts here.
            pc = argument
            driver.can_enter_jit(pc=pc, code=code, frame=frame)
        elif opcode == op.JUMP_IF_ZERO:
            if frame.pop() == 0:
                pc = argument
        elif opcode == op.PRINT:
            print frame.pop()
        else:
            right = frame.pop()
            frame.push(binary(opcode, frame.pop(), right))
