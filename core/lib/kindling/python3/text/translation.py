"""`translate` and `maketrans` of strings and bytes."""
from kindling.python3 import py
from kindling.python3.text.sequences import for_each_kind, text_argument
from kindling.python3.text.strings import STR, Str
from rpython.rlib.rstring import UnicodeBuilder


def _look_up(table, code):
    """None if the table lacks the character."""
    if type(table) is py.Dict:
        return table.lookup(py.Int(code))
    try:
        return py.get_item(table, py.Int(code))
    except py.Raised as raised:
        if not raised.is_a('LookupError'):
            raise
        return None


@STR.method
def translate(self, table):
    result = UnicodeBuilder(len(self.value))
    for char in self.value:
        target = _look_up(table, ord(char))
        if target is None:
            result.append(char)
        elif isinstance(target, Str):
            result.append(target.value)
        elif isinstance(target, py.Integer):
            code = py.to_clamped_index(target)
            if not 0 <= code <= 0x10ffff:
                raise py.error('ValueError', "character mapping must be in range(0x110000)")
            result.append(unichr(code))
        elif target is not py.NONE:
            raise py.error('TypeError', "character mapping must return integer, None or str")
    return Str(result.build())


@STR.static_method
def maketrans(x, y=None, z=None):
    if y is None:
        return _table_from_dict(x)
    targets = text_argument(y, "maketrans() argument 2")
    deleted = u'' if z is None else text_argument(z, "maketrans() argument 3")
    sources = py.text_of(
        x, "first maketrans argument must be a string if there is a second argument")
    if len(sources) != len(targets):
        raise py.error('ValueError', "the first two maketrans arguments must have equal length")
    table = py.Dict()
    for i in range(len(sources)):
        table.store(py.Int(ord(sources[i])), py.Int(ord(targets[i])))
    for char in deleted:
        table.store(py.Int(ord(char)), py.NONE)
    return table


def _table_from_dict(mapping):
    if type(mapping) is not py.Dict:
        raise py.error('TypeError', "if you give only one argument to maketrans it must be a dict")
    table = py.Dict()
    for key in mapping.key_list():
        target = py.get_item(mapping, key)
        if isinstance(key, py.Integer):
            table.store(key, target)
            continue
        char = py.text_of(key, "keys in translate table must be strings or integers")
        if len(char) != 1:
            raise py.error('ValueError', "string keys in translate table must be of length 1")
        table.store(py.Int(ord(char[0])), target)
    return table


_ALL_BYTES = ''.join(map(chr, range(256)))


def _byte_table(frm, to):
    sources, targets = py.data_of(frm), py.data_of(to)
    if len(sources) != len(targets):
        raise py.error('ValueError', "maketrans arguments must have same length")
    table = list(_ALL_BYTES)
    for i in range(len(sources)):
        table[ord(sources[i])] = targets[i]
    return py.Bytes(''.join(table))


@for_each_kind
def _define(kind):
    if kind.is_text:
        return
    kind.type.static_method(name='maketrans')(_byte_table)

    @kind.type.method('self, table, /, delete=')
    def translate(self, table, delete):
        targets = _ALL_BYTES if table is py.NONE else py.data_of(table)
        if len(targets) != 256:
            raise py.error('ValueError', "translation table must be 256 characters long")
        deleted = '' if delete is None else py.data_of(delete)
        return kind.wrap(''.join([targets[ord(b)] for b in self.data() if b not in deleted]))
