"""The methods of `object` and `type`."""
from kindling.python3 import py
from kindling.python3.model import attributes, classes, comparisons, construction, slots
from kindling.python3.model.calls import call_with_named
from kindling.python3.model.definition import OBJECT, TYPE
from kindling.python3.model.descriptors import bind
from kindling.python3.model.names import Name, is_mentioned, name
from kindling.python3.model.objects import Object
from kindling.python3.model.types import Type


def _default(cls, signature=None, is_always_kept=False):
    """Defines a special method that does what the run time does for a class that lacks it."""
    def define(function):
        if is_always_kept or is_mentioned(function.__name__):
            slots.add_wrapper(cls, function.__name__, function, signature)
    return define


def _has_arguments(rest, named):
    return len(rest.items) > 0 or (named is not None and named.length() > 0)


if is_mentioned('__new__'):
    @OBJECT.constructor('cls, /, *rest, **named')
    def new_object(cls, rest, named):
        if _has_arguments(rest, named):
            if construction.member_of(cls, name('__new__')) is not None:
                raise py.error('TypeError', "object.__new__() takes exactly one argument "
                               "(the type to instantiate)")
            if construction.member_of(cls, name('__init__')) is None:
                raise py.error('TypeError', "%N() takes no arguments", cls)
        return construction.new_instance(cls)

    OBJECT.own_member(u'__new__').code.is_slot_wrapper = True


@_default(OBJECT, 'self, /, *rest, **named')
def __init__(self, rest, named):
    cls = py.type_of(self)
    if _has_arguments(rest, named) and construction.member_of(cls, name('__init__')) is not None:
        raise py.error('TypeError', "object.__init__() takes exactly one argument "
                       "(the instance to initialize)")


@_default(OBJECT)
def __repr__(self):
    return py.Str(Object.repr(self))


@_default(OBJECT)
def __str__(self):
    return py.Str(Object.str(self))


@_default(OBJECT)
def __format__(self, spec):
    text = py.text_of(spec, "__format__() argument must be str, not %T")
    return py.Str(Object.format(self, text))


@_default(OBJECT)
def __hash__(self):
    return py.Int(Object.hash(self))


@_default(OBJECT)
def __eq__(self, other):
    return py.TRUE if self is other else py.NOT_IMPLEMENTED


@_default(OBJECT)
def __ne__(self, other):
    return comparisons.negated_equality(self, other) or py.NOT_IMPLEMENTED


def _unordered(self, other):
    return py.NOT_IMPLEMENTED


for _name in filter(is_mentioned, ['__lt__', '__le__', '__gt__', '__ge__']):
    slots.add_wrapper(OBJECT, _name, _unordered)


def attribute_name(text):
    return Name(py.text_of(text, "attribute name must be string, not '%T'"))


@_default(OBJECT)
def __getattribute__(self, text):
    attribute = attribute_name(text)
    value = attributes.read_plainly(self, attribute)
    if value is None:
        raise attributes.no_attribute(self, attribute)
    return value


@_default(OBJECT)
def __setattr__(self, text, value):
    attributes.write_plainly(self, attribute_name(text), value)


@_default(OBJECT)
def __delattr__(self, text):
    attributes.write_plainly(self, attribute_name(text), None)


@OBJECT.class_method('cls, /, **named')
def __init_subclass__(cls, named):
    if named is not None and named.length():
        raise py.error('TypeError', "%s.__init_subclass__() takes no keyword arguments",
                       cls.qualified_name)


@OBJECT.class_method('cls, /, *rest')
def __subclasshook__(cls, rest):
    return py.NOT_IMPLEMENTED


@OBJECT.getter
def __class__(self):
    return py.type_of(self)


@OBJECT.setter
def __class__(self, cls):
    if not isinstance(cls, Type):
        raise py.error('TypeError', "__class__ must be set to a class, not '%T' object",
                       cls or py.NONE)
    old, holder = py.type_of(self), self.holder()
    if old.is_builtin or cls.is_builtin:
        raise py.error('TypeError', "__class__ assignment only supported for mutable types or "
                       "ModuleType subclasses")
    if (old.layout is not cls.layout or old.has_dict != cls.has_dict
            or is_mentioned('__slots__') and not classes.have_same_slots(old, cls)):
        raise py.error('TypeError', "__class__ assignment: '%N' object layout differs from '%N'",
                       cls, old)
    if holder.shape.owner is not None:
        py.unsupported(u"changing the `__class__` of a class or a module")
    holder.rebuild(cls, holder.items())


def dict_of(obj):
    """`obj.__dict__`, or None."""
    holder = obj.writable_holder()
    return holder.as_dict() if holder is not None and py.type_of(obj).has_dict else None


@OBJECT.getter
def __dict__(self):
    table = dict_of(self)
    if table is None:
        raise attributes.no_attribute(self, name('__dict__'))
    return table


@OBJECT.setter
def __dict__(self, table):
    holder = self.writable_holder()
    if holder is None or not py.type_of(self).has_dict or holder.shape.owner is not None:
        raise py.error('AttributeError', "attribute '__dict__' of '%T' objects is not writable",
                       self)
    if not isinstance(table, py.Dict):
        raise py.error('TypeError', "__dict__ must be set to a dictionary, not a '%T'",
                       table or py.NONE)
    holder.replace_dict(table)


