"""`deque`, as a ring whose size is a power of two."""
from kindling.python3 import py
from kindling.python3.containers.iterators import CountedIterator, counted_iterator_type
from kindling.python3.containers.sequences import Sequence, repetitions

_SMALLEST = 8


class Deque(Sequence):
    def __init__(self):
        # Negative for no limit.
        self.limit = -1
        # Counts the changes of length, which iterators watch.
        self.changes = 0
        self.reset()

    def reset(self):
        self.ring = [None] * _SMALLEST
        self.head = self.size = 0
        self.changes += 1

    def slot(self, position):
        return self.head + position & len(self.ring) - 1

    def other_item_at(self, position):
        return self.ring[self.slot(position)] if position < self.size else None

    def _grow(self):
        ring = [None] * (2 * self.size)
        for position in range(self.size):
            ring[position] = self.other_item_at(position)
        self.ring, self.head = ring, 0

    def _lengthen(self):
        if self.size == len(self.ring):
            self._grow()
        self.size += 1
        self.changes += 1

    def push(self, item):
        self._lengthen()
        self.ring[self.slot(self.size - 1)] = item
        if 0 <= self.limit < self.size:
            self.pop_left()

    def push_left(self, item):
        self._lengthen()
        self.head = self.slot(-1)
        self.ring[self.head] = item
        if 0 <= self.limit < self.size:
            self.pop_right()

    def _take(self, slot):
        if self.size == 0:
            raise py.error('IndexError', "pop from an empty deque")
        item, self.ring[slot] = self.ring[slot], None
        self.size -= 1
        self.changes += 1
        return item

    def pop_right(self):
        return self._take(self.slot(self.size - 1))

    def pop_left(self):
        item = self._take(self.head)
        self.head = self.slot(1)
        return item

    def push_all(self, iterable, is_left):
        iterator = py.iterate(py.List(py.to_list(self)) if iterable is self else iterable)
        while True:
            item = py.next_item(iterator)
            if item is None:
                return
            if is_left:
                self.push_left(item)
            else:
                self.push(item)

    def rotate(self, steps):
        if self.size > 1:
            steps %= self.size
            if 2 * steps <= self.size:
                for _ in range(steps):
                    self.push_left(self.pop_right())
            else:
                for _ in range(self.size - steps):
                    self.push(self.pop_left())

    def delete(self, position):
        self.rotate(-position)
        self.pop_left()
        self.rotate(position)

    def search(self, wanted, start, stop, is_removal):
        changes = self.changes
        for position in range(start, min(stop, self.size)):
            is_equal = py.equal(self.other_item_at(position), wanted)
            if changes != self.changes:
                if is_removal:
                    raise py.error('IndexError', "deque mutated during iteration")
                raise py.error('RuntimeError', "deque mutated during iteration")
            if is_equal:
                return position
        return -1

    def find(self, wanted, position, stop):
        return self.search(wanted, position, stop, False)

    def copy(self):
        if self.limit < 0:
            result = py.call(py.type_of(self), self)
        else:
            result = py.call(py.type_of(self), self, py.Int(self.limit))
        if not isinstance(result, Deque):
            raise py.error('TypeError', "%T() must return a deque, not %T", self, result)
        return result

    def length(self):
        return self.size

    def truth(self):
        return self.size > 0

    def iterate(self):
        return DequeIterator(self)

    def repr(self):
        inside = self.items_repr()
        if inside == u'...':
            return u'[...]'
        limit = u'' if self.limit < 0 else u', maxlen=%d' % self.limit
        return u'%s([%s]%s)' % (py.type_of(self).name, inside, limit)

    def compare(self, operator, other):
        return self.compare_items(operator, other) if isinstance(other, Deque) else None

    def _position(self, key):
        if not py.is_index(key):
            raise py.error('TypeError', "sequence index must be integer, not '%T'", key)
        position = py.to_index(key, 'IndexError')
        if not -self.size <= position < self.size:
            raise py.error('IndexError', "deque index out of range")
        return position + self.size if position < 0 else position

    def get_item(self, key):
        return self.other_item_at(self._position(key))

    def set_item(self, key, value):
        slot = self.slot(self._position(key))
        self.ring[slot] = value

    def del_item(self, key):
        self.delete(self._position(key))

    def concat(self, other):
        if not isinstance(other, Deque):
            raise py.error('TypeError', 'can only concatenate deque (not "%T") to deque', other)
        return self.copy().concat_in_place(other)

    def concat_in_place(self, other):
        self.push_all(other, False)
        return self

    def repeat(self, count):
        return self.copy().repeat_in_place(count)

    def repeat_in_place(self, count):
        if self.limit >= 0 and py.is_index(count):
            count = py.Int(min(py.to_index(count), self.limit))
        times = repetitions(count, self.size)
        items = py.List(py.to_list(self))
        self.reset()
        for _ in range(times):
            self.push_all(items, False)
        return self


class DequeIterator(CountedIterator):
    def __init__(self, deque):
        self.deque = deque
        self.changes = deque.changes
        self.left = deque.size

    def position(self):
        return self.deque.size - 1 - self.left

    def next_item(self):
        if self.changes != self.deque.changes:
            self.left = 0
            raise py.error('RuntimeError', "deque mutated during iteration")
        if self.left == 0:
            return None
        self.left -= 1
        return self.deque.other_item_at(self.position())

    def remaining(self):
        return self.left


class ReverseDequeIterator(DequeIterator):
    def position(self):
        return self.left


counted_iterator_type('_collections._deque_iterator', DequeIterator)
counted_iterator_type('_collections._deque_reverse_iterator', ReverseDequeIterator)
