# Keeps argv[1] MB alive, in strings of 100 KB, and counts how often the memory grows.
from kindling.intrinsics import memory_size


def main(argv):
    kept, sizes = [], {}
    for _ in range(int(argv[1]) * 10):
        kept.append('x' * (100 << 10))
        sizes[memory_size()] = None
    print len(sizes) - 1
    return len(kept) % 10
