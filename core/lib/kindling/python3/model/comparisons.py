"""The six comparisons."""
from kindling.python3 import py
from kindling.python3.model.calls import call_special, descend, special
from kindling.python3.model.instances import Instance
from kindling.python3.model.names import name
from kindling.python3.model.objects import EQ, GE, GT, LE, LT, NE
from kindling.python3.model.shapes import cached_entry
from kindling.python3.model.state import STATE
from rpython.rlib.objectmodel import always_inline, dont_inline

_unchecked_ = True

_SYMBOLS = ['<', '<=', '==', '!=', '>', '>=']
_METHODS = [name('__%s__' % it) for it in ('lt', 'le', 'eq', 'ne', 'gt', 'ge')]
_SWAPPED = [GT, GE, EQ, NE, LT, LE]


@always_inline
def order_holds(operator, first, second):
    if operator == LT:
        return first < second
    if operator == LE:
        return first <= second
    if operator == EQ:
        return first == second
    if operator == NE:
        return first != second
    return first > second if operator == GT else first >= second
order_holds._annspecialcase_ = 'specialize:argtype(1)'


def order_result(operator, sign):
    return py.new_bool(order_holds(operator, sign, 0))


def _ask(operator, obj, other):
    """One side's answer, or None."""
    method = special(obj, _METHODS[operator])
    if method is not None:
        result = call_special(method, obj, other)
        return None if result is py.NOT_IMPLEMENTED else result
    if operator == NE and obj.is_customizable and not obj.is_comparable:
        return negated_equality(obj, other)
    if not obj.is_comparable:
        return None
    depth = descend(" in comparison")
    try:
        return obj.compare(operator, other)
    finally:
        STATE.depth = depth


def negated_equality(obj, other):
    """`object.__ne__`."""
    result = _ask(EQ, obj, other)
    return None if result is None else py.new_bool(not py.truth(result))


def has_priority(second, first):
    """Whether the right operand is asked first, as that of a subclass."""
    if not second.is_customizable:
        return False
    left, right = py.type_of(first), py.type_of(second)
    return left is not right and py.is_subtype(right, left)


@dont_inline
def compare(operator, first, second):
    if type(first) is py.Str and type(second) is py.Str and (operator == EQ or operator == NE):
        return py.new_bool((first.value == second.value) == (operator == EQ))
    is_swapped = has_priority(second, first)
    result = _ask(_SWAPPED[operator], second, first) if is_swapped else None
    if result is None:
        result = _ask(operator, first, second)
    if result is None and not is_swapped:
        result = _ask(_SWAPPED[operator], second, first)
    if result is not None:
        return result
    if operator == EQ or operator == NE:
        return py.new_bool((first is second) == (operator == EQ))
    raise py.error('TypeError', "'%s' not supported between instances of '%T' and '%T'",
                   _SYMBOLS[operator], first, second)


UNDECIDED = -1


@always_inline
def plain_outcome(operator, first, second):
    """1 or 0 for the operands that take no call to compare, and else UNDECIDED."""
    if type(first) is py.Int:
        if type(second) is py.Int:
            return int(order_holds(operator, first.value, second.value))
    elif type(first) is py.Float:
        if type(second) is py.Float:
            return int(order_holds(operator, first.value, second.value))
    elif type(first) is py.Str:
        if type(second) is py.Str and first.whole is not None and second.whole is not None:
            return _texts_outcome(operator, first.whole, second.whole)
    elif (operator == EQ or operator == NE) and _compare_by_identity(operator, first, second):
        return int((first is second) == (operator == EQ))
    return UNDECIDED


@always_inline
def _texts_outcome(operator, first, second):
    """Most strings that an interpreter compares are one constant, or differ at once."""
    if len(first) == 1 and len(second) == 1:
        return int(order_holds(operator, ord(first[0]), ord(second[0])))
    if operator == EQ or operator == NE:
        if first is second:
            return int(operator == EQ)
        if len(first) != len(second) or (len(first) > 0 and first[0] != second[0]):
            return int(operator == NE)
    return UNDECIDED


@always_inline
def _compare_by_identity(operator, first, second):
    """For two members of one enum, say."""
    if type(first) is not Instance or type(second) is not Instance or first.shape is not second.shape:
        return False
    return cached_entry(first.shape, name('__eq__')).is_default and (
        operator == EQ or cached_entry(first.shape, name('__ne__')).is_default)


@always_inline
def holds_inline(operator, first, second):
    outcome = plain_outcome(operator, first, second)
    return py.truth(compare(operator, first, second)) if outcome == UNDECIDED else outcome != 0


def holds(operator, first, second):
    return holds_inline(operator, first, second)


def equal(first, second):
    return first is second or holds_inline(EQ, first, second)
