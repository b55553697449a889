"""A stable sort: `TimSort(items).sort()`, or a subclass with its own `lt`."""

# A run of less than half this length is made this long by insertion.
SHORT_RUN = 16


def make_timsort_class(getitem=None, setitem=None, length=None, getitem_slice=None, lt=None):
    """A class for one type of list. The functions let it sort something that is no list."""
    get = getitem or (lambda items, i: items[i])
    count = length or (lambda items: len(items))
    cut = getitem_slice or (lambda items, start, stop: items[start:stop])
    is_less = lt or (lambda a, b: a < b)

    def set_in_list(items, i, item):
        items[i] = item
    put = setitem or set_in_list

    class TimSort(object):
        """A merge sort of the runs that are in order already, or in reverse order."""

        def __init__(self, list, listlength=None):
            self.list = list
            if listlength is None:
                self.listlength = count(list)
            else:
                self.listlength = listlength
        __init__._annspecialcase_ = 'specialize:argtype(2)'

        def lt(self, a, b):
            return is_less(a, b)

        def sort(self):
            stop = self._make_run(0)
            if stop == self.listlength:
                return
            # Where the runs start that are yet to be merged. Each is at least twice as long as the next.
            starts = [0]
            while stop < self.listlength:
                start, stop = stop, self._make_run(stop)
                is_last = stop == self.listlength
                while starts and (is_last or start - starts[-1] < 2 * (stop - start)):
                    middle, start = start, starts.pop()
                    if self.lt(get(self.list, middle), get(self.list, middle - 1)):
                        self._merge(start, middle, stop)
                starts.append(start)

        def _make_run(self, start):
            """Puts items from `start` on in order, and gives where they end."""
            items, stop = self.list, start + 2
            if stop > self.listlength:
                return self.listlength
            # Only a strict descent can be reversed, or equal items would change places.
            descends = bool(self.lt(get(items, start + 1), get(items, start)))
            while stop < self.listlength:
                if bool(self.lt(get(items, stop), get(items, stop - 1))) != descends:
                    break
                stop += 1
            for i in range(stop - start >> 1 if descends else 0):
                first, last = get(items, start + i), get(items, stop - 1 - i)
                put(items, start + i, last)
                put(items, stop - 1 - i, first)
            if 2 * (stop - start) >= SHORT_RUN:
                return stop
            wanted = min(start + SHORT_RUN, self.listlength)
            self._insertion_sort(start, stop, wanted)
            return wanted

        def _insertion_sort(self, start, sorted_end, stop):
            items = self.list
            for end in range(sorted_end, stop):
                item = get(items, end)
                low, high = start, end
                while low < high:
                    middle = low + high >> 1
                    if self.lt(item, get(items, middle)):
                        high = middle
                    else:
                        low = middle + 1
                for i in range(end, low, -1):
                    put(items, i, get(items, i - 1))
                put(items, low, item)

        def _merge(self, start, middle, stop):
            items = self.list
            left = cut(items, start, middle)
            taken, target, right = 0, start, middle
            try:
                a, b = get(left, 0), get(items, right)
                while True:
                    if self.lt(b, a):
                        put(items, target, b)
                        target, right = target + 1, right + 1
                        if right == stop:
                            break
                        b = get(items, right)
                    else:
                        put(items, target, a)
                        target, taken = target + 1, taken + 1
                        if target == right:
                            break
                        a = get(left, taken)
            finally:
                # This runs even if `lt` raises, so that no item is lost.
                for i in range(right - target):
                    put(items, target + i, get(left, taken + i))

    return TimSort


TimSort = make_timsort_class()
