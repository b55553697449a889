"""From tokens to bytecode, in one pass."""

import bytecode as op
from builder import FUNCTION, INITIALIZER, METHOD, SCRIPT, Builder
from objects import FALSE, NIL, TRUE, Global, Number, String
from scanner import END, NAME, NUMBER, STRING

MAX_ARGUMENTS = 255
NO_CLASS, BASE_CLASS, SUBCLASS = range(3)

ASSIGNMENT, OR, AND, EQUALITY, COMPARISON, TERM, FACTOR, UNARY = range(8)
INFIX = {
    "or": (OR, op.OR), "and": (AND, op.AND),
    "==": (EQUALITY, op.EQUAL), "!=": (EQUALITY, op.EQUAL),
    "<": (COMPARISON, op.LESS), "<=": (COMPARISON, op.LESS_EQUAL),
    ">": (COMPARISON, op.GREATER), ">=": (COMPARISON, op.GREATER_EQUAL),
    "+": (TERM, op.ADD), "-": (TERM, op.SUBTRACT),
    "*": (FACTOR, op.MULTIPLY), "/": (FACTOR, op.DIVIDE),
}
LITERALS = {"nil": NIL, "true": TRUE, "false": FALSE}
STATEMENT_STARTS = dict.fromkeys([END, "class", "fun", "var", "for", "if", "while", "print", "return"])


class ParseError(Exception):
    """Gives up on a statement, after its error has been reported."""


