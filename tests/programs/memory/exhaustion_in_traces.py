"""Fills the memory from compiled code. The handlers are inside the portal, and see the frame up to date."""
from rpython.rlib.jit import JitDriver

driver = JitDriver(greens=['kind'], reds=['frame'], virtualizables=['frame'])
tree_driver = JitDriver(greens=[], reds=['depth', 'holder'])


class Node(object):
    def __init__(self, number, text, rest):
        self.number = number
        self.text = text
        self.rest = rest
        self.other = None


class Frame(object):
    _virtualizable_ = ['count', 'top']

    def __init__(self):
        self.count = 0
        self.top = Node(0, 'x', None)


def grow_tree(depth, holder):
    """Gives whether a handler saw the error."""
    tree_driver.jit_merge_point(depth=depth, holder=holder)
    if depth == 0:
        return False
    try:
        holder.rest = Node(depth, '', None)
        holder.other = Node(depth, '', None)
    except MemoryError:
        return True
    return grow_tree(depth - 1, holder.rest) or grow_tree(depth - 1, holder.other)


def fill(kind, frame):
    while True:
        driver.jit_merge_point(kind=kind, frame=frame)
        try:
            count, text = frame.count + 1, frame.top.text
            if kind == 1:
                text = text[:200] + 'more'
            elif kind == 2:
                text = text + text if count > 3000 else text[:1] + 'y'
            frame.top = Node(count, text, frame.top)
            frame.count = count
        except MemoryError:
            is_consistent = frame.top.number == frame.count
            frame.top = None
            return is_consistent


def main(argv):
    for _ in range(2):
        for kind, name in enumerate(['nodes', 'strings', 'doubling']):
            result = fill(kind, Frame())
            print name, result
        result = grow_tree(40, Node(0, '', None))
        print 'tree', result
    return 0
