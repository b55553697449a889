"""Classes as values: their members, their order of lookup, and the test for a subclass."""
from kindling.python3 import py
from kindling.python3.model.instances import Instance
from kindling.python3.model.names import is_special
from kindling.python3.model.shapes import CACHES, Cell, Shape
from rpython.rlib import jit
from rpython.rlib.objectmodel import always_inline

_unchecked_ = True

# What a sequence pattern and a mapping pattern accept.
MATCHES_NEITHER, MATCHES_SEQUENCE, MATCHES_MAPPING = range(3)

_NO_NAMES = []


class Type(Instance):
    """A class. Its attributes are its `members`, and its slots stay unused."""
    _immutable_fields_ = ['bases', 'mro?[*]', 'is_linear?', 'instance_shape', 'layout', 'has_dict',
                          'is_abstract?', 'has_class_attribute?', 'has_plain_checks?', 'match_kind?', 'shortcut']

    is_builtin = False

    def __init__(self, metatype, name, bases, has_dict, layout):
        Instance.__init__(self, Shape(metatype or self, self))
        self.name = name
        self.qualified_name = name
        self.bases = bases
        self.members = {}
        self.instance_shape = Shape(self)
        self.has_dict = has_dict
        # The built-in type that makes its instances.
        self.layout = layout
        self.is_abstract = False
        self.has_class_attribute = False
        # Whether `isinstance` may pass over the hooks of its metaclass.
        self.has_plain_checks = not self.is_builtin and metatype.is_builtin
        self.match_kind = MATCHES_NEITHER
        # The function that a call of exactly this type is, in place of `__new__` and `__init__`.
        self.shortcut = None
        # Whether any entry depends on its members.
        self.has_been_searched = False
        self.subclasses = None
        self.is_base = not self.is_builtin
        # Whether messages give its module, as they do for a class that CPython has in C.
        self.is_named_in_full = self.is_builtin
        # The names of the members that `pruning` has dropped.
        self.left_out = _NO_NAMES

    def set_mro(self, mro):
        self.mro = mro
        is_linear = True
        for cls in mro:
            is_linear = is_linear and len(cls.bases) <= 1
        self.is_linear = is_linear

    def find_cell(self, text):
        for cls in self.mro:
            cls.has_been_searched = True
            cell = cls.members.get(text, None)
            if cell is not None:
                return cell
        return None

    def find(self, text):
        cell = self.find_cell(text)
        return None if cell is None else cell.value

    def own_member(self, text):
        cell = self.members.get(text, None)
        return None if cell is None else cell.value

    def overrides(self, text):
        from kindling.python3.model.descriptors import is_slot_wrapper
        member = self.find(text)
        return member is not None and not is_slot_wrapper(member, text)

    def gives_unbound(self, cell):
        """Whether reading the member through the class gives its value as it is."""
        from kindling.python3.model.descriptors import is_plain
        return isinstance(cell.value, py.Function) or is_plain(cell.value)

    def own_attribute(self, entry, name):
        from kindling.python3.model.descriptors import bind
        return None if entry.own is None else bind(entry.own.value, None, self)

    def store_attribute(self, entry, name, value):
        if self.is_builtin:
            raise py.error('TypeError', "cannot set '%s' attribute of immutable type '%N'",
                           name.text, self)
        return self.store_member(name.text, value)

    def store_member(self, text, value):
        from kindling.python3.model.descriptors import is_plain
        cell = self.members.get(text, None)
        if value is None:
            if cell is None:
                return False
            del self.members[text]
        elif cell is None:
            self.members[text] = Cell(value)
        else:
            keeps_meaning = is_plain(cell.value) and is_plain(value) and not is_special(text)
            cell.value = value
            if keeps_meaning:
                return True
        if self.has_been_searched:
            CACHES.invalidate()
        return True

    def as_dict(self):
        """A copy of the members."""
        table = py.Dict()
        for text, cell in self.members.items():
            table.store(py.Str(text), cell.value)
        return table

    def module_name(self):
        module = self.own_member(u'__module__')
        return module.value if isinstance(module, py.Str) else u'builtins'

    def dotted_name(self):
        module = self.module_name()
        return self.qualified_name if module == u'builtins' else module + u'.' + self.qualified_name

    def name_in_messages(self):
        return self.dotted_name() if self.is_named_in_full else self.name

    def repr(self):
        return u"<class '%s'>" % self.dotted_name()

    def call(self, arguments, keywords):
        from kindling.python3.model.construction import construct_from_list
        return construct_from_list(self, arguments, keywords)

    def get_item(self, key):
        from kindling.python3.model.aliases import subscript_class
        return subscript_class(self, key)

    def or_(self, other):
        from kindling.python3.model.aliases import union_of
        return union_of(self, other)

    def ror(self, other):
        from kindling.python3.model.aliases import union_of
        return union_of(other, self)


@always_inline
def type_of(obj):
    if isinstance(obj, Instance):
        return jit.promote(obj.shape).type
    return _type_of_builtin(obj)


def _type_of_builtin(obj):
    if obj.is_customizable:
        return jit.promote(obj.holder().shape).type
    return obj.builtin_class


def is_subtype(cls, base):
    if cls is base:
        return True
    return is_linear_subtype(cls, base) if cls.is_linear else _has_ancestor(cls, base)


@always_inline
def is_linear_subtype(cls, base):
    """With single inheritance, an ancestor stands as far from the end as in its own order."""
    position = len(cls.mro) - len(base.mro)
    return position > 0 and cls.mro[position] is base


@jit.unroll_safe
def _has_ancestor(cls, base):
    for ancestor in cls.mro:
        if ancestor is base:
            return True
    return False
