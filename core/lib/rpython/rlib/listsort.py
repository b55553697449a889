"""A stable sort: `TimSort(items).sort()`, or a subclass with its own `lt`."""

# Runs up to this long are sorted by insertion.
SHORT_RUN = 12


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
        """A merge sort that takes linear time on what is in order already."""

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
            self._sort(0, self.listlength)

        def _sort(self, start, stop):
            if stop - start <= SHORT_RUN:
                self._insertion_sort(start, stop)
                return
            middle = start + stop >> 1
            self._sort(start, middle)
            self._sort(middle, stop)
            if self.lt(get(self.list, middle), get(self.list, middle - 1)):
                self._merge(start, middle, stop)

        def _insertion_sort(self, start, stop):
            items = self.list
            for end in range(start + 1, stop):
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
            taken = 0
            right = middle
            try:
                while taken < middle - start and right < stop:
                    target = start + taken + right - middle
                    a, b = get(left, taken), get(items, right)
                    if self.lt(b, a):
                        put(items, target, b)
                        right += 1
                    else:
                        put(items, target, a)
                        taken += 1
            finally:
                # This runs even if `lt` raises, so that no item is lost.
                for i in range(taken, middle - start):
                    put(items, start + i + right - middle, get(left, i))

    return TimSort


TimSort = make_timsort_class()
