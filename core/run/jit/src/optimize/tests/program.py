"""The classes and functions that the traces of these tests name."""
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds=['frame', 'box', 'text'], virtualizables=['frame'])


class Box(object):
    def __init__(self, value):
        self.value = value
        self.link = None


class Other(Box):
    pass


class Frame(object):
    _virtualizable_ = ['top']

    def __init__(self, top):
        self.top = top


class World(object):
    frame = None


world = World()
counts = {}


@jit.dont_look_inside
def write_value(box):
    box.value += 1


@jit.dont_look_inside
def write_link(box):
    box.link = box


@jit.dont_look_inside
def peek():
    return world.frame.top.value


@jit.elidable
def triple(number):
    return number * 3


def entry_point(argv):
    frame, box, text = Frame(Box(0)), Other(len(argv)), argv[0]
    world.frame = frame
    while box.value < 10:
        driver.jit_merge_point(frame=frame, box=box, text=text)
        write_value(box)
        write_link(box)
        counts[box.value] = counts.get(box.link.value, 0) + 1
        frame.top = Box(triple(box.value) + peek())
        text = text + argv_text(text)
        box.value += text == argv_text(text)
        numbers = [box.value] * len(text)
        box.value += numbers[box.value]
    return 0


def argv_text(text):
    return text[1:]