class Compiler(object):
    def __init__(self, tokens, errors):
        self.tokens = tokens
        self.position = 0
        self.previous = tokens[0]
        self.errors = errors
        self.globals = {}
        self.builder = None
        self.class_kind = NO_CLASS

    def script(self):
        self.begin_function(SCRIPT, "script")
        while not self.sees(END):
            self.declaration()
        return self.end_function()

    # Tokens.

    def peek(self):
        return self.tokens[self.position]

    def sees(self, kind):
        return self.peek().kind == kind

    def advance(self):
        self.previous = self.peek()
        if self.previous.kind != END:
            self.position += 1
        return self.previous

    def accept(self, kind):
        if not self.sees(kind):
            return False
        self.advance()
        return True

    def expect(self, kind, what):
        if not self.accept(kind):
            raise self.expected(what)
        return self.previous

    def expected(self, what):
        self.errors.at(self.peek(), "Expect %s." % what)
        return ParseError()

    # Instructions.

    def emit(self, opcode, argument=0):
        return self.builder.emit(opcode, argument, self.previous.line)

    def emit_constant(self, value):
        self.emit(op.CONSTANT, self.builder.add_constant(value))

    def emit_named(self, opcode, name):
        self.builder.emit(opcode, self.builder.add_constant(String(name.text)), name.line)

    def emit_default_return(self):
        if self.builder.kind == INITIALIZER:
            self.load("this")
        else:
            self.emit_constant(NIL)
        self.emit(op.RETURN)

    def here(self):
        return len(self.builder.code)

    # Variables.

    def find_global(self, name):
        if name not in self.globals:
            self.globals[name] = Global(name)
        return self.globals[name]

    def begin_scope(self):
        self.builder.depth += 1

    def end_scope(self):
        builder = self.builder
        builder.depth -= 1
        while builder.locals[-1].depth > builder.depth:
            builder.locals.pop()
            self.emit(op.POP)

    def declare(self, name):
        """Gives the new local, or None in the global scope."""
        if self.builder.depth == 0:
            return None
        other = self.builder.find_local(name.text)
        if other is not None and other.depth == self.builder.depth:
            self.errors.at(name, "Already a variable with this name in this scope.")
        return self.builder.add_local(name.text)

    def define_local(self, local):
        local.is_ready = True
        self.builder.use_local(op.DECLARE_LOCAL, local, self.previous.line)

    def define(self, name, local):
        """The value on top of the stack becomes that of the variable."""
        if local is None:
            self.emit(op.DEFINE_GLOBAL, self.builder.add_global(self.find_global(name.text)))
        else:
            self.define_local(local)

    def load(self, name):
        self.access(name, op.GET_LOCAL, op.GET_CAPTURED, op.GET_GLOBAL)

    def store(self, name):
        self.access(name, op.SET_LOCAL, op.SET_CAPTURED, op.SET_GLOBAL)

    def access(self, name, if_local, if_captured, if_global):
        local = self.builder.find_local(name)
        if local is not None:
            if local.is_ready:
                self.builder.use_local(if_local, local, self.previous.line)
            elif if_local == op.GET_LOCAL:
                self.errors.at(self.previous, "Can't read local variable in its own initializer.")
            # A store in the variable's own initializer has no effect.
            return
        index = self.builder.capture(name)
        if index >= 0:
            self.emit(if_captured, index)
        else:
            self.emit(if_global, self.builder.add_global(self.find_global(name)))

    # Declarations.

    def declaration(self):
        builder, depth, class_kind = self.builder, self.builder.depth, self.class_kind
        known_locals = len(builder.locals)
        try:
            if self.accept("class"):
                self.class_declaration()
            elif self.accept("fun"):
                self.function_declaration()
            elif self.accept("var"):
                self.variable_declaration()
            else:
                self.statement()
        except ParseError:
            self.builder, builder.depth, self.class_kind = builder, depth, class_kind
            del builder.locals[known_locals:]
            while self.advance().kind != ";" and self.peek().kind not in STATEMENT_STARTS:
                pass

    def variable_declaration(self):
        name = self.expect(NAME, "variable name")
        local = self.declare(name)
        if self.accept("="):
            self.expression()
        else:
            self.emit_constant(NIL)
        self.expect(";", "';' after variable declaration")
        self.define(name, local)

    def function_declaration(self):
        # The variable comes first, so that the function can capture it and call itself.
        name = self.expect(NAME, "function name")
        local = self.declare(name)
        if local is None:
            self.function(FUNCTION, name, "function")
            self.define(name, None)
        else:
            self.emit_constant(NIL)
            self.define_local(local)
            self.function(FUNCTION, name, "function")
            self.store(name.text)
            self.emit(op.POP)

    def begin_function(self, kind, name):
        self.builder = Builder(self.builder, kind, name)
        self.builder.grow(1)
        callee = self.builder.add_local("this" if kind in (METHOD, INITIALIZER) else "")
        if callee.name:
            self.define_local(callee)

    def end_function(self):
        self.emit_default_return()
        function = self.builder.finish()
        self.builder = self.builder.enclosing
        return function

    def function(self, kind, name, noun):
        self.begin_function(kind, name.text)
        self.expect("(", "'(' after %s name" % noun)
        more = not self.sees(")")
        while more:
            if self.builder.arity >= MAX_ARGUMENTS:
                self.errors.at(self.peek(), "Can't have more than %d parameters." % MAX_ARGUMENTS)
            self.builder.arity += 1
            self.builder.grow(1)
            self.define_local(self.declare(self.expect(NAME, "parameter name")))
            more = self.accept(",")
        self.expect(")", "')' after parameters")
        self.expect("{", "'{' before %s body" % noun)
        self.block()
        function = self.end_function()
        self.emit(op.CLOSURE, self.builder.add_constant(function))

    def class_declaration(self):
        name = self.expect(NAME, "class name")
        local = self.declare(name)
        if local is not None:
            self.emit_named(op.CLASS, name)
            self.define_local(local)
        outer_kind, self.class_kind = self.class_kind, BASE_CLASS
        self.begin_scope()
        if self.accept("<"):
            self.superclass(name)
        if local is None:
            self.emit_named(op.CLASS, name)
            self.define(name, None)
        if self.class_kind == SUBCLASS:
            self.load("super")
            self.load(name.text)
            self.emit(op.INHERIT)
        self.load(name.text)
        self.expect("{", "'{' before class body")
        while not self.sees("}") and not self.sees(END):
            method = self.expect(NAME, "method name")
            self.function(INITIALIZER if method.text == "init" else METHOD, method, "method")
            self.emit_named(op.METHOD, method)
        self.expect("}", "'}' after class body")
        self.emit(op.POP)
        self.end_scope()
        self.class_kind = outer_kind

    def superclass(self, class_name):
        """Methods find the superclass in a variable called `super`."""
        name = self.expect(NAME, "superclass name")
        if name.text == class_name.text:
            self.errors.at(name, "A class can't inherit from itself.")
        self.load(name.text)
        self.define_local(self.builder.add_local("super"))
        self.class_kind = SUBCLASS

    # Statements.

    def statement(self):
        if self.accept("print"):
            self.expression()
            self.expect(";", "';' after value")
            self.emit(op.PRINT)
        elif self.accept("if"):
            self.if_statement()
        elif self.accept("while"):
            self.while_statement()
        elif self.accept("for"):
            self.for_statement()
        elif self.accept("return"):
            self.return_statement()
        elif self.accept("{"):
            self.begin_scope()
            self.block()
            self.end_scope()
        else:
            self.expression_statement()

    def block(self):
        while not self.sees("}") and not self.sees(END):
            self.declaration()
        self.expect("}", "'}' after block")

    def expression_statement(self):
        self.expression()
        self.expect(";", "';' after expression")
        self.emit(op.POP)

    def if_statement(self):
        self.expect("(", "'(' after 'if'")
        self.expression()
        self.expect(")", "')' after if condition")
        skip = self.emit(op.JUMP_IF_FALSE)
        self.statement()
        if self.accept("else"):
            to_else, skip = skip, self.emit(op.JUMP)
            self.builder.land(to_else)
            self.statement()
        self.builder.land(skip)

    def while_statement(self):
        start = self.here()
        self.expect("(", "'(' after 'while'")
        self.expression()
        self.expect(")", "')' after condition")
        leave = self.emit(op.JUMP_IF_FALSE)
        self.statement()
        self.emit(op.JUMP, start)
        self.builder.land(leave)

    def for_statement(self):
        self.begin_scope()
        self.expect("(", "'(' after 'for'")
        if self.accept("var"):
            self.variable_declaration()
        elif not self.accept(";"):
            self.expression_statement()
        start = self.here()
        if self.sees(";"):
            self.emit_constant(TRUE)
        else:
            self.expression()
        self.expect(";", "';' after loop condition")
        leave = self.emit(op.JUMP_IF_FALSE)

        # The increment stands before the body but runs after it. It is parsed here for its errors,
        # and again for its code, so that the loop has one backward jump for the JIT to count.
        increment, skip = self.position, self.here()
        self.emit(op.JUMP)
        self.increment()
        self.builder.land(skip)
        self.statement()
        if self.errors.count == 0:
            end, self.position = self.position, increment
            self.increment()
            self.position = end
        self.emit(op.JUMP, start)
        self.builder.land(leave)
        self.end_scope()

    def increment(self):
        if not self.sees(")"):
            self.expression()
            self.emit(op.POP)
        self.expect(")", "')' after for clauses")

    def return_statement(self):
        keyword = self.previous
        if self.builder.kind == SCRIPT:
            self.errors.at(keyword, "Can't return from top-level code.")
        if self.accept(";"):
            self.emit_default_return()
            return
        if self.builder.kind == INITIALIZER:
            self.errors.at(keyword, "Can't return a value from an initializer.")
        self.expression()
        self.expect(";", "';' after return value")
        self.emit(op.RETURN)

    # Expressions.

    def expression(self, lowest=ASSIGNMENT):
        """Compiles operators for as long as their precedence is at least `lowest`."""
        can_assign = lowest == ASSIGNMENT
        self.operand(can_assign)
        while self.peek().kind in INFIX:
            precedence, opcode = INFIX[self.peek().kind]
            if precedence < lowest:
                break
            operator = self.advance()
            if opcode == op.AND or opcode == op.OR:
                skip = self.emit(opcode)
                self.expression(precedence + 1)
                self.builder.land(skip)
            else:
                self.expression(precedence + 1)
                self.builder.emit(opcode, 0, operator.line)
                if operator.kind == "!=":
                    self.emit(op.NOT)
        if can_assign and self.accept("="):
            self.errors.at(self.previous, "Invalid assignment target.")
            self.expression()

    def operand(self, can_assign):
        if self.accept("!") or self.accept("-"):
            operator = self.previous
            self.expression(UNARY)
            self.builder.emit(op.NOT if operator.kind == "!" else op.NEGATE, 0, operator.line)
            return
        self.primary(can_assign)
        while self.accept("(") or self.accept("."):
            if self.previous.kind == "(":
                self.call()
            else:
                self.property(can_assign)

    def call(self):
        count, more = 0, not self.sees(")")
        while more:
            if count >= MAX_ARGUMENTS:
                self.errors.at(self.peek(), "Can't have more than %d arguments." % MAX_ARGUMENTS)
            self.expression()
            count, more = count + 1, self.accept(",")
        self.expect(")", "')' after arguments")
        self.emit(op.CALL, count)

    def property(self, can_assign):
        name = self.expect(NAME, "property name after '.'")
        if can_assign and self.accept("="):
            self.expression()
            self.emit_named(op.SET_PROPERTY, name)
        else:
            self.emit_named(op.GET_PROPERTY, name)

    def primary(self, can_assign):
        token = self.peek()
        if token.kind in LITERALS:
            self.emit_constant(LITERALS[self.advance().kind])
        elif self.accept(NUMBER):
            self.emit_constant(Number(float(token.text)))
        elif self.accept(STRING):
            self.emit_constant(String(token.text.strip('"')))
        elif self.accept(NAME):
            if can_assign and self.accept("="):
                self.expression()
                self.store(token.text)
            else:
                self.load(token.text)
        elif self.accept("this"):
            if self.class_kind == NO_CLASS:
                self.errors.at(token, "Can't use 'this' outside of a class.")
            self.load("this")
        elif self.accept("super"):
            self.super_method(token)
        elif self.accept("("):
            self.expression()
            self.expect(")", "')' after expression")
        else:
            raise self.expected("expression")

    def super_method(self, keyword):
        self.expect(".", "'.' after 'super'")
        name = self.expect(NAME, "superclass method name")
        if self.class_kind == NO_CLASS:
            self.errors.at(keyword, "Can't use 'super' outside of a class.")
        elif self.class_kind == BASE_CLASS:
            self.errors.at(keyword, "Can't use 'super' in a class with no superclass.")
        self.load("this")
        self.load("super")
        self.emit_named(op.GET_SUPER, name)
