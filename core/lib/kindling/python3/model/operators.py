"""The arithmetic operators, for operands of any types."""
from kindling.python3 import py
from kindling.python3.model.calls import call_special, special
from kindling.python3.model.comparisons import has_priority
from kindling.python3.model.names import name
from kindling.python3.model.objects import BINARY_OPERATIONS, method_of
from rpython.rlib.objectmodel import dont_inline

_SYMBOLS = dict(zip(BINARY_OPERATIONS, ['+', '-', '*', '@', '/', '//', '%', 'divmod()',
                                        '** or pow()', '<<', '>>', '&', '|', '^']))


class Operator(object):
    """The special methods of a binary operator. Its subclass leads to the built-in ones."""
    _immutable_fields_ = ['forward_name', 'reflected_name', 'in_place_name', 'symbol',
                          'in_place_symbol']

    def __init__(self, operation):
        self.forward_name = name('__%s__' % operation)
        self.reflected_name = name('__r%s__' % operation)
        self.in_place_name = name('__i%s__' % operation)
        self.symbol = _SYMBOLS[operation]
        self.in_place_symbol = self.symbol.split()[0] + '='

    def of_sequences(self, first, second, is_in_place):
        return None


class _Addition(Operator):
    def of_sequences(self, first, second, is_in_place):
        return first.concat_in_place(second) if is_in_place else first.concat(second)


class _Multiplication(Operator):
    def of_sequences(self, first, second, is_in_place):
        result = first.repeat_in_place(second) if is_in_place else first.repeat(second)
        return result or second.repeat(first)


def _accepted(result):
    return None if result is py.NOT_IMPLEMENTED else result


def _forward(operator, first, second):
    method = special(first, operator.forward_name)
    if method is None:
        return operator.forward(first, second)
    return _accepted(call_special(method, first, second))


def _reflected(operator, first, second):
    method = special(second, operator.reflected_name)
    if method is None:
        return operator.reflected(second, first)
    if py.type_of(first) is py.type_of(second):
        return None
    return _accepted(call_special(method, second, first))


@dont_inline
def _apply(operator, first, second, is_in_place):
    is_swapped = has_priority(second, first) and (
        special(second, operator.reflected_name) is not special(first, operator.reflected_name))
    result = _reflected(operator, first, second) if is_swapped else None
    if result is None:
        result = _forward(operator, first, second)
    if result is None and not is_swapped:
        result = _reflected(operator, first, second)
    if result is None:
        result = operator.of_sequences(first, second, is_in_place)
    if result is None:
        raise py.error('TypeError', "unsupported operand type(s) for %s: '%T' and '%T'",
                       operator.in_place_symbol if is_in_place else operator.symbol, first, second)
    return result


def _define_binary(operation):
    forward, reflected, in_place = method_of(operation), 'r' + operation, 'i' + operation

    class Specific({'add': _Addition, 'mul': _Multiplication}.get(operation, Operator)):
        def forward(self, first, second):
            return getattr(first, forward)(second)

        def reflected(self, second, first):
            return getattr(second, reflected)(first)

    operator = Specific(operation)

    def binary(first, second):
        if type(first) is py.Int and type(second) is py.Int and operation != 'matmul':
            return getattr(first, forward)(second)
        return _apply(operator, first, second, False)

    def augmented(first, second):
        method = special(first, operator.in_place_name)
        if method is None:
            result = getattr(first, in_place)(second)
        else:
            result = _accepted(call_special(method, first, second))
        return result or _apply(operator, first, second, True)

    Specific.__name__ = binary.__name__ = forward
    augmented.__name__ = in_place
    globals().update({forward: binary, in_place: augmented})


def _define_unary(operation, what):
    special_name = name('__%s__' % operation)

    def unary(obj):
        method = special(obj, special_name)
        result = getattr(obj, operation)() if method is None else call_special(method, obj)
        if result is None:
            raise py.error('TypeError', "bad operand type for %s: '%T'", what, obj)
        return result

    unary.__name__ = operation
    globals()[operation] = unary


map(_define_binary, BINARY_OPERATIONS)
map(_define_unary, ['neg', 'pos', 'invert', 'abs'], ['unary -', 'unary +', 'unary ~', 'abs()'])
