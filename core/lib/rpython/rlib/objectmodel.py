"""Specialization, inlining, hashes and the other things that have no spelling in Python."""
from kindling import intrinsics
from kindling.intrinsics import (
    copy_function, generic, inline, is_a, is_known as is_annotation_constant, we_are_translated)


def _marker(name, value):
    def decorate(func):
        setattr(func, name, value)
        return func
    return decorate


def _specializer(kind):
    def decorator(*positions):
        suffix = '(%s)' % ','.join(map(str, positions)) if positions else ''
        return _marker('_annspecialcase_', 'specialize:' + kind + suffix)
    return staticmethod(decorator)


class specialize(object):
    """Decorators that give a function several copies, each typed on its own."""
    arg = _specializer('arg')
    arg_or_var = _specializer('arg_or_var')
    argtype = _specializer('argtype')
    arglistitemtype = _specializer('arglistitemtype')
    call_location = _specializer('call_location')
    memo = _specializer('memo')
    ll = _specializer('ll')
    ll_and_arg = _specializer('ll_and_arg')


always_inline = _marker('_always_inline_', True)
dont_inline = _marker('_dont_inline_', True)
try_inline = _marker('_always_inline_', 'try')
not_rpython = _marker('_not_rpython_', True)
we_are_translated_to_c = we_are_translated


def enforceargs(*types, **named):
    """Each argument is taken as the type that is declared for it, or refused."""
    named.pop('typecheck', None)
    if types and named:
        raise TypeError("`enforceargs` takes types by position or by name, but not both")

    def decorate(func):
        names = func.func_code.co_varnames[:func.func_code.co_argcount]
        func._annenforceargs_ = types or tuple(map(named.get, names))
        return func
    return decorate


never_allocate = _marker('_never_allocate_', True)
NOT_CONSTANT = object()


@inline
def instantiate(cls, nonmovable=False):
    """No program can see an address, so none can tell that the instance moves."""
    return intrinsics.instantiate(cls)


@inline
def int_to_bytearray(i):
    return bytearray(str(i))


class _FixedOptions(object):
    """A group of the driver's options, as constants. One that was never set is False."""

    def __init__(self, options):
        for name, value in options.__dict__.items():
            if isinstance(value, type(options)):
                value = _FixedOptions(value) if value.__dict__ else False
            setattr(self, name, value)

    def __getattr__(self, name):
        if name.startswith('_'):
            raise AttributeError(name)
        return False

    def _freeze_(self):
        return True


@specialize.memo()
def _translated_config():
    from _driver import driver
    return _FixedOptions(driver.config)


def fetch_translated_config():
    return _translated_config() if we_are_translated() else None


def revdb_flag_io_disabled():
    """There is no reverse debugger."""
    return False


revdb_enabled = revdb_flag_io_disabled


class UnboxedValue(object):
    """A mixin for a class with one integer, the name in its `__slots__`. It is boxed all the same."""

    _mixin_ = True
    __slots__ = ()

    def __init__(self, value):
        setattr(self, _only_slot(self.__class__), value)

    def get_untagged_value(self):
        return getattr(self, _only_slot(self.__class__))


@specialize.memo()
def _only_slot(cls):
    return cls.__slots__ if isinstance(cls.__slots__, str) else cls.__slots__[0]


def import_from_mixin(M, special_methods=('__init__', '__del__')):
    """In a class's body: copies the members of `M` and of its bases into it."""
    import sys
    body = sys._getframe(1).f_locals
    members = {}
    immutable_fields = []
    for base in reversed(getattr(M, '__mro__', (M,))):
        if base is not object:
            members.update(base.__dict__)
            immutable_fields[:0] = base.__dict__.get('_immutable_fields_', [])
    members.pop('_immutable_fields_', None)
    members.pop('_mixin_', None)
    for name, member in members.items():
        if name.startswith('__') and name.endswith('__') and name not in special_methods:
            continue
        if name in body:
            raise TypeError("%s is both in this class and in the mixin %s" % (name, M.__name__))
        body[name] = _copy_member(member)
    if immutable_fields:
        body['_immutable_fields_'] = list(body.get('_immutable_fields_', [])) + immutable_fields


def _copy_member(member):
    if isinstance(member, (staticmethod, classmethod)):
        return type(member)(_copy_member(member.__func__))
    if isinstance(member, type(_copy_member)):
        return copy_function(member, member.__name__)
    return member


# Hashes and identities

@inline
def compute_hash(x):
    from kindling import public_hashes
    return public_hashes.hash_of(x)


@inline
def compute_identity_hash(x):
    if we_are_translated():
        from kindling.identity import identity_hash
        return identity_hash(x)
    return object.__hash__(x)


@inline
def compute_unique_id(x):
    if we_are_translated():
        from kindling.identity import unique_id
        return unique_id(x)
    return id(x)


current_object_addr_as_int = compute_identity_hash


# Advice that changes no result

