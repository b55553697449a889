"""The methods that test the characters of strings and bytes."""
from kindling.intrinsics import elidable, get_item
from kindling.python3 import py
from kindling.python3.text import properties
from kindling.python3.text.properties import is_lower, is_title, is_upper
from kindling.python3.text.sequences import for_each_kind
from kindling.python3.text.strings import STR, TextKind


def _define_for_all(kind, name, test, when_empty=False):
    @elidable
    def holds_for_all(text):
        for char in text:
            if not test(ord(char)) or not kind.is_text and ord(char) >= 128:
                return False
        return when_empty or len(text) > 0

    @kind.type.method('self, /', name=name)
    def method(self):
        text = kind.value(self)
        if kind.is_text and len(text) == 1:
            return py.new_bool(test(get_item(text, 0)))
        return py.new_bool(holds_for_all(text))


def _define_for_cased(kind, name, is_capital_expected):
    """`is_capital_expected` tells it from whether the character before has a case."""
    @elidable
    def holds_for_cased(text):
        has_cased = follows_cased = False
        for char in text:
            code = ord(char) if kind.is_text or ord(char) < 128 else 0
            is_capital = is_upper(code) or is_title(code)
            is_cased = is_capital or is_lower(code)
            if is_cased and is_capital != is_capital_expected(follows_cased):
                return False
            if name == 'isupper' and is_title(code):
                return False
            has_cased, follows_cased = has_cased or is_cased, is_cased
        return has_cased

    @kind.type.method('self, /', name=name)
    def method(self):
        return py.new_bool(holds_for_cased(kind.value(self)))


@for_each_kind
def _define(kind):
    _define_for_all(kind, 'isalpha', properties.is_alpha)
    _define_for_all(kind, 'isalnum', properties.is_alphanumeric)
    _define_for_all(kind, 'isdigit', properties.is_digit)
    _define_for_all(kind, 'isspace',
                    properties.is_space if kind.is_text else properties.is_ascii_space)
    _define_for_cased(kind, 'islower', lambda follows_cased: False)
    _define_for_cased(kind, 'isupper', lambda follows_cased: True)
    _define_for_cased(kind, 'istitle', lambda follows_cased: not follows_cased)

    @kind.type.method
    def isascii(self):
        return py.new_bool(properties.is_ascii(kind.value(self)))


_define_for_all(TextKind, 'isdecimal', properties.is_decimal)
_define_for_all(TextKind, 'isnumeric', properties.is_numeric)
_define_for_all(TextKind, 'isprintable', properties.is_printable, when_empty=True)


@STR.method
def isidentifier(self):
    return py.new_bool(properties.is_identifier(self.value))
