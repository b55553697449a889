"""The growing memory of a `bytearray` or an `array`."""
from kindling.intrinsics import copy_items, new_like
from kindling.python3.text.sequences import repetitions
from kindling.strings import copy_as

_NO_BYTES = bytearray()


class ByteStore(object):
    """The first `used` bytes of `memory` are the contents."""
    _mixin_ = True

    def fill(self, data):
        self.memory = copy_as(_NO_BYTES, data, 0, len(data))
        self.used = len(data)

    def size(self):
        return self.used

    def data(self):
        return copy_as('', self.memory, 0, self.used)

    def part(self, start, stop):
        return copy_as('', self.memory, start, stop)

    def write(self, position, data):
        copy_items(data, self.memory, 0, position, len(data))

    def resize(self, used):
        if used > len(self.memory):
            self._grow(used)
        self.used = used

    def _grow(self, used):
        memory = new_like(_NO_BYTES, used + (used >> 1) + 8)
        copy_items(self.memory, memory, 0, 0, self.used)
        self.memory = memory

    def splice(self, start, stop, data):
        """Replaces the bytes from `start` to `stop`."""
        following = self.used - stop
        self.resize(start + len(data) + following)
        if start + len(data) != stop:
            copy_items(self.memory, self.memory, stop, start + len(data), following)
        self.write(start, data)

    def delete_items(self, start, step, count, width):
        """Deletes the items of a slice, where an item has `width` bytes."""
        if step < 0:
            start, step = start + (count - 1) * step, -step
        if step == 1:
            self.splice(start * width, (start + count) * width, '')
            return
        for i in range(count):
            kept = (start + i * step + 1) * width
            end = self.used if i == count - 1 else kept + (step - 1) * width
            copy_items(self.memory, self.memory, kept, kept - (i + 1) * width, end - kept)
        self.used -= count * width

    def repeated(self, count):
        # Any length is admitted here, so that one that is too large gives MemoryError.
        times = repetitions(0, count, "")
        return self.data() * times

    def reverse_items(self, width):
        data = self.data()
        for start in range(0, self.used, width):
            copy_items(data, self.memory, start, self.used - start - width, width)
