"""The traceback is the same whether or not the loop was compiled by the time that it raises."""
from rpython.rlib.jit import JitDriver, dont_look_inside

driver = JitDriver(greens=[], reds=['i', 'last', 'way'])


def fail():
    raise KeyError  # shown
fail._dont_inline_ = True


@dont_look_inside
def fail_outside():
    fail()


def step(i, last, way):
    if i == last:
        fail() if way == 'inside' else fail_outside()  # shown


def loop(last, way):
    i = 0
    while True:
        driver.jit_merge_point(i=i, last=last, way=way)  # hidden
        try:
            step(i, last, way)  # shown
        finally:
            i += 1


def main(argv):
    try:
        step(0, 0, 'outside')  # hidden
    except KeyError:
        pass
    loop(int(argv[1]), argv[2])  # shown
    return 0
