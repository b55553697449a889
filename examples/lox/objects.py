"""Lox's values, laid out so that a trace can look up names while it is being compiled."""

from rpython.rlib import jit
from rpython.rlib.rfloat import formatd


class LoxError(Exception):
    def __init__(self, message):
        self.message = message
        self.line = 0


class Value(object):
    _attrs_ = []

    def equals(self, other):
        return self is other

    def show(self):
        raise NotImplementedError


class Singleton(Value):
    _immutable_fields_ = ["name"]

    def __init__(self, name):
        self.name = name

    def show(self):
        return self.name


NIL, TRUE, FALSE = Singleton("nil"), Singleton("true"), Singleton("false")


def boolean(flag):
    return TRUE if flag else FALSE


def is_true(value):
    return value is not FALSE and value is not NIL


class Number(Value):
    _immutable_fields_ = ["number"]

    def __init__(self, number):
        self.number = number

    def equals(self, other):
        return isinstance(other, Number) and self.number == other.number

    def show(self):
        return formatd(self.number, "r", 0)


class String(Value):
    _immutable_fields_ = ["text"]

    def __init__(self, text):
        self.text = text

    def equals(self, other):
        return isinstance(other, String) and self.text == other.text

    def show(self):
        return self.text


# Variables.

class Cell(Value):
    """Stands in for a local that a closure captures, or for a global that changes."""

    def __init__(self, value):
        self.value = value


class Global(object):
    """Most globals are functions and classes, assigned once. `content` is quasi-immutable, so to a
    trace they are constants. The second assignment throws those traces away and puts in a cell."""
    _immutable_fields_ = ["name", "content?"]

    def __init__(self, name):
        self.name = name
        self.content = None

    def defined_content(self):
        if self.content is None:
            raise LoxError("Undefined variable '%s'." % self.name)
        return self.content

    def get(self):
        content = self.defined_content()
        return content.value if isinstance(content, Cell) else content

    def set(self, value):
        content = self.defined_content()
        if isinstance(content, Cell):
            content.value = value
        else:
            self.content = Cell(value)

    def define(self, value):
        if self.content is None:
            self.content = value
        else:
            self.set(value)


# Functions.

class Function(Value):
    """Compiled code. Nothing in it changes, so a trace reads it all at no cost.

    `captures` says where a new closure finds each of its cells: n >= 0 is a slot of the enclosing
    frame, and ~n one of the enclosing closure's cells."""
    _immutable_fields_ = ["name", "arity", "frame_size", "code[*]", "lines[*]", "constants[*]",
                          "globals[*]", "captures[*]"]

    def __init__(self, name, arity, frame_size, code, lines, constants, globals, captures):
        self.name = name
        self.arity = arity
        self.frame_size = frame_size
        self.code = code
        self.lines = lines
        self.constants = constants
        self.globals = globals
        self.captures = captures


class Closure(Value):
    _immutable_fields_ = ["function", "cells[*]"]

    def __init__(self, function, cells):
        self.function = function
        self.cells = cells

    def show(self):
        return "<fn %s>" % self.function.name


class BoundMethod(Value):
    """When it is called at once, as most are, a trace never allocates it."""
    _immutable_fields_ = ["receiver", "method"]

    def __init__(self, receiver, method):
        self.receiver = receiver
        self.method = method

    def show(self):
        return self.method.show()


class Native(Value):
    """A subclass has `call(arguments)`."""
    _immutable_fields_ = ["arity"]

    def __init__(self, arity):
        self.arity = arity

    def show(self):
        return "<native fn>"


# Classes and instances.

class Version(object):
    """A version tag: it stands for one state of a class's methods."""


class Class(Value):
    _immutable_fields_ = ["name", "methods", "empty_map", "version?"]

    def __init__(self, name):
        self.name = name
        self.methods = {}
        self.version = Version()
        self.empty_map = Map(self, {})

    def add_method(self, name, method):
        self.methods[name] = method
        self.version = Version()

    def inherit(self, superclass):
        self.methods.update(superclass.methods)
        self.version = Version()

    def find_method(self, name):
        self = jit.promote(self)
        return self.find_method_in_version(name, self.version)

    @jit.elidable
    def find_method_in_version(self, name, version):
        """The dict can change, but not without a new version. So equal arguments, equal result."""
        return self.methods.get(name, None)

    def bind(self, receiver, name):
        method = self.find_method(name)
        if method is None:
            raise LoxError("Undefined property '%s'." % name)
        return BoundMethod(receiver, method)

    def show(self):
        return self.name


class Map(object):
    """What instances share if they have one class and were given the same fields in the same order.
    After one guard on the map, a field is an array item and a method is a constant."""
    _immutable_fields_ = ["cls", "indexes", "size", "successors"]

    def __init__(self, cls, indexes):
        self.cls = cls
        self.indexes = indexes
        self.size = len(indexes)
        self.successors = {}

    @jit.elidable
    def index_of(self, name):
        return self.indexes.get(name, -1)

    @jit.elidable
    def with_field(self, name):
        if name not in self.successors:
            indexes = self.indexes.copy()
            indexes[name] = self.size
            self.successors[name] = Map(self.cls, indexes)
        return self.successors[name]


ROOM = 4  # An instance's array grows by this many fields at a time.


class Instance(Value):
    def __init__(self, cls):
        self.map = cls.empty_map
        self.fields = [None] * ROOM

    def get(self, name):
        map = jit.promote(self.map)
        index = map.index_of(name)
        return self.fields[index] if index >= 0 else map.cls.bind(self, name)

    def set(self, name, value):
        map = jit.promote(self.map)
        index = map.index_of(name)
        if index < 0:
            index = map.size
            self.map = map.with_field(name)
            if index > 0 and index % ROOM == 0:
                self.grow(index)
        self.fields[index] = value

    @jit.unroll_safe
    def grow(self, size):
        fields = [None] * (size + ROOM)
        for i in range(size):
            fields[i] = self.fields[i]
        self.fields = fields

    def show(self):
        return self.map.cls.name + " instance"
