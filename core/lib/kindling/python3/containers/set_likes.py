"""What sets and the views of a dict share: they are ordered by inclusion."""
from kindling.python3 import py
from kindling.python3.model.objects import EQ, GE, GT, LE, LT, NE, Object


class SetLike(Object):
    _attrs_ = ()

    def is_within(self, other):
        iterator = self.iterate()
        while True:
            item = iterator.next_item()
            if item is None:
                return True
            if not other.contains(item):
                return False


def compare_as_sets(operator, a, b):
    if operator == GT or operator == GE:
        a, b = b, a
    if operator == EQ or operator == NE:
        may_hold = a.length() == b.length()
    elif operator == LT or operator == GT:
        may_hold = a.length() < b.length()
    else:
        assert operator == LE or operator == GE
        may_hold = a.length() <= b.length()
    return py.new_bool((may_hold and a.is_within(b)) != (operator == NE))
