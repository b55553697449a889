"""Shapes, which say where an object's attributes are, and cache what a name means for it.

Objects of one class that got the same attributes in the same order share a shape. Each shape has a
table of entries, indexed by a name's number, so a use of an attribute costs the same however many
classes meet at it. A change to a class empties all tables. In a trace the shape is a constant, and
so is the entry.
"""
from kindling.intrinsics import get_item
from kindling.python3 import py
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline, dont_inline, instantiate

_unchecked_ = True

NO_SLOT = -1
# The key of the slot that holds `__dict__`. That of a member of `__slots__` starts with it too.
HIDDEN = u'\0'

# So many shapes may have entries at once. This is all that keeps a dropped class alive.
_MOST_CACHING_SHAPES = 4096
_MOST_ENTRIES_BY_TEXT = 4096


class Cell(object):
    """Holds a member of a class or a global, so that entries outlive a change of its value."""
    _immutable_fields_ = ['value?']

    def __init__(self, value):
        self.value = value


class Entry(object):
    """What one name means for the objects of one shape."""
    _immutable_fields_ = ['member', 'is_data_descriptor', 'special', 'slot', 'own', 'read_slot',
                          'read_cell', 'method', 'storage_key', 'is_write_hooked', 'successor?',
                          'is_default', 'field']

    def __init__(self, shape, text):
        from kindling.python3.model import descriptors
        cls = shape.type
        member = cls.find_cell(text)
        value = None if member is None else member.value
        is_data = value is not None and descriptors.is_data_descriptor(value)
        key = text if cls.has_dict and shape.is_slotted() and not is_data else None
        if isinstance(value, descriptors.SlotMember) and py.is_subtype(cls, value.owner):
            key = value.key
        field = None if key is None else shape.field_of(key)
        slot = NO_SLOT if field is None else field.size - 1
        own = None if shape.owner is None else shape.owner.find_cell(text)

        read_slot, read_cell, method = NO_SLOT, None, None
        if not cls.overrides(u'__getattribute__'):
            read_slot = slot
            if own is not None:
                if not is_data and shape.owner.gives_unbound(own):
                    read_cell = own
            elif value is not None and slot == NO_SLOT and shape.is_slotted():
                if descriptors.is_plain(value):
                    read_cell = member
                elif isinstance(value, py.Function) and value.binds:
                    method = value

        # The class's member, and the cell of a class or a module that is the object itself.
        self.member = member
        self.own = own
        self.is_data_descriptor = is_data
        # The member as a special method: None also if it only stands for a method of Object.
        self.special = None if value is None or descriptors.is_slot_wrapper(value, text) else value
        self.is_default = self.special is None
        # The key and the index of the object's own slot.
        self.storage_key = key
        self.slot = slot
        self.field = field
        # At most one of these three is set, and then it is all that a read needs.
        self.read_slot = read_slot
        self.read_cell = read_cell
        self.method = method
        self.is_write_hooked = cls.overrides(u'__setattr__')
        # The shape after a first assignment, once one has been made.
        self.successor = None


# Stands in a table for an entry that is not there. Each short way passes it by.
MISSING = instantiate(Entry)
MISSING.member = MISSING.own = MISSING.special = MISSING.read_cell = MISSING.method = None
MISSING.storage_key = MISSING.field = MISSING.successor = None
MISSING.slot = MISSING.read_slot = NO_SLOT
MISSING.is_data_descriptor = MISSING.is_write_hooked = MISSING.is_default = False
_NO_ENTRIES = []


class Shape(object):
    """`owner` is the class or the module that has this shape alone, and keeps cells."""
    _immutable_fields_ = ['type', 'owner', 'parent', 'key', 'size', 'dict_slot', 'is_overwritten?']

    def __init__(self, cls, owner=None, parent=None, key=None):
        self.type = cls
        self.owner = owner
        self.parent = parent
        self.key = key
        size, dict_slot = 0, NO_SLOT
        if parent is not None:
            size = parent.size + 1
            dict_slot = parent.size if key == HIDDEN else parent.dict_slot
        self.size = size
        self.dict_slot = dict_slot
        self.is_overwritten = False
        self.successors = None
        self.entries = _NO_ENTRIES
        self.entries_by_text = None

    def is_slotted(self):
        return self.owner is None and self.dict_slot == NO_SLOT

    def field_of(self, key):
        """The shape that added a key, or None."""
        shape = self
        while shape.parent is not None:
            if shape.key == key:
                return shape
            shape = shape.parent
        return None

    def slot_of(self, key):
        field = self.field_of(key)
        return NO_SLOT if field is None else field.size - 1

    def keys(self):
        keys = [HIDDEN] * self.size
        shape = self
        while shape.parent is not None:
            keys[shape.size - 1] = shape.key
            shape = shape.parent
        return keys

    def with_key(self, key):
        if self.successors is None:
            self.successors = {}
        successor = self.successors.get(key, None)
        if successor is None:
            successor = self.successors[key] = Shape(self.type, None, self, key)
        return successor

    @dont_inline
    def find_entry(self, text, number):
        if self.entries_by_text is None or len(self.entries_by_text) > _MOST_ENTRIES_BY_TEXT:
            CACHES.add(self)
            self.entries_by_text = {}
        entry = self.entries_by_text.get(text, None)
        if entry is None:
            entry = self.entries_by_text[text] = Entry(self, text)
        if number:
            if number >= len(self.entries):
                self.entries = self.entries + [MISSING] * (number + 16 - len(self.entries))
            self.entries[number] = entry
        return entry


class Version(object):
    pass


class Caches(object):
    """The shapes that have entries."""
    _immutable_fields_ = ['version?']

    def __init__(self):
        self.shapes = []
        self.version = Version()

    def add(self, shape):
        if len(self.shapes) >= _MOST_CACHING_SHAPES:
            self._empty()
        self.shapes.append(shape)

    def _empty(self):
        for shape in self.shapes:
            shape.entries = _NO_ENTRIES
            shape.entries_by_text = None
        self.shapes = []

    def invalidate(self):
        self._empty()
        self.version = Version()


CACHES = Caches()


@jit.elidable
def _entry_of_version(shape, text, version):
    return shape.find_entry(text, 0)


@always_inline
def cached_entry(shape, name):
    """The entry or MISSING, with no call."""
    if jit.we_are_jitted():
        return _entry_of_version(jit.promote(shape), name.text, CACHES.version)
    entries = shape.entries
    return get_item(entries, name.number) if name.number < len(entries) else MISSING


def entry_of(shape, name):
    entry = cached_entry(shape, name)
    if entry is not MISSING:
        return entry
    return shape.find_entry(name.text, name.number)
