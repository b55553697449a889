"""The instructions of a stack machine. Each is two words: an opcode and an argument.

A frame's slot 0 holds the function that was called, or `this`. The arguments follow, then the other
locals, then the operands.
"""

NAMES = []
STACK_EFFECTS = []


def opcodes(names, stack_effect):
    for name in names.split():
        globals()[name] = len(NAMES)
        NAMES.append(name)
        STACK_EFFECTS.append(stack_effect)


# The argument is an index into the function's constants.
opcodes("CONSTANT CLOSURE CLASS", +1)
opcodes("GET_PROPERTY", 0)
opcodes("SET_PROPERTY GET_SUPER METHOD", -1)

# It is a slot of the frame, one of the closure's cells, or an index into the function's globals.
opcodes("GET_LOCAL GET_CELL GET_CAPTURED GET_GLOBAL", +1)
opcodes("SET_LOCAL SET_CELL SET_CAPTURED SET_GLOBAL DECLARE_LOCAL DECLARE_CELL", 0)
opcodes("DEFINE_GLOBAL", -1)

# It is where to jump. AND and OR leave their operand on the stack if they jump.
opcodes("JUMP", 0)
opcodes("JUMP_IF_FALSE AND OR", -1)

# It is the number of arguments, which are popped too.
opcodes("CALL", 0)

# It is unused.
opcodes("NOT NEGATE", 0)
opcodes("ADD SUBTRACT MULTIPLY DIVIDE EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL", -1)
opcodes("POP PRINT RETURN", -1)
opcodes("INHERIT", -2)
