"""The protocol of descriptors, and those that the run time itself puts into classes."""
from kindling.python3 import py
from kindling.python3.model.functions import Function
from kindling.python3.model.names import name
from kindling.python3.model.objects import Object
from kindling.python3.model.shapes import HIDDEN, NO_SLOT


def _has(value, text):
    return value.is_customizable and py.type_of(value).overrides(text)


def is_plain(value):
    """Whether a member of a class reads as itself."""
    return not value.is_descriptor and not _has(value, u'__get__')


def is_data_descriptor(value):
    return value.is_data_descriptor or _has(value, u'__set__') or _has(value, u'__delete__')


def is_slot_wrapper(value, text):
    """Whether a member only stands for what the run time does without it."""
    return isinstance(value, Function) and value.code.is_slot_wrapper and value.code.name == text


def bind(member, instance, owner):
    from kindling.python3.model.calls import call, special
    getter = special(member, name('__get__'))
    if getter is None:
        return member.bind(instance, owner)
    return call(getter, member, instance or py.NONE, owner)


def assign(member, instance, value):
    from kindling.python3.model.calls import call_special, special
    method = special(member, name('__delete__') if value is None else name('__set__'))
    if method is None:
        if not member.is_data_descriptor:
            raise py.error('AttributeError', "__delete__" if value is None else "__set__")
        member.assign(instance, value)
    elif value is None:
        call_special(method, member, instance)
    else:
        call_special(method, member, instance, value)


class Accessor(Object):
    """An attribute of a built-in type. Its setter gets None for a deletion."""
    _immutable_fields_ = ['owner', 'name', 'getter', 'setter']
    is_data_descriptor = True

    def __init__(self, owner, text, getter):
        self.owner = owner
        self.name = text
        self.getter = getter
        self.setter = None

    def repr(self):
        return u"<attribute '%s' of '%s' objects>" % (self.name, self.owner.dotted_name())

    def bind(self, instance, owner):
        return self if instance is None else self.getter(self, instance)

    def assign(self, instance, value):
        if self.setter is None:
            raise py.error('AttributeError', "attribute '%s' of '%N' objects is not writable",
                           self.name, self.owner)
        self.setter(self, instance, value)


class SlotMember(Object):
    """An attribute that `__slots__` lists. Entries lead past it, straight to the slot."""
    _immutable_fields_ = ['owner', 'name', 'key']
    is_data_descriptor = True

    def __init__(self, owner, text):
        self.owner = owner
        self.name = text
        self.key = HIDDEN + text

    def repr(self):
        return u"<member '%s' of '%s' objects>" % (self.name, self.owner.name)

    def _holder(self, instance):
        if not py.is_subtype(py.type_of(instance), self.owner):
            raise not_applicable(self.name, self.owner, instance)
        return instance.holder()

    def bind(self, instance, owner):
        if instance is None:
            return self
        holder = self._holder(instance)
        slot = holder.shape.slot_of(self.key)
        if slot == NO_SLOT:
            raise py.error('AttributeError', "'%T' object has no attribute '%s'", instance,
                           self.name)
        return holder.read(slot)

    def assign(self, instance, value):
        if not self._holder(instance).store_slot(self.key, value):
            raise py.error('AttributeError', "%s", self.name)


class Wrapper(Object):
    """`classmethod` and `staticmethod`."""
    _immutable_fields_ = ['function?']

    def __init__(self, function):
        self.function = function

    def repr(self):
        return u'<%s(%s)>' % (py.type_of(self).name, py.repr(self.function))


class ClassMethod(Wrapper):
    def bind(self, instance, owner):
        function = self.function
        if isinstance(function, Function) or is_plain(function):
            return py.Method(function, owner)
        return bind(function, owner, owner)


class StaticMethod(Wrapper):
    def bind(self, instance, owner):
        return self.function

    def call(self, arguments, keywords):
        return py.call_list(self.function, arguments, keywords)


def not_applicable(text, owner, obj):
    return py.error('TypeError', "descriptor '%s' for '%N' objects doesn't apply to a '%T' object",
                    text, owner, obj)