def names_of(obj):
    """What `dir` lists by default."""
    names = {}
    for cls in (obj if isinstance(obj, Type) else py.type_of(obj)).mro:
        if not isinstance(obj, py.Module):
            for text in cls.members.keys() + [it.decode('latin-1') for it in cls.left_out]:
                names[text] = None
    holder = obj.holder()
    if holder is not None and not isinstance(obj, Type):
        for key, _ in holder.attribute_items():
            names[py.str(key)] = None
    return py.List([py.Str(text) for text in names])


OBJECT.method(name='__dir__')(names_of)


@TYPE.constructor('cls, /, *rest, **named')
def new_type(metaclass, rest, named):
    if len(rest.items) == 1 and metaclass is TYPE:
        return py.type_of(rest.items[0])
    if len(rest.items) != 3:
        raise py.error('TypeError', "type() takes 1 or 3 arguments")
    class_name, bases, namespace = rest.items
    text = py.text_of(class_name, "type.__new__() argument 1 must be str, not %T")
    if not isinstance(bases, py.Tuple):
        raise py.error('TypeError', "type.__new__() argument 2 must be tuple, not %T", bases)
    if not isinstance(namespace, py.Dict):
        raise py.error('TypeError', "type.__new__() argument 3 must be dict, not %T", namespace)
    winner = classes.most_derived(metaclass, bases.items)
    new = winner.find(u'__new__')
    if winner is not metaclass and new is not TYPE.find(u'__new__'):
        return call_with_named(py.get_attr(winner, u'__new__'), [winner] + rest.items, named)
    return classes.new_class(winner, text, bases.items, namespace, named)


@_default(TYPE, 'self, /, *rest, **named', is_always_kept=True)
def __init__(self, rest, named):
    pass


def _as_class(obj):
    assert isinstance(obj, Type)
    return obj


@_default(TYPE)
def __instancecheck__(self, obj):
    return py.new_bool(py.is_subtype(py.type_of(obj), _as_class(self)))


@_default(TYPE)
def __subclasscheck__(self, cls):
    if not isinstance(cls, Type):
        raise py.error('TypeError', "issubclass() arg 1 must be a class")
    return py.new_bool(py.is_subtype(cls, _as_class(self)))


slots.add_wrappers(TYPE, without=['__getitem__'])


@TYPE.class_method('cls, /, *rest, **named')
def __prepare__(cls, rest, named):
    return py.Dict()


@TYPE.method
def mro(self):
    return py.List([cls for cls in self.mro])


@TYPE.method
def __subclasses__(self):
    return py.List([cls for cls in self.subclasses or []])


TYPE.getter(name='__name__')(lambda self: py.Str(self.name))
TYPE.getter(name='__qualname__')(lambda self: py.Str(self.qualified_name))
TYPE.getter(name='__mro__')(lambda self: py.Tuple([cls for cls in self.mro]))
TYPE.getter(name='__bases__')(lambda self: py.Tuple([cls for cls in self.bases]))
TYPE.getter(name='__base__')(lambda self: self.bases[0] if self.bases else None)
TYPE.getter(name='__dict__')(lambda self: py.MappingProxy(self.as_dict()))


@TYPE.setter
def __name__(self, text):
    self.name = _assigned_text(self, text, '__name__')


@TYPE.setter
def __qualname__(self, text):
    self.qualified_name = _assigned_text(self, text, '__qualname__')


def _assigned_text(cls, text, what):
    if cls.is_builtin:
        raise py.error('TypeError', "cannot set '%s' attribute of immutable type '%N'", what, cls)
    if not isinstance(text, py.Str):
        raise py.error('TypeError', "can only assign string to %N.%s, not '%T'", cls, what,
                       text or py.NONE)
    return text.value


def _own_member(text, default, on_change=None):
    """An attribute of a class that its subclasses don't inherit."""
    key = unicode(text)

    def store(self, value):
        self.store_attribute(None, Name(key), value)
        if on_change is not None:
            on_change(self, value)

    TYPE.getter(name=text)(lambda self: _read_own(self, key) or default(self))
    TYPE.setter(name=text)(store)


def _read_own(cls, key):
    member = None if cls.is_builtin else cls.own_member(key)
    return None if member is None else bind(member, None, cls)


def _new_annotations(cls):
    if cls.is_builtin:
        raise attributes.no_attribute(cls, name('__annotations__'))
    table = py.Dict()
    cls.store_member(u'__annotations__', table)
    return table


def _not_abstract(cls):
    raise py.error('AttributeError', "__abstractmethods__")


def _note_abstract(cls, methods):
    cls.is_abstract = methods is not None and py.truth(methods)


_own_member('__module__', lambda cls: py.Str(cls.module_name()))
_own_member('__doc__', lambda cls: py.NONE)
_own_member('__annotations__', _new_annotations)
_own_member('__abstractmethods__', _not_abstract, _note_abstract)
