"""The dispatch loop, its frames, and calls."""

from rpython.rlib import jit, rstackovf
from rpython.rlib.objectmodel import always_inline

import bytecode as op
from objects import (BoundMethod, Cell, Class, Closure, Function, Instance, LoxError, Native, Number,
                     String, boolean, is_true)


def location(pc, function):
    return "%s:%d %s" % (function.name, function.lines[pc // 2], op.NAMES[function.code[pc]])


driver = jit.JitDriver(greens=["pc", "function"], reds=["frame"], virtualizables=["frame"],
                       get_printable_location=location, is_recursive=True)


class Frame(object):
    """Virtualizable: inside a trace the slots are machine registers, and numbers need no boxes."""
    _virtualizable_ = ["top", "slots[*]"]
    _immutable_fields_ = ["closure"]

    def __init__(self, closure, size):
        self = jit.hint(self, access_directly=True, fresh_virtualizable=True)
        self.closure = closure
        self.slots = [None] * size
        self.top = 0

    def get(self, slot):
        assert slot >= 0
        return self.slots[slot]

    def set(self, slot, value):
        assert slot >= 0
        self.slots[slot] = value

    def cell(self, slot):
        cell = self.get(slot)
        assert isinstance(cell, Cell)
        return cell

    def push(self, value):
        self.set(self.top, value)
        self.top += 1

    def peek(self, depth=0):
        return self.get(self.top - 1 - depth)

    def pop(self):
        self.top -= 1
        value = self.get(self.top)
        self.set(self.top, None)
        return value


def run(script):
    frame = Frame(script, script.function.frame_size)
    frame.push(script)
    execute(script.function, frame)


def execute(function, frame):
    pc = 0
    while True:
        driver.jit_merge_point(pc=pc, function=function, frame=frame)
        # The stack is equally deep each time that one instruction runs.
        frame.top = jit.promote(frame.top)
        opcode, argument = function.code[pc], function.code[pc + 1]
        pc += 2
        if opcode == op.RETURN:
            return frame.pop()
        elif opcode == op.JUMP:
            is_backward, pc = argument < pc, argument
            if is_backward:
                driver.can_enter_jit(pc=pc, function=function, frame=frame)
        elif opcode == op.JUMP_IF_FALSE:
            if not is_true(frame.pop()):
                pc = argument
        elif opcode == op.AND or opcode == op.OR:
            if is_true(frame.peek()) == (opcode == op.OR):
                pc = argument
            else:
                frame.pop()
        else:
            try:
                step(function, frame, opcode, argument)
            except LoxError as error:
                error.line = error.line or function.lines[pc // 2 - 1]
                raise


@always_inline
def step(function, frame, opcode, argument):
    """Runs an instruction that does not jump."""
    if opcode == op.CONSTANT:
        frame.push(function.constants[argument])
    elif opcode == op.POP:
        frame.pop()
    elif opcode == op.PRINT:
        print frame.pop().show()

    elif opcode == op.DECLARE_LOCAL:
        pass
    elif opcode == op.GET_LOCAL:
        frame.push(frame.get(argument))
    elif opcode == op.SET_LOCAL:
        frame.set(argument, frame.peek())
    elif opcode == op.DECLARE_CELL:
        frame.set(argument, Cell(frame.get(argument)))
    elif opcode == op.GET_CELL:
        frame.push(frame.cell(argument).value)
    elif opcode == op.SET_CELL:
        frame.cell(argument).value = frame.peek()
    elif opcode == op.GET_CAPTURED:
        frame.push(frame.closure.cells[argument].value)
    elif opcode == op.SET_CAPTURED:
        frame.closure.cells[argument].value = frame.peek()
    elif opcode == op.DEFINE_GLOBAL:
        function.globals[argument].define(frame.pop())
    elif opcode == op.GET_GLOBAL:
        frame.push(function.globals[argument].get())
    elif opcode == op.SET_GLOBAL:
        function.globals[argument].set(frame.peek())

    elif opcode == op.NOT:
        frame.push(boolean(not is_true(frame.pop())))
    elif opcode == op.NEGATE:
        operand = frame.pop()
        if not isinstance(operand, Number):
            raise LoxError("Operand must be a number.")
        frame.push(Number(-operand.number))
    elif opcode == op.EQUAL:
        frame.push(boolean(frame.pop().equals(frame.pop())))
    elif opcode == op.ADD:
        right = frame.pop()
        frame.push(add(frame.pop(), right))
    elif opcode == op.SUBTRACT:
        subtract(frame)
    elif opcode == op.MULTIPLY:
        multiply(frame)
    elif opcode == op.DIVIDE:
        divide(frame)
    elif opcode == op.LESS:
        less(frame)
    elif opcode == op.LESS_EQUAL:
        less_equal(frame)
    elif opcode == op.GREATER:
        greater(frame)
    elif opcode == op.GREATER_EQUAL:
        greater_equal(frame)

    elif opcode == op.CLOSURE:
        frame.push(make_closure(frame, function.constants[argument]))
    elif opcode == op.CALL:
        frame.push(call(frame, argument))

    elif opcode == op.GET_PROPERTY:
        instance = frame.pop()
        if not isinstance(instance, Instance):
            raise LoxError("Only instances have properties.")
        frame.push(instance.get(name_at(function, argument)))
    elif opcode == op.SET_PROPERTY:
        value, instance = frame.pop(), frame.pop()
        if not isinstance(instance, Instance):
            raise LoxError("Only instances have fields.")
        instance.set(name_at(function, argument), value)
        frame.push(value)
    elif opcode == op.GET_SUPER:
        superclass = as_class(frame.pop())
        frame.push(superclass.bind(frame.pop(), name_at(function, argument)))
    elif opcode == op.CLASS:
        frame.push(Class(name_at(function, argument)))
    elif opcode == op.METHOD:
        method = frame.pop()
        assert isinstance(method, Closure)
        as_class(frame.peek()).add_method(name_at(function, argument), method)
    else:
        assert opcode == op.INHERIT
        subclass, superclass = as_class(frame.pop()), frame.pop()
        if not isinstance(superclass, Class):
            raise LoxError("Superclass must be a class.")
        subclass.inherit(superclass)


def name_at(function, index):
    name = function.constants[index]
    assert isinstance(name, String)
    return name.text


def as_class(value):
    assert isinstance(value, Class)
    return value


def add(left, right):
    if isinstance(left, Number) and isinstance(right, Number):
        return Number(left.number + right.number)
    if isinstance(left, String) and isinstance(right, String):
        return String(left.text + right.text)
    raise LoxError("Operands must be two numbers or two strings.")


def on_numbers(operation):
    def instruction(frame):
        right, left = frame.pop(), frame.pop()
        if not (isinstance(left, Number) and isinstance(right, Number)):
            raise LoxError("Operands must be numbers.")
        frame.push(operation(left.number, right.number))
    return instruction


subtract = on_numbers(lambda a, b: Number(a - b))
multiply = on_numbers(lambda a, b: Number(a * b))
divide = on_numbers(lambda a, b: Number(a / b))
less = on_numbers(lambda a, b: boolean(a < b))
less_equal = on_numbers(lambda a, b: boolean(a <= b))
greater = on_numbers(lambda a, b: boolean(a > b))
greater_equal = on_numbers(lambda a, b: boolean(a >= b))


@jit.unroll_safe
def make_closure(frame, function):
    assert isinstance(function, Function)
    cells = [None] * len(function.captures)
    for i in range(len(cells)):
        source = function.captures[i]
        cells[i] = frame.cell(source) if source >= 0 else frame.closure.cells[~source]
    return Closure(function, cells)


def call(frame, count):
    """Pops the callee and its `count` arguments, and gives the result."""
    callee = frame.peek(count)
    if isinstance(callee, Closure):
        return enter(callee, callee, frame, count)
    if isinstance(callee, BoundMethod):
        return enter(callee.method, callee.receiver, frame, count)
    if isinstance(callee, Class):
        cls = jit.promote(callee)
        initializer = cls.find_method("init")
        if initializer is not None:
            return enter(initializer, Instance(cls), frame, count)
        check_arity(0, count)
        frame.pop()
        return Instance(cls)
    if isinstance(callee, Native):
        return call_native(jit.promote(callee), frame, count)
    raise LoxError("Can only call functions and classes.")


@jit.unroll_safe
def call_native(native, frame, count):
    check_arity(native.arity, count)
    arguments = [None] * count
    for i in range(count):
        arguments[count - 1 - i] = frame.pop()
    frame.pop()
    return native.call(arguments)


def check_arity(arity, count):
    if count != arity:
        raise LoxError("Expected %d arguments but got %d." % (arity, count))


@jit.unroll_safe
def enter(closure, receiver, caller, count):
    # A call site nearly always calls the same code, even if through many closures.
    function = jit.promote(closure.function)
    check_arity(function.arity, count)
    frame = Frame(closure, function.frame_size)
    for i in range(count):
        frame.set(count - i, caller.pop())
    caller.pop()
    frame.set(0, receiver)
    frame.top = count + 1
    try:
        return execute(function, frame)
    except rstackovf.StackOverflow:
        rstackovf.check_stack_overflow()
        raise LoxError("Stack overflow.")
