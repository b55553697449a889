"""The methods that CPython generates as source, for dataclasses and named tuples.

Each is a function that captures a *plan*, and whose entry is one of the few here.
"""
from kindling.python3 import py
from kindling.python3.model import attributes
from kindling.python3.model.functions import MOST_DIRECT, Code, Function, Signature
from kindling.python3.model.instances import Instance
from kindling.python3.model.names import numbered_at_run_time
from kindling.python3.model.objects import Object
from kindling.python3.model.shapes import entry_of
from kindling.python3.modules._model import MODULE
from rpython.rlib import jit


class _Plan(Object):
    def run(self, values):
        raise NotImplementedError


def _run(callee, values):
    plan = jit.promote(callee.captured[0])
    assert isinstance(plan, _Plan)
    return plan.run(values)


def _function(plan, qualified_name, names, keyword_only=0, defaults=None):
    signature = Signature(names, 0, len(names) - keyword_only, False, False)
    code = Code(qualified_name[qualified_name.rfind(u'.') + 1:], qualified_name, signature,
                py.STATE.running_module)
    code.entry1 = _entry1
    code.entry2 = _entry2
    code.entry3 = _entry3
    code.entry4 = _entry4
    code.entry5 = _entry5
    if len(names) > MOST_DIRECT:
        code.list_entry = _run
    elif not keyword_only:
        code.direct_counts = 1 << len(names)
    if defaults is None or py.length(defaults) == 0:
        return Function(code, [plan])
    assert isinstance(defaults, py.Dict)
    return Function(code, [plan], [defaults.lookup_text(name) for name in names])


_entry1 = lambda callee, a: _run(callee, [a])
_entry2 = lambda callee, a, b: _run(callee, [a, b])
_entry3 = lambda callee, a, b, c: _run(callee, [a, b, c])
_entry4 = lambda callee, a, b, c, d: _run(callee, [a, b, c, d])
_entry5 = lambda callee, a, b, c, d, e: _run(callee, [a, b, c, d, e])


def _texts(names):
    return [py.str(name) for name in py.to_list(names)]


class _Store(object):
    """`parameter` counts `self` too, and is 0 for a field that has none."""
    _immutable_fields_ = ['name', 'parameter', 'factory', 'default']

    def __init__(self, row):
        name, index, factory, default = py.to_list(row)
        self.name = numbered_at_run_time(py.str(name))
        self.parameter = py.to_index(index) + 1
        self.factory = None if factory is py.NONE else factory
        self.default = default


class _Initializer(_Plan):
    _immutable_fields_ = ['stores[*]', 'is_frozen', 'passed_on[*]']

    def __init__(self, stores, is_frozen, passed_on):
        self.stores = stores
        self.is_frozen = is_frozen
        self.passed_on = passed_on

    @jit.unroll_safe
    def run(self, values):
        obj = values[0]
        for store in self.stores:
            value = values[store.parameter] if store.parameter else store.default
            if store.factory is not None and value is store.default:
                value = py.call(store.factory)
            self._set(obj, store.name, value)
        if self.passed_on is not None:
            py.call_list(py.get_attr(obj, u'__post_init__'),
                         [values[index + 1] for index in self.passed_on], None)
        return py.NONE

    def _set(self, obj, name, value):
        if isinstance(obj, Instance):
            entry = entry_of(obj.shape, name)
            if (self.is_frozen or not entry.is_write_hooked) and attributes.quick_write(obj, entry,
                                                                                        value):
                return
        if self.is_frozen:
            attributes.write_plainly(obj, name, value)
        else:
            attributes.write(obj, name, value)


@MODULE.function
def data_init(qualified_name, parameters, keyword_only, defaults, stores, is_frozen, post_init):
    """`stores` has `(field, index of its parameter or -1, factory or None, default)`."""
    passed_on = None if post_init is py.NONE else [py.to_index(it) for it in py.to_list(post_init)]
    plan = _Initializer([_Store(row) for row in py.to_list(stores)], py.truth(is_frozen), passed_on)
    names = _texts(parameters)
    receiver = u'__dataclass_self__' if u'self' in names else u'self'
    return _function(plan, py.str(qualified_name), [receiver] + names, py.to_index(keyword_only),
                     defaults)


class _OnFields(_Plan):
    _immutable_fields_ = ['names[*]']

    def __init__(self, names):
        self.names = [numbered_at_run_time(text) for text in _texts(names)]

    @jit.unroll_safe
    def fields(self, obj):
        return [attributes.read(obj, name) for name in self.names]


class _Equality(_OnFields):
    @jit.unroll_safe
    def run(self, values):
        if py.type_of(values[0]) is not py.type_of(values[1]):
            return py.NOT_IMPLEMENTED
        ours, theirs = self.fields(values[0]), self.fields(values[1])
        for index in range(len(self.names)):
            if not py.equal(ours[index], theirs[index]):
                return py.FALSE
        return py.TRUE


class _Hash(_OnFields):
    def run(self, values):
        return py.Int(py.Tuple(self.fields(values[0])).hash())


@MODULE.function
def data_eq(names):
    return _function(_Equality(names), u'__eq__', [u'self', u'other'])


@MODULE.function
def data_hash(names):
    return _function(_Hash(names), u'__hash__', [u'self'])


class _TupleMaker(_Plan):
    def run(self, values):
        cls = values[0]
        if not isinstance(cls, py.Type) or not py.is_subtype(cls, py.TUPLE):
            raise py.error('TypeError', "tuple.__new__(%R): it is not a subtype of tuple", cls)
        return py.make(py.Tuple, cls, values[1:])


@MODULE.function
def tuple_new(qualified_name, names, defaults):
    return _function(_TupleMaker(), py.str(qualified_name), [u'_cls'] + _texts(names), 0, defaults)


class _TupleGetter(Object):
    _immutable_fields_ = ['index', 'doc']
    is_data_descriptor = True

    def __init__(self, index, doc):
        self.index = index
        self.doc = doc

    def repr(self):
        return u'_tuplegetter(%d, %s)' % (self.index, py.repr(self.doc))

    def bind(self, instance, owner):
        if instance is None:
            return self
        if not isinstance(instance, py.Tuple):
            raise py.error('TypeError', "descriptor for index '%d' for tuple subclasses doesn't "
                           "apply to '%T' object", self.index, instance)
        if self.index >= len(instance.items):
            raise py.error('IndexError', "tuple index out of range")
        return instance.items[self.index]

    def assign(self, instance, value):
        raise py.error('AttributeError', "can't %s attribute", 'delete' if value is None else 'set')


py.builtin_type('_collections._tuplegetter',
                _TupleGetter).getter(name='__doc__')(lambda self: self.doc)


@MODULE.function
def tuple_getter(index, doc):
    return _TupleGetter(py.to_index(index), doc)
