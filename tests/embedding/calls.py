"""Exports and externs of each kind, which the tests of both hosts call."""
import os
import time
import weakref

from kindling.embed import HostError, export, extern, optional
from rpython.rlib import jit, rgc


class Shape(object):
    def area(self):
        return 0.0


class Square(Shape):
    def __init__(self, side):
        self.side = side

    def area(self):
        return self.side * self.side


class Note(object):
    def __init__(self, text):
        self.text = text


class Refusal(Exception):
    def __init__(self, code):
        self.code = code


class State(object):
    count = 0
    watched = None
    kept = None


state = State()


@extern(float, result=float)
def scale(x):
    pass


@extern(str, bytes, int, bool, result=str)
def describe(text, data, number, truth=True):
    pass


@extern(Shape, result=optional(Shape))
def swap(shape):
    pass


@extern(int, result=int)
def back(depth):
    pass


@export(str, result=int)
def parse(text):
    return int(text)


@export(result=int)
def tick():
    state.count += 1
    return state.count


@export
def reset():
    state.count = 0


def _echo(name, declared):
    def echo(value):
        return value
    export(declared, result=declared, name=name)(echo)


_echo('echo_int', int)
_echo('echo_float', float)
_echo('echo_bool', bool)
_echo('echo_str', str)
_echo('echo_unicode', unicode)
_echo('echo_bytearray', bytearray)
_echo('echo_optional', optional(str))


@export(bytes, result=bytes)
def reverse(data):
    return ''.join([data[len(data) - 1 - at] for at in range(len(data))])


@export(str, str, int, str, result=str)
def join(first, second, count, third):
    return first + second * count + third


@export(float, result=Shape)
def square(side):
    return Square(side) if side > 0 else Shape() if side == 0 else None


@export(Shape, result=float)
def area(shape):
    return shape.area()


@export(Square, result=float)
def side(shape):
    return shape.side


@export(str, result=Note)
def note(text):
    made = Note(text)
    state.watched = weakref.ref(made)
    return made


@export(Note, result=str)
def text_of(note):
    return note.text


@export(result=bool)
def is_note_alive():
    rgc.collect()
    return state.watched() is not None


@export(Shape, result=float)
def swapped_area(shape):
    other = swap(shape)
    return -1.0 if other is None else other.area()


@export(str, result=str)
def ask(text):
    return describe(text, '\x00\xff', 1 << 60)


@export(float, result=str)
def try_scale(x):
    try:
        return str(scale(x))
    except HostError as error:
        return error.message + '|' + error.traceback


@export(float, result=float)
def scaled(x):
    return scale(x)


@export(int)
def refuse(code):
    raise Refusal(code)


@export(int, result=int)
def descend(depth):
    own = [depth] * 3
    return back(depth) + own[2] if depth != 0 else 0


class Frame(object):
    _virtualizable_ = ['total', 'left']

    def __init__(self, left):
        self.total, self.left = 0, left


driver = jit.JitDriver(greens=['calls'], reds=['frame'], virtualizables=['frame'])


@export(int, bool, result=int)
def loop(count, calls):
    frame = state.kept = Frame(count)
    while frame.left > 0:
        driver.jit_merge_point(calls=calls, frame=frame)
        frame.total += (back(frame.left) if calls else frame.left) + state.count
        frame.left -= 1
    return frame.total


@export(result=int)
def peek():
    return state.kept.left


@export(int, result=int)
def allocate(megabytes):
    return len([[0] * (1 << 17) for _ in range(megabytes)])


@export(int, result=int)
def item(index):
    return [1, 2, 3][index]


@export(float)
def nap(seconds):
    time.sleep(seconds)


@export(int)
def leave(status):
    os._exit(status)


@export(str)
def say(text):
    print text


@export(str, result=str)
def read(path):
    try:
        return os.read(os.open(path, os.O_RDONLY, 0) if path else 0, 100)
    except OSError as error:
        return 'errno %d' % error.errno


@export(result=str)
def variables():
    return ' '.join(os.environ.keys())
