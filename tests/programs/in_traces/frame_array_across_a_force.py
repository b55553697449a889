# A call forces a frame that was still virtual, while the trace has one of its arrays in hand.
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds=['i', 'total'])


class Frame(object):
    _virtualizable_ = ['words[*]']

    def __init__(self, first):
        self = jit.hint(self, access_directly=True, fresh_virtualizable=True)
        self.words = [first, 2]


class Context(object):
    top = jit.vref_None
context = Context()


@jit.dont_look_inside
def peek(i):
    return context.top().words[1] if i % 3 == 0 else 1


def first(frame):
    return frame.words[0]
first._dont_inline_ = True


def main():
    jit.set_user_param(None, 'threshold=4,trace_eagerness=2,background=0')
    i = total = 0
    while i < 200:
        driver.jit_merge_point(i=i, total=total)
        frame = Frame(i)
        context.top = reference = jit.virtual_ref(frame)
        frame.words[0] += peek(i) + first(frame)
        total += first(frame)
        context.top = jit.vref_None
        jit.virtual_ref_finish(reference, frame)
        i += 1
    print total
    return 0
