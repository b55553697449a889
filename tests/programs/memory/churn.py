"""Allocates a hundred times what is alive, in objects of every size that grow old before they die."""


def main(argv):
    alive = int(argv[1]) << 20
    slots = [""] * (alive // 1000)
    seed = 1
    total = 0
    while total < 100 * alive:
        seed = (seed * 1103515245 + 12345) & 0x7fffffff
        size = (seed >> 4) % (200000 if seed >> 23 == 0 else 1200)
        slots[(seed >> 7) % len(slots)] = "x" * size
        total += size
    print "done"
    return 0
