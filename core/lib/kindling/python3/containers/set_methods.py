"""The named methods of `set` and `frozenset`."""
from kindling.python3 import py
from kindling.python3.containers.sets import FROZENSET, SET, FrozenSet, as_set, lookup_hash


def _intersection(self, others):
    if not others.items:
        return self.copy()
    for other in others.items:
        self = self.intersection(other)
    return self


def _define_shared(kind):
    @kind.method
    def copy(self):
        return self if type(self) is FrozenSet else self.copy()

    @kind.method('self, /, *others')
    def union(self, others):
        result = self.copy()
        for other in others.items:
            if other is not self:
                result.insert_all(other)
        return result

    @kind.method('self, /, *others')
    def intersection(self, others):
        return _intersection(self, others)

    @kind.method('self, /, *others')
    def difference(self, others):
        result = self.difference(others.items[0]) if others.items else self.copy()
        for i in range(1, len(others.items)):
            result.remove_all(others.items[i])
        return result

    @kind.method
    def symmetric_difference(self, other):
        return self.symmetric_difference(other)

    @kind.method
    def issubset(self, other):
        return py.new_bool(self.is_within(as_set(other)))

    @kind.method
    def issuperset(self, other):
        return py.new_bool(as_set(other).is_within(self))

    @kind.method
    def isdisjoint(self, other):
        iterator = py.iterate(other)
        while True:
            item = py.next_item(iterator)
            if item is None:
                return py.TRUE
            if self.find(item, py.hash(item)) >= 0:
                return py.FALSE

    @kind.method
    def __reduce__(self):
        state = py.find_attr(self, u'__dict__')
        return py.Tuple([py.type_of(self), py.Tuple([py.List(py.to_list(self))]),
                         state if state is not None and py.truth(state) else py.NONE])


_define_shared(SET)
_define_shared(FROZENSET)


@SET.method
def add(self, item):
    self.insert(item)


@SET.method
def remove(self, item):
    if not self.discard_hashed(item, lookup_hash(item)):
        raise py.error_with('KeyError', item)


@SET.method
def discard(self, item):
    self.discard_hashed(item, lookup_hash(item))


@SET.method
def pop(self):
    if self.size == 0:
        raise py.error('KeyError', "pop from an empty set")
    slot = self.next_slot(self.finger & len(self.keys) - 1)
    if slot < 0:
        slot = self.next_slot(0)
    item = self.keys[slot]
    self.vacate(slot)
    self.finger = slot + 1
    return item


@SET.method
def clear(self):
    self.reset()


@SET.method('self, /, *others')
def update(self, others):
    for other in others.items:
        self.insert_all(other)


@SET.method('self, /, *others')
def intersection_update(self, others):
    self.take_over(_intersection(self, others))


@SET.method('self, /, *others')
def difference_update(self, others):
    for other in others.items:
        self.remove_all(other)


@SET.method
def symmetric_difference_update(self, other):
    self.toggle_all(other)
