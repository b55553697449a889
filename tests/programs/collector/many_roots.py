"""More references are live in a frame than one marker of the shadow stack can describe."""
from rpython.rlib import rgc

NAMES = ["v%d" % i for i in range(70)]

# The odd ones die early, so their slots must be hidden from the later collections.
exec """
def juggle(depth):
    %s
    rgc.collect()
    total = %s
    if depth > 0:
        total += juggle(depth - 1)
    rgc.collect()
    return total + %s
""" % ("; ".join(["%s = str(depth + %d)" % (name, i) for i, name in enumerate(NAMES)]),
       " + ".join(["int(%s)" % name for name in NAMES[1::2]]),
       " + ".join(["int(%s)" % name for name in NAMES[::2]]))


def main(argv):
    print juggle(3 * len(argv))
    return 0
