"""Functions, whether written in Python or built in, and methods that are bound to an object."""
from kindling.python3 import py
from kindling.python3.model.instances import Instance
from kindling.python3.model.objects import EQ, NE, Object

# A function of more parameters takes them in a list.
MOST_DIRECT = 5
ENTRIES = ['entry%d' % count for count in range(MOST_DIRECT + 1)]


class Signature(object):
    """`names` has the positional parameters, then the keyword-only ones. `*` and `**` follow."""
    _immutable_fields_ = ['names[*]', 'positional_only', 'positional', 'has_rest', 'has_named',
                          'size']

    def __init__(self, names, positional_only, positional, has_rest, has_named, starred_names=None):
        self.names = names
        # Those of `*` and `**`, for a function in Python.
        self.starred_names = starred_names
        self.positional_only = positional_only
        self.positional = positional
        self.has_rest = has_rest
        self.has_named = has_named
        self.size = len(names) + int(has_rest) + int(has_named)


class Code(object):
    """What the functions of one `def` share. An entry takes the function, then its parameters."""
    _immutable_fields_ = ['signature', 'direct_counts', 'list_entry', 'owner'] + ENTRIES

    def __init__(self, name, qualified_name, signature, module=None, doc=None):
        self.name = name
        self.qualified_name = qualified_name
        self.signature = signature
        self.module = module
        self.doc = doc
        # A bit for each number of positional arguments that can go straight to an entry.
        self.direct_counts = 0
        self.entry0 = self.entry1 = self.entry2 = self.entry3 = self.entry4 = self.entry5 = None
        self.list_entry = None
        # The type that a built-in method belongs to.
        self.owner = None
        self.is_slot_wrapper = False
        self.is_constructor = False

    def set_entry(self, entry):
        """At import time: gives the entry that takes all parameters."""
        signature = self.signature
        if signature.size > MOST_DIRECT:
            self.list_entry = entry
        elif signature.size == signature.positional:
            self.set_direct_entry(signature.size, entry)
        else:
            setattr(self, ENTRIES[signature.size], entry)

    def take_entries(self, other):
        for field in ENTRIES:
            setattr(self, field, getattr(other, field))

    def set_direct_entry(self, count, entry):
        setattr(self, ENTRIES[count], entry)
        self.direct_counts |= 1 << count


class Function(Object):
    """`captured` has what a closure uses of outer scopes. `defaults` is None, or has an item for
    each of the signature's names, which is None for a parameter that is required."""
    _immutable_fields_ = ['code', 'captured[*]', 'defaults?[*]']

    binds = True
    is_builtin = False

    def __init__(self, code, captured=None, defaults=None):
        self.code = code
        self.captured = captured
        self.defaults = defaults
        self.attributes = None
        # `__name__` and its like, by name, where the program has assigned them.
        self.metadata = None

    def holder(self):
        return self.attributes

    def writable_holder(self):
        if self.attributes is None and not self.is_builtin:
            self.attributes = Instance(self.builtin_class.instance_shape)
        return self.attributes

    def assigned(self, key):
        return None if self.metadata is None else self.metadata.get(key, None)

    def set_metadata(self, key, value):
        if self.metadata is None:
            self.metadata = {}
        self.metadata[key] = value

    def qualified_name(self):
        assigned = self.assigned(u'__qualname__')
        return assigned.value if isinstance(assigned, py.Str) else self.code.qualified_name

    def repr(self):
        return u'<function %s at %s>' % (self.qualified_name(), self.address())

    def call(self, arguments, keywords):
        from kindling.python3.model.calls import call_function
        return call_function(self, arguments, keywords)

    def bind(self, instance, owner):
        return self if instance is None else Method(self, instance)


class BuiltinFunction(Function):
    binds = False
    is_builtin = True

    def repr(self):
        return u'<built-in function %s>' % self.code.name

    def bind(self, instance, owner):
        return self


class BuiltinMethod(Function):
    is_builtin = True

    def repr(self):
        kind = u'slot wrapper' if self.code.is_slot_wrapper else u'method'
        return u"<%s '%s' of '%s' objects>" % (kind, self.code.name, self.code.owner.dotted_name())

    def bind(self, instance, owner):
        return self if instance is None else BoundBuiltin(self, instance)


class Method(Object):
    _immutable_fields_ = ['function', 'receiver']

    def __init__(self, function, receiver):
        self.function = function
        self.receiver = receiver

    def repr(self):
        name = py.find_attr(self.function, u'__qualname__')
        return u'<bound method %s of %s>' % (u'?' if name is None else py.str(name),
                                             py.repr(self.receiver))

    def call(self, arguments, keywords):
        return py.call_list(self.function, [self.receiver] + arguments, keywords)

    def compare(self, operator, other):
        if not isinstance(other, Method) or (operator != EQ and operator != NE):
            return None
        is_same = py.is_same(self.receiver, other.receiver) and self.function is other.function
        return py.new_bool(is_same == (operator == EQ))

    def hash(self):
        return Object.hash(self.function)


class BoundBuiltin(Method):
    def repr(self):
        function = self.function
        assert isinstance(function, Function)
        return u'<built-in method %s of %s object at %s>' % (
            function.code.name, py.type_of(self.receiver).dotted_name(), self.receiver.address())
