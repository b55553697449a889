"""One test in the interpreter that goes both ways at every place of the guest."""
from rpython.rlib import jit

driver = jit.JitDriver(greens=['place'], reds=['turns', 'total'])


def run(place, turns):
    total = 0
    while turns > 0:
        driver.jit_merge_point(place=place, turns=turns, total=total)
        if turns & 4:
            total += place
        turns -= 1
    return total


def main(argv):
    print sum([run(place, 200) for place in range(30)])
    return 0
