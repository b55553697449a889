"""The methods that change the case of strings and bytes."""
from kindling import narrow_text
from kindling.intrinsics import elidable, get_item
from kindling.python3.text import properties
from kindling.python3.text.sequences import for_each_kind
from kindling.python3.text.strings import STR, new_str
from kindling.python3.text.tables import case_mappings as tables
from rpython.rlib.rstring import UnicodeBuilder

_CAPITAL_SIGMA, _FINAL_SIGMA = 0x3a3, u'\u03c2'


def _mapping(runs, expansions):
    def append(result, text, position):
        several = properties.expansion(expansions, get_item(text, position))
        if several is None:
            result.append(unichr(properties.mapped(runs, get_item(text, position))))
        else:
            result.append(several)
    return append


_append_upper = _mapping(tables.UPPER_RUNS, tables.UPPER_EXPANSIONS)
_append_title = _mapping(tables.TITLE_RUNS, tables.TITLE_EXPANSIONS)
_append_folded = _mapping(tables.CASEFOLD_RUNS, tables.CASEFOLD_EXPANSIONS)
_append_small = _mapping(tables.LOWER_RUNS, tables.LOWER_EXPANSIONS)


def _has_cased_neighbour(text, position, step):
    position += step
    while 0 <= position < len(text):
        if not properties.is_case_ignorable(get_item(text, position)):
            return properties.is_cased(get_item(text, position))
        position += step
    return False


def _append_lower(result, text, position):
    if (get_item(text, position) == _CAPITAL_SIGMA and _has_cased_neighbour(text, position, -1)
            and not _has_cased_neighbour(text, position, 1)):
        result.append(_FINAL_SIGMA)
    else:
        _append_small(result, text, position)


def _append_swapped(result, text, position):
    if properties.is_upper(get_item(text, position)):
        _append_lower(result, text, position)
    elif properties.is_lower(get_item(text, position)):
        _append_upper(result, text, position)
    else:
        result.append(text[position])


def _append_in_sentence(result, text, position):
    if position == 0:
        _append_title(result, text, position)
    else:
        _append_lower(result, text, position)


def _append_in_title(result, text, position):
    if position > 0 and properties.is_cased(get_item(text, position - 1)):
        _append_lower(result, text, position)
    else:
        _append_title(result, text, position)


@elidable
def _converted(text, append):
    result = UnicodeBuilder(len(text))
    for position in range(len(text)):
        append(result, text, position)
    return result.build()
_converted._annspecialcase_ = 'specialize:arg(1)'


def _converted_bytes(data, append):
    """Only ASCII has cases, so the other bytes are hidden from the conversion."""
    text = _converted(u''.join([unichr(ord(b) if ord(b) < 128 else 0) for b in data]), append)
    letters = narrow_text.encode(text, 128)
    return ''.join([letters[i] if ord(data[i]) < 128 else data[i] for i in range(len(data))])
_converted_bytes._annspecialcase_ = 'specialize:arg(1)'


@for_each_kind
def _define(kind):
    converted = _converted if kind.is_text else _converted_bytes

    @kind.type.method
    def lower(self):
        text = kind.value(self)
        if kind.is_text and not properties.is_ascii(text):
            return kind.wrap(_converted(text, _append_lower))
        return kind.wrap(text.lower())

    @kind.type.method
    def upper(self):
        text = kind.value(self)
        if kind.is_text and not properties.is_ascii(text):
            return kind.wrap(_converted(text, _append_upper))
        return kind.wrap(text.upper())

    @kind.type.method
    def swapcase(self):
        return kind.wrap(converted(kind.value(self), _append_swapped))

    @kind.type.method
    def capitalize(self):
        return kind.wrap(converted(kind.value(self), _append_in_sentence))

    @kind.type.method
    def title(self):
        return kind.wrap(converted(kind.value(self), _append_in_title))


@STR.method
def casefold(self):
    if properties.is_ascii(self.value):
        return new_str(self.value.lower())
    return new_str(_converted(self.value, _append_folded))
