# Keeps argv[2] MB alive in the shape argv[1], while it replaces all of it argv[3] times.


class Node(object):
    def __init__(self, value, left, right):
        self.value, self.left, self.right = value, left, right


def tree(depth):
    return Node(1, tree(depth - 1), tree(depth - 1)) if depth > 0 else None


def total(node):
    result = 0
    while node is not None:
        result += node.value + total(node.left)
        node = node.right
    return result


def comb(length):
    """A list with a branch at each node, which a marker has to come back to."""
    node = None
    for _ in xrange(length // 2):
        node = Node(1, Node(1, None, None), node)
    return node


def nodes(shape, parts, size, rounds):
    kept = [None] * parts
    for _ in range(rounds + 1):
        for k in xrange(parts):
            # A prime stride scatters neighbors over the heap.
            part = tree(10) if shape == 'trees' else comb(size) if size > 1 else Node(1, None, None)
            kept[k * 7919 % parts] = part
    found = 0
    for part in kept:
        found += total(part)
    return parts * size - found


def appended(count, rounds):
    lost = 0
    for _ in range(rounds + 1):
        kept = []
        for k in xrange(count):
            kept.append(Node(k, None, None))
        lost += len([k for k in xrange(count) if kept[k].value != k])
    return lost


def strings(count, size, rounds):
    kept = [''] * count
    for _ in range(rounds + 1):
        for k in xrange(count):
            kept[k] = chr(k & 127) * size
    return len([k for k in xrange(count) if kept[k][size - 1] != chr(k & 127)])


def main(argv):
    shape, size, rounds = argv[1], int(argv[2]) << 20, int(argv[3])
    if shape == 'trees':
        lost = nodes(shape, size // (24 * 1023), 1023, rounds)
    elif shape == 'lists':
        lost = nodes(shape, 8, size // (8 * 48) * 2, rounds)
    elif shape == 'array':
        lost = nodes(shape, size // 28, 1, rounds)
    elif shape == 'appended':
        lost = appended(size // 28, rounds)
    elif shape == 'strings':
        lost = strings(size // 68, 50, rounds)
    else:
        assert shape == 'buffers'
        lost = strings(size >> 18, 1 << 18, rounds)
    print lost, 'lost'
    return 0
