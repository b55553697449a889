"""The methods that join strings and bytes, replace parts of them and trim them."""
from kindling.intrinsics import elidable, get_item
from kindling.python3 import py
from kindling.python3.text import properties
from kindling.python3.text.sequences import for_each_kind, is_given, text_argument


def _items_to_join(iterable):
    if type(iterable) is py.List:
        return iterable.items
    try:
        iterator = py.iterate(iterable)
    except py.Raised as raised:
        if not raised.is_a('TypeError'):
            raise
        raise py.error('TypeError', "can only join an iterable")
    return py.to_list(iterator)


@for_each_kind
def _define(kind):
    is_space = properties.is_space if kind.is_text else properties.is_ascii_space
    wrong_item = "sequence item %%d: expected %s, %%T found" % (
        "str instance" if kind.is_text else "a bytes-like object")

    def changed(self, text, result):
        return kind.unchanged(self) if result is text else kind.wrap(result)

    def operand(obj, what):
        return text_argument(obj, what) if kind.is_text else py.data_of(obj)

    def piece(items, position):
        item = items[position]
        if not isinstance(item, py.Str if kind.is_text else py.Buffer):
            raise py.error('TypeError', wrong_item, position, item)
        return item.value if kind.is_text else item.data()

    @kind.type.method
    def join(self, iterable):
        items = _items_to_join(iterable)
        if len(items) == 1:
            return kind.wrap(piece(items, 0))
        return kind.wrap(kind.value(self).join([piece(items, i) for i in range(len(items))]))

    @kind.type.method
    def replace(self, old, new, count=None):
        part = operand(old, "replace() argument 1")
        substitute = operand(new, "replace() argument 2")
        limit = -1 if count is None else py.to_index(count)
        text = kind.value(self)
        return changed(self, text, text.replace(part, substitute, limit))

    @kind.type.method
    def removeprefix(self, prefix):
        part = operand(prefix, "removeprefix() argument")
        text = kind.value(self)
        return changed(self, text, text[len(part):] if text.startswith(part) else text)

    @kind.type.method
    def removesuffix(self, suffix):
        part = operand(suffix, "removesuffix() argument")
        text = kind.value(self)
        return changed(self, text, text[:len(text) - len(part)] if text.endswith(part) else text)

    def is_among(text, position, characters):
        if characters is None:
            return is_space(get_item(text, position))
        return text[position] in characters

    @elidable
    def stripped(text, characters, left, right):
        start, stop = 0, len(text)
        while left and start < stop and is_among(text, start, characters):
            start += 1
        while right and start < stop and is_among(text, stop - 1, characters):
            stop -= 1
        return text[start:stop]

    def define_strip(name, left, right):
        wrong_type = "%s arg must be None or str" % name

        @kind.type.method('self, chars=, /', name=name)
        def method(self, chars):
            characters = kind.operand(chars, wrong_type) if is_given(chars) else None
            text = kind.value(self)
            return changed(self, text, stripped(text, characters, left, right))

    define_strip('strip', True, True)
    define_strip('lstrip', True, False)
    define_strip('rstrip', False, True)
