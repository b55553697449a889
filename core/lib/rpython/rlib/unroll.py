"""Loops that are spelled out at translation."""


class unrolling_iterable(object):
    """A `for` over one has a copy of its body for each item, in which that is a constant."""

    _intrinsic_ = 'unrolling_iterable'

    def __init__(self, iterable):
        self._items = list(iterable)

    def __iter__(self):
        return iter(self._items)

    def __len__(self):
        return len(self._items)

    def _freeze_(self):
        return True
