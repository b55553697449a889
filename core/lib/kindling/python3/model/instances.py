"""Objects that have a shape, and the slots in which they keep their attributes."""
from kindling.python3 import py
from kindling.python3.model.objects import Object
from kindling.python3.model.shapes import HIDDEN, MISSING, NO_SLOT, cached_entry
from kindling.python3.model.stability import HAS_TRACES, note_overwrite
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline, dont_inline

_unchecked_ = True

_INLINE_SLOTS = 5
# Beyond these, an object is being used as a table and gets a dict.
_MOST_SLOTS = 100
_MOST_SUCCESSORS = 100


class Instance(Object):
    _immutable_fields_ = ['shape?'] if HAS_TRACES else []
    is_customizable = True

    def __init__(self, shape):
        self.shape = shape
        self.slot0 = self.slot1 = self.slot2 = self.slot3 = self.slot4 = None
        self.more_slots = None

    def holder(self):
        return self

    @always_inline
    def read(self, slot):
        if slot < 2:
            return self.slot0 if slot == 0 else self.slot1
        if slot < 4:
            return self.slot2 if slot == 2 else self.slot3
        return self.slot4 if slot == 4 else self.more_slots[slot - _INLINE_SLOTS]

    @always_inline
    def write(self, slot, value):
        if slot == 0:
            self.slot0 = value
        elif slot == 1:
            self.slot1 = value
        elif slot == 2:
            self.slot2 = value
        elif slot == 3:
            self.slot3 = value
        elif slot == 4:
            self.slot4 = value
        else:
            self.more_slots[slot - _INLINE_SLOTS] = value

    @dont_inline
    def extend(self, successor, value):
        """Takes a shape with one more slot."""
        slot = successor.size - 1
        self.shape = successor
        if slot < _INLINE_SLOTS:
            self.write(slot, value)
        else:
            self._extend_outside(slot - _INLINE_SLOTS, value)

    @dont_inline
    def _extend_outside(self, index, value):
        if index & 3 == 0:
            self.more_slots = self.more_slots + [None] * 4 if index else [None] * 4
        self.more_slots[index] = value

    def own_attribute(self, entry, name):
        """What the object itself has under a name, or None."""
        if entry.slot != NO_SLOT:
            return self.read(entry.slot)
        if self.shape.dict_slot != NO_SLOT:
            return self.as_dict().lookup_text(name.text)
        return None

    def store_attribute(self, entry, name, value):
        """Sets the object's own attribute, or with None deletes it. False if it could not."""
        if entry.storage_key is None:
            return self.shape.dict_slot != NO_SLOT and store_in(self.as_dict(), name, value)
        key, shape = entry.storage_key, self.shape
        if value is None or entry.slot != NO_SLOT:
            return self.store_slot(key, value)
        if _is_crowded(shape) and not key.startswith(HIDDEN):
            return store_in(self.as_dict(), name, value)
        entry.successor = shape.with_key(key)
        self.extend(entry.successor, value)
        return True

    @jit.dont_look_inside
    def store_slot(self, key, value):
        slot = self.shape.slot_of(key)
        if value is None:
            if slot == NO_SLOT:
                return False
            self.rebuild(self.shape.type, [item for item in self.items() if item[0] != key])
        elif slot == NO_SLOT:
            self.extend(self.shape.with_key(key), value)
        else:
            note_overwrite(self.shape.field_of(key))
            self.write(slot, value)
        return True

    def items(self):
        keys = self.shape.keys()
        return [(keys[slot], self.read(slot)) for slot in range(len(keys))]

    def attribute_items(self):
        """What `__dict__` would have, without making that."""
        if self.shape.dict_slot != NO_SLOT:
            table = self.as_dict()
            return [(key, table.lookup(key)) for key in table.key_list()]
        return [(py.Str(key), value) for key, value in self.items() if not key.startswith(HIDDEN)]

    def rebuild(self, cls, items):
        for key in self.shape.keys():
            note_overwrite(self.shape.field_of(key))
        Instance.__init__(self, cls.instance_shape)
        for key, value in items:
            self.extend(self.shape.with_key(key), value)

    def as_dict(self):
        """`__dict__`. From the first call on, the attributes live there."""
        if self.shape.dict_slot == NO_SLOT:
            table = py.Dict()
            for key, value in self.attribute_items():
                table.store(key, value)
            self.replace_dict(table)
        table = self.read(self.shape.dict_slot)
        assert isinstance(table, py.Dict)
        return table

    def replace_dict(self, table):
        members = [item for item in self.items() if item[0].startswith(HIDDEN)]
        self.rebuild(self.shape.type, members)
        self.store_slot(HIDDEN, table)


def _is_crowded(shape):
    successors = shape.successors
    has_many_successors = successors is not None and len(successors) > _MOST_SUCCESSORS
    return shape.size >= _MOST_SLOTS or has_many_successors


def store_in(table, name, value):
    if value is None:
        return table.remove(py.Str(name.text)) is not None
    table.store(py.Str(name.text), value)
    return True


@always_inline
def shape_of(obj):
    """The shape that says what a name means for any object, a function's own attributes aside."""
    if isinstance(obj, Instance):
        return obj.shape
    if obj.is_customizable:
        return obj.holder().shape
    return obj.builtin_class.instance_shape


@always_inline
def quick_entry(obj, name):
    """The entry or MISSING, with no call. The object is known not to be None afterwards."""
    if isinstance(obj, Instance):
        return cached_entry(obj.shape, name)
    return MISSING if obj.is_customizable else cached_entry(obj.builtin_class.instance_shape, name)
