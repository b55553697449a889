"""Topological sorting."""

from __future__ import annotations

from _model import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["CycleError", "TopologicalSorter"]


class CycleError(ValueError):
    pass


class TopologicalSorter:
    def __init__(self, graph: Any = None) -> None:
        self._successors: dict[Any, list[Any]] = {}
        # How many of each node's predecessors are not done.
        self._waits: dict[Any, int] = {}
        self._ready: Any = None
        # Whether each node that has been handed out is done.
        self._is_done: dict[Any, bool] = {}
        self._under_way = 0
        for node, predecessors in ({} if graph is None else graph).items():
            self.add(node, *predecessors)

    def add(self, node: Any, *predecessors: Any) -> None:
        if self._ready is not None:
            raise ValueError("Nodes cannot be added after a call to prepare()")
        for each in (node, *predecessors):
            self._successors.setdefault(each, [])
            self._waits.setdefault(each, 0)
        self._waits[node] += len(predecessors)
        for each in predecessors:
            self._successors[each].append(node)

    def prepare(self) -> None:
        if self._ready is not None:
            raise ValueError("cannot prepare() more than once")
        self._ready = [node for node, count in self._waits.items() if count == 0]
        # A depth-first search, whose path is a dict's keys and whose stack has the ways onward.
        path: dict[Any, Any] = {}
        cleared = set()
        stack = [iter(self._successors)]
        while stack:
            for node in stack[-1]:
                if node in path:
                    nodes = list(path)
                    raise CycleError("nodes are in a cycle", [*nodes[nodes.index(node) :], node])
                if node not in cleared:
                    path[node] = None
                    stack.append(iter(self._successors[node]))
                    break
            else:
                stack.pop()
                if path:
                    cleared.add(path.popitem()[0])

    def _check_prepared(self) -> None:
        if self._ready is None:
            raise ValueError("prepare() must be called first")

    def get_ready(self) -> tuple[Any, ...]:
        self._check_prepared()
        ready, self._ready = tuple(self._ready), []
        self._is_done.update(dict.fromkeys(ready, False))
        self._under_way += len(ready)
        return ready

    def is_active(self) -> bool:
        self._check_prepared()
        return self._under_way + len(self._ready) > 0

    def __bool__(self) -> bool:
        return self.is_active()

    def done(self, *nodes: Any) -> None:
        self._check_prepared()
        for node in nodes:
            if node not in self._waits:
                raise ValueError(f"node {node!r} was not added using add()")
            if node not in self._is_done:
                raise ValueError(f"node {node!r} was not passed out (still not ready)")
            if self._is_done[node]:
                raise ValueError(f"node {node!r} was already marked done")
            self._is_done[node] = True
            self._under_way -= 1
            for successor in self._successors[node]:
                self._waits[successor] -= 1
                if self._waits[successor] == 0:
                    self._ready.append(successor)

    def static_order(self) -> Any:
        self.prepare()
        while self.is_active():
            ready = self.get_ready()
            yield from ready
            self.done(*ready)

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)
