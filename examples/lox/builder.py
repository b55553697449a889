"""One function while it is being compiled: its instructions so far, and its variables."""

import bytecode as op
from objects import Function

SCRIPT, FUNCTION, METHOD, INITIALIZER = range(4)

THROUGH_CELL = {op.DECLARE_LOCAL: op.DECLARE_CELL, op.GET_LOCAL: op.GET_CELL, op.SET_LOCAL: op.SET_CELL}


class Local(object):
    def __init__(self, name, slot, depth):
        self.name = name
        self.slot = slot
        self.depth = depth
        self.is_ready = False
        self.is_captured = False
        self.uses = []


class Builder(object):
    def __init__(self, enclosing, kind, name):
        self.enclosing = enclosing
        self.kind = kind
        self.name = name
        self.arity = 0
        self.code, self.lines = [], []
        self.constants, self.globals, self.captures = [], [], []
        self.locals = []
        self.depth = 0 if kind == SCRIPT else 1  # Of nested scopes; 0 is the global one.
        self.height = self.frame_size = 0

    def emit(self, opcode, argument, line):
        self.code += [opcode, argument]
        self.lines.append(line)
        self.grow(-argument if opcode == op.CALL else op.STACK_EFFECTS[opcode])
        return len(self.code) - 2

    def grow(self, slots):
        self.height += slots
        self.frame_size = max(self.frame_size, self.height)

    def land(self, jump):
        """Makes an earlier jump lead here."""
        self.code[jump + 1] = len(self.code)

    def add_constant(self, value):
        self.constants.append(value)
        return len(self.constants) - 1

    def add_global(self, variable):
        self.globals.append(variable)
        return len(self.globals) - 1

    def add_local(self, name):
        self.locals.append(Local(name, len(self.locals), self.depth))
        return self.locals[-1]

    def find_local(self, name):
        for local in reversed(self.locals):
            if local.name == name:
                return local
        return None

    def use_local(self, opcode, local, line):
        local.uses.append(self.emit(opcode, local.slot, line))
        if local.is_captured:
            self.redirect(local)

    def redirect(self, local):
        """A local lives in its slot until it turns out that a closure captures it. Then all of its
        uses, even those already compiled, go through a cell."""
        local.is_captured = True
        while local.uses:
            position = local.uses.pop()
            self.code[position] = THROUGH_CELL[self.code[position]]

    def capture(self, name):
        """The index of the cell for an enclosing function's variable, or -1 if none has it."""
        if self.enclosing is None:
            return -1
        local = self.enclosing.find_local(name)
        if local is not None:
            self.enclosing.redirect(local)
            source = local.slot
        else:
            index = self.enclosing.capture(name)
            if index < 0:
                return -1
            source = ~index
        if source not in self.captures:
            self.captures.append(source)
        return self.captures.index(source)

    def finish(self):
        return Function(self.name, self.arity, self.frame_size, self.code[:], self.lines[:],
                        self.constants[:], self.globals[:], self.captures[:])
