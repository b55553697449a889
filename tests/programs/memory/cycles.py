"""Makes as many cycles of two objects as it has arguments, and one that it breaks."""


class Node(object):
    partner = None


def pair():
    node = Node()
    node.partner = Node()
    node.partner.partner = node
    return node


def main(argv):
    for _ in argv[1:]:
        pair()
    pair().partner = None
    return 0
