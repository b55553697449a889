"""Lets a trace take what has not changed as a constant, with no declaration.

An attribute is *stable* until the program assigns it a second time in any object of that shape. A
list is until anything but a plain read touches it, once a trace has read it. Either event
invalidates the traces that relied on it.
"""
from kindling.python3.model.names import is_mentioned
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline

_unchecked_ = True

# A program with no merge point has no traces, and pays nothing for this.
HAS_TRACES = is_mentioned('jit_merge_point')


@always_inline
def note_overwrite(field):
    """`field` is the shape that added the attribute."""
    if HAS_TRACES and not field.is_overwritten:
        field.is_overwritten = True


@always_inline
def read_slot(obj, slot, field):
    if HAS_TRACES and jit.isconstant(obj) and not field.is_overwritten:
        return _stable_slot(obj, slot, field)
    return obj.read(slot)


@jit.elidable
def _stable_slot(obj, slot, field):
    return obj.read(slot)


class WatchedItems(object):
    """The storage of a list. `stored` is for plain reads, and `items` for all else."""
    _mixin_ = True

    def __init__(self, items):
        self.stored = items
        if HAS_TRACES:
            self.is_watched = self.has_changed = False

    @always_inline
    def _touch(self):
        if HAS_TRACES and self.is_watched:
            self.is_watched, self.has_changed = False, True

    @property
    @always_inline
    def items(self):
        self._touch()
        return self.stored

    @items.setter
    @always_inline
    def items(self, items):
        self._touch()
        self.stored = items


@always_inline
def is_stable(source):
    return HAS_TRACES and jit.isconstant(source) and not source.has_changed


@jit.elidable
def stable_length(source):
    source.is_watched = True
    return len(source.stored)


@always_inline
def item_of(source, index):
    """The index has been checked against the list's `length`."""
    if is_stable(source) and jit.isconstant(index):
        return _stable_item(source, index)
    return source.stored[index]


@jit.elidable
def _stable_item(source, index):
    return source.stored[index]
