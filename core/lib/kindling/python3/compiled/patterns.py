"""The tests of a `match`. Those that give parts of the subject give None if it does not match."""
from kindling.python3 import py
from kindling.python3.compiled.containers import around_star
from kindling.python3.compiled.sites import sited
from kindling.python3.model import attributes
from kindling.python3.model.instances import shape_of
from kindling.python3.model.names import Name, name
from kindling.python3.model.shapes import entry_of
from kindling.python3.model.types import MATCHES_MAPPING, MATCHES_SEQUENCE, Type
from rpython.rlib import jit

__all__ = '''match_sequence match_sequence_around match_sequence_ends match_mapping match_keys
    match_rest match_class match_position match_attribute has_distinct_parts'''.split()

# The one positional pattern of these classes matches the subject itself.
_SELF_MATCHING = dict.fromkeys(
    u'bool bytearray bytes dict float frozenset int list set str tuple'.split())


@sited
def match_sequence(subject, count):
    if type(subject) is py.Tuple:
        return subject.items if len(subject.items) == count else None
    if py.type_of(subject).match_kind != MATCHES_SEQUENCE or py.length(subject) != count:
        return None
    items = py.to_list(subject) if count else []
    return items[:] if len(items) == count else None


@sited
def match_sequence_around(subject, before, after):
    if py.type_of(subject).match_kind != MATCHES_SEQUENCE or py.length(subject) < before + after:
        return None
    items = py.to_list(subject)
    return around_star(items, before, after) if len(items) >= before + after else None


@sited
def match_sequence_ends(subject, before, after):
    """For `*_`, whose items are never fetched."""
    if py.type_of(subject).match_kind != MATCHES_SEQUENCE:
        return None
    count = py.length(subject) if before + after else 0
    if count < before + after:
        return None
    items = [py.NONE] * (before + 1 + after)
    for index in range(before):
        items[index] = py.get_item(subject, py.Int(index))
    for index in range(after):
        items[before + 1 + index] = py.get_item(subject, py.Int(count - after + index))
    return items


@sited
def match_mapping(subject, count):
    return py.type_of(subject).match_kind == MATCHES_MAPPING and py.length(subject) >= count


_MISSING = py.Object()


@sited
def match_keys(subject, keys):
    values = [None] * len(keys)
    for index in range(len(keys)):
        for earlier in keys[:index]:
            if py.equal(earlier, keys[index]):
                raise py.error('ValueError', "mapping pattern checks duplicate key (%R)", earlier)
        if type(subject) is py.Dict:
            value = subject.lookup(keys[index])
        else:
            value = py.call_method(subject, u'get', keys[index], _MISSING)
        if value is None or value is _MISSING:
            return None
        values[index] = value
    return values


@sited
def match_rest(subject, keys):
    rest = py.Dict()
    rest.merge(subject)
    for key in keys:
        rest.remove(key)
    return rest


@sited
def match_class(subject, cls):
    if not isinstance(cls, Type):
        raise py.error('TypeError', "called match pattern must be a type")
    return py.is_instance(subject, cls)


def _find(subject, attribute):
    value = attributes.quick_read(subject, entry_of(shape_of(subject), attribute))
    return value or attributes.find(subject, attribute)


match_attribute = sited(_find)


def _positional_names(cls, count):
    """The `__match_args__`, or None for a class that matches itself."""
    names = _find(cls, name('__match_args__'))
    if names is None:
        assert isinstance(cls, Type)
        _check_count(cls, int(cls.layout.dotted_name() in _SELF_MATCHING), count)
        return None
    if type(names) is not py.Tuple:
        raise py.error('TypeError', "%N.__match_args__ must be a tuple (got %T)", cls, names)
    _check_count(cls, len(names.items), count)
    return names.items


def _check_count(cls, most, count):
    if count > most:
        raise py.error('TypeError', "%N() accepts %d positional sub-pattern%s (%d given)", cls,
                       most, '' if most == 1 else 's', count)


@sited
def match_position(subject, cls, index, count):
    names = _positional_names(cls, count)
    if names is None:
        return subject
    text = py.text_of(names[index], "__match_args__ elements must be strings (got %T)")
    if index and _comes_earlier(names, index):
        raise _matched_twice(cls, names[index])
    return _find(subject, Name(text))


@jit.elidable
def _comes_earlier(names, index):
    for earlier in range(index):
        if names[earlier] is names[index]:
            return True
    return False


def _matched_twice(cls, attribute):
    return py.error('TypeError', "%N() got multiple sub-patterns for attribute %R", cls, attribute)


@sited
def has_distinct_parts(cls, count, keywords):
    for positional in (_positional_names(cls, count) or [])[:count]:
        if isinstance(positional, py.Str) and positional.value in keywords:
            raise _matched_twice(cls, positional)
    return True
