"""Making a class, and asking whether one derives from another."""
from kindling.python3 import py
from kindling.python3.model.calls import call_special, call_with_named, special
from kindling.python3.model.descriptors import ClassMethod, SlotMember, StaticMethod
from kindling.python3.model.names import is_mentioned, name
from kindling.python3.model.shapes import Cell
from kindling.python3.model.state import STATE
from kindling.python3.model.types import Type, is_subtype, type_of
from rpython.rlib import jit
from rpython.rlib.objectmodel import dont_inline


class Variable(py.Object):
    """A local that a closure shares. `value` is None while it is unbound."""

    def __init__(self, value):
        self.value = value


def build_class(body, class_name, written_bases, named):
    """The `class` statement. The function `body` fills a namespace."""
    bases = _resolved(written_bases)
    metaclass = None if named is None else named.remove(py.Str(u'metaclass'))
    if metaclass is None:
        metaclass = type_of(bases.items[0]) if bases.items else py.TYPE
    if isinstance(metaclass, Type):
        metaclass = most_derived(metaclass, bases.items)
    prepare = None if metaclass is py.TYPE else py.find_attr(metaclass, u'__prepare__')
    namespace = py.Dict()
    if prepare is not None:
        namespace = call_with_named(prepare, [class_name, bases], named)
    py.call(body, namespace)
    if bases is not written_bases:
        py.set_item(namespace, py.Str(u'__orig_bases__'), written_bases)
    return call_with_named(metaclass, [class_name, bases, namespace], named)


def _resolved(bases):
    resolved = []
    is_changed = False
    for base in bases.items:
        method = None if isinstance(base, Type) else py.find_attr(base, u'__mro_entries__')
        if method is None:
            resolved.append(base)
            continue
        entries = py.call(method, bases)
        if not isinstance(entries, py.Tuple):
            raise py.error('TypeError', "__mro_entries__ must return a tuple")
        resolved.extend(entries.items)
        is_changed = True
    return py.Tuple(resolved[:]) if is_changed else bases


def most_derived(metaclass, bases):
    for base in bases:
        other = type_of(base)
        if is_subtype(other, metaclass):
            metaclass = other
        elif not is_subtype(metaclass, other):
            raise py.error('TypeError', "metaclass conflict: the metaclass of a derived class must "
                           "be a (non-strict) subclass of the metaclasses of all its bases")
    return metaclass


def new_class(metaclass, class_name, written_bases, namespace, named):
    """`type.__new__`."""
    bases = [_as_base(base) for base in written_bases] or [py.OBJECT]
    slots = namespace.lookup_text(u'__slots__')
    slot_names = _slot_names(slots, class_name)
    has_dict = slots is None or u'__dict__' in slot_names
    layout = py.OBJECT
    for base in bases:
        has_dict = has_dict or base.has_dict
        if is_subtype(base.layout, layout):
            layout = base.layout
        elif not is_subtype(layout, base.layout):
            raise py.error('TypeError', "multiple bases have instance lay-out conflict")
    if is_mentioned('__slots__') and len(bases) > 1:
        _check_slots_of_bases(bases)
    cls = Type(metaclass, class_name, bases, has_dict, layout)
    cls.set_mro(_linearized(cls))
    _take_members(cls, namespace)
    if metaclass.find(u'mro') is not py.TYPE.find(u'mro'):
        py.unsupported(u'a metaclass with its own `mro`')
    if _claims_a_class(cls):
        # The short way of `isinstance` is only for linear classes.
        cls.has_class_attribute, cls.is_linear = True, False
    for text in slot_names:
        if text in cls.members:
            raise py.error('ValueError', "'%s' in __slots__ conflicts with class variable", text)
        if text != u'__dict__' and text != u'__weakref__':
            cls.members[text] = Cell(SlotMember(cls, text))
    for base in bases:
        cls.match_kind = cls.match_kind or base.match_kind
        if is_mentioned('__subclasses__'):
            base.subclasses = (base.subclasses or []) + [cls]
    _announce(cls, named)
    return cls


def slots_of(cls):
    """The members that `__slots__` has made, in a class and in its bases."""
    slots = []
    for owner in cls.mro:
        for cell in owner.members.values():
            member = cell.value
            if isinstance(member, SlotMember) and member.owner is owner:
                slots.append(member)
    return slots


def _check_slots_of_bases(bases):
    """CPython keeps slots at fixed offsets, so one base must have those of all."""
    all_slots = [slots_of(base) for base in bases]
    for own in all_slots:
        if not [slot for slots in all_slots for slot in slots if slot not in own]:
            return
    raise py.error('TypeError', "multiple bases have instance lay-out conflict")


def have_same_slots(first, second):
    """Whether they inherit the same slots, or add the same ones to one base."""
    ours, theirs = _slot_places(first), _slot_places(second)
    return len(ours) == len(theirs) and not [place for place in ours if place not in theirs]


def _slot_places(cls):
    return [(slot.owner.bases[0], slot.name) for slot in slots_of(cls)]


def _claims_a_class(cls):
    """Whether the instances have a `__class__` that need not be their type, as proxies do."""
    return is_mentioned('__class__') and cls.find(u'__class__') is not py.OBJECT.find(u'__class__')


def _as_base(base):
    if not isinstance(base, Type):
        raise py.error('TypeError', "bases must be types")
    if not base.is_base:
        raise py.error('TypeError', "type '%N' is not an acceptable base type", base)
    return base


