from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds=['turn', 'total', 'items'])


def main(argv):
    items = [3, 5, 7, 11, 13, 17, 19 + len(argv)]
    turn = total = 0
    while turn < 20000:
        driver.jit_merge_point(turn=turn, total=total, items=items)
        # Late in the run the index counts from the end, and then it lies before the start.
        index = turn % 7 - turn // 9000 * 5
        try:
            total = (total * 31 + items[index]) & 0xffffff
        except IndexError:
            total += 1
        turn += 1
    print total
    return 0
