"""Where a value belongs among the first `hi` items of a sorted list."""


def _bisector(is_after_equals):
    def bisect(a, x, hi):
        below = 0
        while below < hi:
            middle = (below + hi) >> 1
            if a[middle] < x or is_after_equals and a[middle] == x:
                below = middle + 1
            else:
                hi = middle
        return below
    return bisect


bisect_left = _bisector(False)
bisect_right = _bisector(True)
