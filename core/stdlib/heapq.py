"""Binary min-heaps in lists. Items move as in CPython, so equal ones come out in its order."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "heapify",
    "heappop",
    "heappush",
    "heappushpop",
    "heapreplace",
    "merge",
    "nlargest",
    "nsmallest",
]


def _require_list(heap: Any, caller: str) -> None:
    if not isinstance(heap, list):
        which = "" if caller in ("heappop", "heapify") else " 1"
        name = "None" if heap is None else type(heap).__name__
        raise TypeError(f"{caller}() argument{which} must be list, not {name}")


def _rise(heap: list[Any], position: int, top: int) -> None:
    item = heap[position]
    while position > top and item < heap[(position - 1) // 2]:
        parent = (position - 1) // 2
        heap[position], heap[parent] = heap[parent], item
        position = parent


def _settle(heap: list[Any], top: int) -> None:
    """Sinks the item at `top` to a leaf and lets it rise: that takes the fewest comparisons."""
    position = top
    size = len(heap)
    while position < size // 2:
        child = 2 * position + 1
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[position], heap[child] = heap[child], heap[position]
        position = child
    _rise(heap, position, top)


def _exchange_least(heap: list[Any], item: Any) -> Any:
    least, heap[0] = heap[0], item
    _settle(heap, 0)
    return least


def heappush(heap: list[Any], item: Any, /) -> None:
    _require_list(heap, "heappush")
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heappop(heap: list[Any], /) -> Any:
    _require_list(heap, "heappop")
    if not heap:
        raise IndexError("index out of range")
    last = heap.pop()
    return _exchange_least(heap, last) if heap else last


def heapreplace(heap: list[Any], item: Any, /) -> Any:
    _require_list(heap, "heapreplace")
    if not heap:
        raise IndexError("index out of range")
    return _exchange_least(heap, item)


def heappushpop(heap: list[Any], item: Any, /) -> Any:
    _require_list(heap, "heappushpop")
    return _exchange_least(heap, item) if heap and heap[0] < item else item


def heapify(heap: list[Any], /) -> None:
    _require_list(heap, "heapify")
    for top in range(len(heap) // 2 - 1, -1, -1):
        _settle(heap, top)


def nsmallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def nlargest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


class _Source:
    """An input of `merge` with its next item. Of two with equal keys, the earlier is less."""

    def __init__(self, items: Any, rank: int, key: Any, reverse: bool) -> None:
        self.items = iter(items)
        self.rank = rank
        self.key = key
        self.reverse = reverse

    def advance(self) -> bool:
        for item in self.items:
            self.head = item
            self.weight = item if self.key is None else self.key(item)
            return True
        return False

    def __lt__(self, other: _Source) -> bool:
        if self.weight == other.weight:
            return self.rank < other.rank
        return other.weight < self.weight if self.reverse else self.weight < other.weight


def merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Any:
    sources = [_Source(items, rank, key, reverse) for rank, items in enumerate(iterables)]
    heap = [source for source in sources if source.advance()]
    heapify(heap)
    while heap:
        yield heap[0].head
        if heap[0].advance():
            _settle(heap, 0)
        else:
            heappop(heap)
