# The stack runs out under traces whose frames are virtual, and each handler looks at its caller's.
from rpython.rlib import jit, rstackovf

driver = jit.JitDriver(greens=['pc'], reds=['frame'], virtualizables=['frame'], is_recursive=True)


class Frame(object):
    _virtualizable_ = ['depth', 'words[*]']

    def __init__(self, depth, back):
        self = jit.hint(self, access_directly=True, fresh_virtualizable=True)
        self.depth = depth
        self.words = [0, 0]
        self.back = back


class Counts(object):
    wrong = unwound = entered = 0
counts = Counts()


def call(frame):
    reference = jit.virtual_ref(frame)
    counts.entered += 1
    try:
        run(Frame(frame.depth + 1, reference))
    finally:
        counts.unwound += 1
        caller = frame.back()
        if caller is not None and caller.words[0] != frame.depth - 1:
            counts.wrong += 1
        jit.virtual_ref_finish(reference, frame)


def run(frame):
    pc = 0
    while pc < 2:
        driver.jit_merge_point(pc=pc, frame=frame)
        if pc == 0:
            frame.words[0] = frame.depth
        else:
            call(frame)
        pc += 1


def main():
    jit.set_user_param(None, 'threshold=3,function_threshold=3,trace_eagerness=2,background=0')
    for _ in range(4):
        try:
            run(Frame(0, jit.vref_None))
        except rstackovf.StackOverflow:
            print counts.wrong, counts.entered - counts.unwound
    return 0
