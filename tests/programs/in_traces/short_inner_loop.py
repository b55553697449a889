# An inner loop of five turns, whose header is also where the guest leaves it.
from rpython.rlib import jit

START, TEST, BODY, NEXT = range(4)
driver = jit.JitDriver(greens=['pc'], reds=['rounds', 'turn', 'total'])


def main(argv):
    pc, rounds, turn, total = START, 2000, 0, 1
    while True:
        driver.jit_merge_point(pc=pc, rounds=rounds, turn=turn, total=total)
        if pc == START:
            if rounds == 0:
                break
            pc, turn = TEST, 0
        elif pc == TEST:
            pc = BODY if turn < 5 else NEXT
        elif pc == BODY:
            pc, turn, total = TEST, turn + 1, (total * 31 + turn) & 0xffff
            driver.can_enter_jit(pc=pc, rounds=rounds, turn=turn, total=total)
        else:
            pc, rounds, total = START, rounds - 1, total ^ rounds
            driver.can_enter_jit(pc=pc, rounds=rounds, turn=turn, total=total)
    print total
    return 0
