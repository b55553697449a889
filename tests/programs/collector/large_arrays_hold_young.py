"""Large arrays, prebuilt or not, keep what single stores and copies put into them."""
from rpython.rlib import rgc

SIZE = 50000
PREBUILT = [None] * SIZE


def fill(slots, count):
    for i in range(count):
        at = i * 7919 % (SIZE - 2)
        if i % 3:
            slots[at] = str(at)
        else:
            slots[at:at + 2] = [str(at), str(at + 1)]
    filled = 0
    for at in range(SIZE):
        if slots[at] is not None:
            assert slots[at] == str(at)
            filled += 1
    return filled


def main(argv):
    slots = [None] * (SIZE * len(argv))
    rgc.collect()
    print fill(PREBUILT, 300), fill(slots, 300)
    rgc.collect()
    print fill(PREBUILT, 9000), fill(slots, 9000)
    return 0