def _slot_names(slots, class_name):
    if slots is None:
        return []
    prefix = u'_' + class_name.lstrip(u'_')
    names = [py.text_of(it, "__slots__ items must be strings, not '%T'")
             for it in ([slots] if isinstance(slots, py.Str) else py.to_list(slots))]
    return [prefix + it if it.startswith(u'__') and not it.endswith(u'__') else it for it in names]


def _linearized(cls):
    """The C3 order. `starts` has how far each of the lists to merge is used up."""
    lists = [base.mro for base in cls.bases] + [cls.bases[:]]
    for base in cls.bases:
        if cls.bases.count(base) > 1:
            raise py.error('TypeError', "duplicate base class %N", base)
    starts = [0] * len(lists)
    order = [cls]
    while True:
        heads = [lists[at][starts[at]] for at in range(len(lists)) if starts[at] < len(lists[at])]
        if not heads:
            return order[:]
        chosen = _first_free(heads, lists, starts)
        order.append(chosen)
        for at in range(len(lists)):
            if starts[at] < len(lists[at]) and lists[at][starts[at]] is chosen:
                starts[at] += 1


def _first_free(heads, lists, starts):
    names = []
    for head in heads:
        if not [at for at in range(len(lists)) if head in lists[at][starts[at] + 1:]]:
            return head
        if head.name not in names:
            names.append(head.name)
    raise py.error('TypeError', "Cannot create a consistent method resolution\norder (MRO) for "
                   "bases %s", u', '.join(names))


def _take_members(cls, namespace):
    members = cls.members
    for key in namespace.key_list():
        if not isinstance(key, py.Str):
            py.unsupported(u"a member of a class whose name is no string")
        text, value = key.value, namespace.lookup(key)
        if text == u'__qualname__':
            cls.qualified_name = py.text_of(value, "type __qualname__ must be a str, not %T")
        elif text == u'__classcell__' and isinstance(value, Variable):
            value.value = cls
        else:
            if type(value) is py.Function:
                if text == u'__new__':
                    value = StaticMethod(value)
                elif text == u'__init_subclass__' or text == u'__class_getitem__':
                    value = ClassMethod(value)
            members[text] = Cell(value)
    if u'__module__' not in members:
        members[u'__module__'] = Cell(py.Str(STATE.running_module.name))
    if u'__doc__' not in members:
        members[u'__doc__'] = Cell(py.NONE)
    if u'__eq__' in members and u'__hash__' not in members:
        members[u'__hash__'] = Cell(py.NONE)


def _announce(cls, named):
    """Calls `__set_name__` of the members, and `__init_subclass__` of the bases."""
    from kindling.python3.model.supers import find_after
    for text, cell in cls.members.items():
        method = py.type_of(cell.value).find(u'__set_name__')
        if method is not None:
            try:
                call_special(method, cell.value, cls, py.Str(text))
            except py.Raised as raised:
                outer = py.error('RuntimeError', "Error calling __set_name__ on '%T' instance '%s' "
                                 "in '%N'", cell.value, text, cls)
                outer.value.set_cause(raised.value)
                raise outer
    hook = find_after(cls, cls, u'__init_subclass__')
    if hook is not None:
        from kindling.python3.model.descriptors import bind
        call_with_named(bind(hook, None, cls), [], named)
    elif named is not None and named.length():
        raise py.error('TypeError', "%s.__init_subclass__() takes no keyword arguments",
                       cls.qualified_name)


def sorted_texts(texts):
    result = []
    for text in texts:
        at = len(result)
        while at and result[at - 1] > text:
            at -= 1
        result.insert(at, text)
    return result


def is_instance(obj, classes):
    if isinstance(classes, Type):
        actual, cls = type_of(obj), jit.promote(classes)
        if actual is cls:
            return True
        if cls.has_plain_checks and not actual.has_class_attribute:
            return is_subtype(actual, cls)
    return _passes_check(obj, classes, True)


def is_subclass(cls, classes):
    return _passes_check(cls, classes, False)


@dont_inline
@jit.unroll_safe
def _passes_check(obj, classes, of_instance):
    from kindling.python3.model.aliases import GenericAlias, Union
    if isinstance(classes, Union):
        classes = classes.arguments
    if isinstance(classes, py.Tuple):
        for each in classes.items:
            if is_instance(obj, each) if of_instance else is_subclass(obj, each):
                return True
        return False
    hook = special(classes, name('__instancecheck__') if of_instance else name('__subclasscheck__'))
    if hook is not None and not (isinstance(classes, Type) and classes.has_plain_checks):
        return py.truth(call_special(hook, classes, obj))
    function = 'isinstance' if of_instance else 'issubclass'
    if isinstance(classes, GenericAlias):
        raise py.error('TypeError', "%s() argument 2 cannot be a parameterized generic", function)
    actual = type_of(obj) if of_instance else obj
    if not isinstance(actual, Type):
        raise py.error('TypeError', "issubclass() arg 1 must be a class")
    if not isinstance(classes, Type):
        raise py.error('TypeError', "%s() arg 2 must be a %s, or a union", function,
                       'type, a tuple of types' if of_instance else 'class, a tuple of classes')
    if of_instance and not is_subtype(actual, classes) and actual.has_class_attribute:
        actual = py.find_attr(obj, u'__class__')
    return isinstance(actual, Type) and is_subtype(actual, classes)
