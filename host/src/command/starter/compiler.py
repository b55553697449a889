"""From source to the bytecode of a stack machine. An instruction is an opcode and an argument."""

CONST, LOAD, STORE, JUMP, JUMP_IF_ZERO, PRINT, LESS, EQUAL, ADD, SUB, MUL, DIV, MOD = range(13)

# The operators, from the loosest to the tightest.
LEVELS = [{"<": LESS, "==": EQUAL}, {"+": ADD, "-": SUB}, {"*": MUL, "/": DIV, "%": MOD}]
END = "the end"


class TinyError(Exception):
    def __init__(self, message):
        self.message = message


class Code(object):
    # With this, the JIT decodes each instruction once, while it compiles.
    _immutable_fields_ = ["instructions[*]", "variable_count", "stack_size"]

    def __init__(self, instructions, variable_count, stack_size):
        self.instructions = instructions[:]
        self.variable_count = variable_count
        self.stack_size = stack_size


def tokenize(source):
    """Gives each token with its line."""
    tokens = []
    lines = source.split("\n")
    for index, line in enumerate(lines):
        line = line.split("#")[0]
        start = 0
        while start < len(line):
            end = start + (2 if line[start:start + 2] == "==" else 1)
            while line[start].isalnum() and end < len(line) and line[end].isalnum():
                end += 1
            if not line[start].isspace():
                tokens.append((line[start:end], index + 1))
            start = end
    return tokens + [(END, len(lines))]


class Compiler(object):
    def __init__(self, tokens):
        self.tokens = tokens
        self.position = 0
        self.instructions = []
        self.slots = {}
        self.stack_size = 0

    def peek(self):
        return self.tokens[self.position][0]

    def take(self):
        self.position += 1
        return self.tokens[self.position - 1][0]

    def accept(self, token):
        return self.peek() == token and self.take() == token

    def expect(self, token):
        if not self.accept(token):
            raise self.expected(token)

    def expected(self, what):
        token, line = self.tokens[self.position]
        return TinyError("line %d: expected %s, found %s" % (line, what, token))

    def emit(self, opcode, argument=0):
        self.instructions += [opcode, argument]

    def statement(self):
        start = len(self.instructions)
        if self.peek() == "while" or self.peek() == "if":
            is_loop = self.take() == "while"
            self.expression(0, 0)
            self.emit(JUMP_IF_ZERO)
            jump_argument = len(self.instructions) - 1
            self.expect("{")
            while not self.accept("}"):
                self.statement()
            if is_loop:
                self.emit(JUMP, start)
            self.instructions[jump_argument] = len(self.instructions)
        elif self.accept("print"):
            self.expression(0, 0)
            self.emit(PRINT)
        elif self.peek().isalnum() and not self.peek()[0].isdigit():
            name = self.take()
            self.expect("=")
            self.expression(0, 0)
            self.emit(STORE, self.slots.setdefault(name, len(self.slots)))
        else:
            raise self.expected("a statement")

    def expression(self, level, depth):
        """`depth` values are on the stack already."""
        if level == len(LEVELS):
            self.operand(depth)
            return
        self.expression(level + 1, depth)
        while self.peek() in LEVELS[level]:
            opcode = LEVELS[level][self.take()]
            self.expression(level + 1, depth + 1)
            self.emit(opcode)

    def operand(self, depth):
        self.stack_size = max(self.stack_size, depth + 1)
        if self.accept("("):
            self.expression(0, depth)
            self.expect(")")
        elif self.peek().isdigit() and len(self.peek()) <= 18:
            self.emit(CONST, int(self.take()))
        elif self.peek() in self.slots:
            self.emit(LOAD, self.slots[self.take()])
        else:
            raise self.expected("a number of up to 18 digits, or a variable that has a value")


def compile_source(source):
    compiler = Compiler(tokenize(source))
    while compiler.peek() != END:
        compiler.statement()
    return Code(compiler.instructions, len(compiler.slots), compiler.stack_size)
