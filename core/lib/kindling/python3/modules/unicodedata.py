"""`unicodedata`: the properties that have small tables."""
from kindling.python3 import py
from kindling.python3.text import properties
from kindling.python3.text.sequences import argument_type

MODULE = py.builtin_module('unicodedata')
MODULE.constant('unidata_version', lambda: py.Str(u'14.0.0'))


def _code(char, what):
    if not isinstance(char, py.Str) or len(char.value) != 1:
        raise py.error('TypeError', "%s must be a unicode character, not %s", what,
                       argument_type(char))
    return ord(char.value[0])


def _label(starts, labels, code):
    position = 2 * properties.rank(starts, 1, code)
    return py.new_str(labels[position:position + 2].rstrip(u' '))


@MODULE.function
def category(char):
    from kindling.python3.text.tables.categories import CATEGORY_LABELS, CATEGORY_STARTS
    return _label(CATEGORY_STARTS, CATEGORY_LABELS, _code(char, "category() argument"))


@MODULE.function
def east_asian_width(char):
    from kindling.python3.text.tables.widths import WIDTH_LABELS, WIDTH_STARTS
    return _label(WIDTH_STARTS, WIDTH_LABELS, _code(char, "east_asian_width() argument"))


@MODULE.function
def decimal(char, default=None):
    value = properties.decimal_value(_code(char, "decimal() argument 1"))
    if value < 0 and default is None:
        raise py.error('ValueError', "not a decimal")
    return default if value < 0 else py.Int(value)
