"""A finalizer runs though nothing survives that would bring about a major collection."""


class State(object):
    is_closed = False
    garbage = None

state = State()


class Resource(object):
    def __del__(self):
        state.is_closed = True


def drop():
    Resource()


def main(argv):
    drop()
    turns = 0
    while not state.is_closed and turns < 200000:
        state.garbage = [turns] * 1000
        turns += 1
    print state.is_closed
    return 0
