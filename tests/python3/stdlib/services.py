"""Weak references, graphs, complex functions, consoles, terminals and the copying of files."""

import cmath
import code
import enum
import gc
import graphlib
import os
import platform
import select
import shutil
import signal
import tempfile
import termios
import tty
import weakref


def show(function, *arguments):
    try:
        print(repr(function(*arguments)))
    except (TypeError, ValueError, KeyError, AttributeError, OSError, termios.error) as error:
        print(type(error).__name__, error)


class Node:
    def __init__(self, name):
        self.name = name


class Slotted:
    __slots__ = ("name",)


def fill(kept):
    nodes = [kept, Node("dropped")]
    values = weakref.WeakValueDictionary({node.name: node for node in nodes})
    keys = weakref.WeakKeyDictionary({node: node.name for node in nodes})
    members = weakref.WeakSet(nodes)
    print(len(values), len(keys), len(members), nodes[1] in members, 1 in keys)
    return [weakref.ref(node) for node in nodes], values, keys, members


kept = Node("kept")
links, values, keys, members = fill(kept)
gc.collect()
print(links[0]() is kept, links[1](), links[0] == weakref.ref(kept), links[0] == links[1])
print(list(values), list(keys.values()), len(members), values.get("dropped"), keys[kept])
show(hash, links[1])
for target in (1, "a", [], (), None, object(), Slotted(), Node, show, set()):
    show(lambda it: weakref.ref(it)() is it, target)

for graph in ({"d": "bc", "c": "a", "b": "a"}, {1: [2], 2: [3], 3: [1], 0: [1]}):
    show(lambda it: list(graphlib.TopologicalSorter(it).static_order()), graph)

for z in (-4, 0.5 + 1j, -2 - 3j):
    print(cmath.sqrt(z), cmath.polar(z), cmath.isclose(cmath.exp(cmath.log(z)), z))
    functions = [cmath.sin, cmath.cos, cmath.tan, cmath.asin, cmath.acos, cmath.atan, cmath.acosh]
    print([f"{function(z):.9f}" for function in functions])
show(cmath.log, 0)
show(cmath.sqrt, "1")


class Console(code.InteractiveConsole):
    lines = iter(["(a", "b)", "c"])

    def raw_input(self, prompt=""):
        print(prompt)
        for line in self.lines:
            return line
        raise EOFError

    def runsource(self, source, filename="<input>", symbol="single"):
        print(repr(source), filename)
        return source.count("(") > source.count(")")

    def write(self, data):
        print(repr(data))


Console().interact("hello")
print(platform.system(), platform.python_version_tuple()[:2], repr(signal.SIGINT))

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.makedirs("a/b")
    with open("f", "w") as file:
        file.write("text")
        show(termios.tcgetattr, file)
        show(tty.setraw, file.fileno())
        print([len(ready) for ready in select.select([], [file], [], 0)])
    show(shutil.copy, "f", "a/b")
    show(shutil.copyfile, "f", "f")
    show(shutil.move, "f", "a")
    show(shutil.move, "f", "g")
    print(sorted(os.listdir("a")), os.path.getsize("a/b/f"), shutil.which("f", path="a"))
    show(shutil.rmtree, "a")
    show(shutil.rmtree, "a")
    os.chdir("/")


class Named(enum.Enum):
    @enum.property
    def label(self):
        return self.name.title()


class Field(Named):
    label = 1
    size = 4
    length = 4


class Bits(enum.Flag):
    A = 1
    C = 4
    ALL = 15


print(repr(Field.label), Field.size.label)
show(setattr, Field.size, "label", 1)
for check in (enum.UNIQUE, enum.CONTINUOUS):
    show(enum.verify(check), Field)
for check in enum.EnumCheck:
    show(enum.verify(check), Bits)
