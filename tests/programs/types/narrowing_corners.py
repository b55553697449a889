"""What RPython's annotator concludes from tests, and so accepts."""


class Thing(object):
    size = 3


def usable(n):
    return n + 5


def unusable(n):
    "NOT_RPYTHON"


def main(argv):
    n = len(argv)
    function = usable if n < 5 else unusable
    if function is usable:
        print function(n)

    found = n and Thing()
    if found:
        print 'found'

    never_filled = []
    if len(never_filled) > 0:
        unusable(n)

    text = u'text' if n > 5 else None
    print str(text) if text else 'None', u'-'.join([u'a', u'b'] * n).encode('ascii')
    return 0


def target(*args):
    return main, None
