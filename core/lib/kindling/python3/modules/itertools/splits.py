"""The iterators that make several of one: `groupby` and `tee`."""
from kindling.python3 import py
from kindling.python3.model.objects import Iterator


class GroupBy(Iterator):
    def __init__(self, source, key_function):
        self.source = source
        self.key_function = key_function
        # The item that has been read and not yet given, if any, and its key.
        self.item = self.key = None
        self.group_key = self.group = None

    def look_ahead(self):
        """Whether there is an item."""
        if self.item is None:
            item = py.next_item(self.source)
            if item is None:
                return False
            self.key = item if self.key_function is py.NONE else py.call(self.key_function, item)
            self.item = item
        return True

    def next_item(self):
        self.group = None
        while self.look_ahead():
            if self.group_key is None or not py.equal(self.group_key, self.key):
                self.group_key, self.group = self.key, Group(self)
                return py.Tuple([self.group_key, self.group])
            self.item = None
        return None


class Group(Iterator):
    def __init__(self, parent):
        self.parent = parent

    def next_item(self):
        parent = self.parent
        if parent.group is self and parent.look_ahead() and py.equal(parent.group_key, parent.key):
            item, parent.item = parent.item, None
            return item
        return None


class _Link(object):
    """A place in the items that tees share. The last link has no item yet."""

    def __init__(self):
        self.item = self.following = None
        self.is_being_filled = False


class Tee(Iterator):
    def __init__(self, source, link):
        self.source = source
        self.link = link

    def next_item(self):
        link = self.link
        if link.item is None:
            if link.is_being_filled:
                raise py.error('RuntimeError', "cannot re-enter the tee iterator")
            link.is_being_filled = True
            try:
                link.item = py.next_item(self.source)
            finally:
                link.is_being_filled = False
            if link.item is None:
                return None
            link.following = _Link()
        self.link = link.following
        return link.item


GROUPBY = py.builtin_type('itertools.groupby', GroupBy, is_base=True)
py.builtin_type('itertools._grouper', Group)
TEE = py.builtin_type('itertools._tee', Tee)


@GROUPBY.constructor('cls, /, iterable, key=')
def construct_groupby(cls, iterable, key):
    return py.make(GroupBy, cls, py.iterate(iterable), key or py.NONE)


@TEE.method
def __copy__(self):
    return Tee(self.source, self.link)


def tee_of(iterable, count):
    if count < 0:
        raise py.error('ValueError', "n must be >= 0")
    if count == 0:
        return py.Tuple([])
    source = py.iterate(iterable)
    first = source if isinstance(source, Tee) else Tee(source, _Link())
    return py.Tuple([first if i == 0 else Tee(first.source, first.link) for i in range(count)])
