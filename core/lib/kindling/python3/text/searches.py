"""The methods of strings and bytes that look for a part."""
from kindling import searching
from kindling.python3 import py
from kindling.python3.text.sequences import LARGEST, for_each_kind, is_given


def _bound(index, default):
    if not is_given(index):
        return default
    if isinstance(index, py.Int):
        return index.value
    if not py.is_index(index):
        raise py.error('TypeError',
                       "slice indices must be integers or None or have an __index__ method")
    return py.to_clamped_index(index)


def _define_search(kind, name, search, must_find=False):
    not_found = "substring not found" if kind.is_text else "subsection not found"

    @kind.type.method('self, sub, start=, end=, /', name=name)
    def method(self, sub, start, end):
        first, stop = _bound(start, 0), _bound(end, LARGEST)
        part = kind.operand(sub, "must be str, not %T") if kind.is_text else kind.sought(sub)
        result = search(kind.value(self), part, first, stop)
        if must_find and result < 0:
            raise py.error('ValueError', not_found)
        return py.Int(result)


def _define_test(kind, name, test):
    wrong_item = "tuple for %s must only contain str, not %%T" % name
    noun = 'str' if kind.is_text else 'bytes'
    wrong_type = "%s first arg must be %s or a tuple of %s, not %%T" % (name, noun, noun)

    def holds_for_any(text, parts, first, stop):
        for part in parts.items:
            if test(text, kind.operand(part, wrong_item), first, stop):
                return True
        return False

    @kind.type.method('self, part, start=, end=, /', name=name)
    def method(self, part, start, end):
        first, stop = _bound(start, 0), _bound(end, LARGEST)
        if isinstance(part, py.Tuple):
            return py.new_bool(holds_for_any(kind.value(self), part, first, stop))
        if not kind.is_text and not isinstance(part, py.Buffer):
            raise py.error('TypeError', wrong_type, part)
        return py.new_bool(test(kind.value(self), kind.operand(part, wrong_type), first, stop))


@for_each_kind
def _define(kind):
    _define_search(kind, 'find', searching.find)
    _define_search(kind, 'rfind', searching.rfind)
    _define_search(kind, 'index', searching.find, must_find=True)
    _define_search(kind, 'rindex', searching.rfind, must_find=True)
    _define_search(kind, 'count', searching.count)
    _define_test(kind, 'startswith', searching.startswith)
    _define_test(kind, 'endswith', searching.endswith)