@inline
def keepalive_until_here(*values):
    if we_are_translated() and len(values) > 0:
        _keep_alive(values[0])
        keepalive_until_here(*values[1:])


@dont_inline
@generic
def _keep_alive(value):
    from kindling.intrinsics import address_of, raw_store
    if is_a(value, 'instance', 'pointer'):
        raw_store('u32', _UNREAD_CELL, address_of(value))
_keep_alive._jit_look_inside_ = False

# Below the run time's first cell.
_UNREAD_CELL = 0xf8


@always_inline
def likely(condition):
    return condition


unlikely = likely


@inline
def free_non_gc_object(obj):
    """Every object is collected here."""


@specialize.call_location()
def newlist_hint(sizehint=0):
    return []


@inline
def resizelist_hint(l, sizehint):
    pass


@inline
def list_get_physical_size(l):
    if we_are_translated():
        from kindling.lists import items_of
        return len(items_of(l))
    return len(l)


@inline
def prepare_dict_update(dict, n_elements):
    pass


# Dicts

class r_dict(object):
    """A dict with its own equality and hash. This class is what it is at import time."""

    _intrinsic_ = 'r_dict'

    def __init__(self, key_eq, key_hash, force_non_null=False, simple_hash_eq=False):
        from collections import OrderedDict
        self.key_eq = key_eq
        self.key_hash = key_hash
        self._entries = OrderedDict()

    def __len__(self):
        return len(self._entries)

    def __getitem__(self, key):
        return self._entries[_Key(self, key)]

    def __setitem__(self, key, value):
        self._entries[_Key(self, key)] = value

    def __delitem__(self, key):
        del self._entries[_Key(self, key)]

    def __contains__(self, key):
        return _Key(self, key) in self._entries

    def __iter__(self):
        return (wrapped.key for wrapped in self._entries)

    iterkeys = __iter__

    def itervalues(self):
        return self._entries.itervalues()

    def iteritems(self):
        return ((wrapped.key, value) for wrapped, value in self._entries.iteritems())

    def keys(self):
        return [wrapped.key for wrapped in self._entries]

    def values(self):
        return self._entries.values()

    def items(self):
        return zip(self.keys(), self.values())

    def get(self, key, default=None):
        return self._entries.get(_Key(self, key), default)

    def setdefault(self, key, default=None):
        return self._entries.setdefault(_Key(self, key), default)

    def pop(self, key, *default):
        return self._entries.pop(_Key(self, key), *default)

    def popitem(self):
        wrapped, value = self._entries.popitem()
        return wrapped.key, value

    def clear(self):
        self._entries.clear()

    def update(self, other):
        for key, value in other.items():
            self[key] = value

    def copy(self):
        result = r_dict(self.key_eq, self.key_hash)
        result.update(self)
        return result


r_ordereddict = r_dict


class _Key(object):
    def __init__(self, owner, key):
        self.key_eq = owner.key_eq
        self.hash = owner.key_hash(key)
        self.key = key

    def __hash__(self):
        return hash(self.hash)

    def __eq__(self, other):
        return bool(self.key_eq(self.key, other.key))


_NO_DEFAULT = object()


def dict_to_switch(d, inline=True, default=_NO_DEFAULT):
    """A function that looks a key up in the dict as it is now, by comparisons."""
    from rpython.rlib.unroll import unrolling_iterable
    entries = unrolling_iterable(d.items())

    def lookup(query):
        for key, value in entries:
            if query == key:
                return value
        if default is _NO_DEFAULT:
            raise KeyError(query)
        return default
    return always_inline(lookup) if inline else lookup


@specialize.call_location()
def reversed_dict(d):
    keys = d.keys()
    keys.reverse()
    return keys


@specialize.call_location()
def move_to_end(d, key, last=True):
    """Moving a key to the front takes time in proportion to the dict's size."""
    value = d.pop(key)
    if last:
        d[key] = value
    else:
        rest = d.copy()
        d.clear()
        d[key] = value
        d.update(rest)


@specialize.call_location()
def delitem_if_value_is(d, key, value):
    if key in d and d[key] is value:
        del d[key]


@specialize.call_location()
def iterkeys_with_hash(d):
    return iter([(key, _hash_in(d, key)) for key in d])


@specialize.call_location()
def iteritems_with_hash(d):
    return iter([(key, value, _hash_in(d, key)) for key, value in d.iteritems()])


@inline
def _hash_in(d, key):
    if not we_are_translated():
        return getattr(d, 'key_hash', compute_hash)(key)
    if is_a(d, 'r_dict'):
        return intrinsics.get_field(d, 'hash')(key)
    return compute_hash(key)


# These take a hash that the caller knows. Strings keep theirs, so it is simply found again.

@specialize.call_location()
def contains_with_hash(d, key, h):
    return key in d


@specialize.call_location()
def getitem_with_hash(d, key, h):
    return d[key]


@specialize.call_location()
def setitem_with_hash(d, key, h, value):
    d[key] = value


@specialize.call_location()
def delitem_with_hash(d, key, h):
    del d[key]
