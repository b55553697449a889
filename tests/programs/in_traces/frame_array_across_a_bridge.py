# A bridge starts with a frame's array in hand, and then reads the same array from the frame.
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds=['i', 'total', 'frame'], virtualizables=['frame'])


class Frame(object):
    _virtualizable_ = ['words[*]']

    def __init__(self):
        self.words = [1, 2]


def operand(frame, i):
    if i % 3 == 0:
        return frame.words[0] & 7
    return 1
operand._dont_inline_ = True


def main():
    jit.set_user_param(None, 'threshold=4,trace_eagerness=2,background=0')
    frame = Frame()
    i = total = 0
    while i < 200:
        driver.jit_merge_point(i=i, total=total, frame=frame)
        frame.words[0] += operand(frame, i)
        total += frame.words[0]
        i += 1
    print total
    return 0
