"""Tuples whose items have names, such as `sys.version_info`."""
from kindling.python3 import py
from kindling.python3.containers.tuples import TUPLE, Tuple


def record(type_name, fields):
    """The only instance of a new type. `fields` has pairs of a name and a plain constant."""
    opening = unicode(type_name) + u'('
    labels = [unicode(name) + u'=' for name, _ in fields]

    class Record(Tuple):
        def repr(self):
            return opening + u', '.join(
                [labels[i] + py.repr(self.items[i]) for i in range(len(labels))]) + u')'

    kind = py.builtin_type(type_name, Record, base=TUPLE, match_kind=py.MATCHES_SEQUENCE)
    for position, (name, _) in enumerate(fields):
        kind.getter(name=name)(_item_getter(position))
    return Record([constant(value) for _, value in fields])


def _item_getter(position):
    return lambda self: self.items[position]


def constant(value):
    """The Python 3 value of a number or a text of import time."""
    if isinstance(value, bool):
        return py.TRUE if value else py.FALSE
    if isinstance(value, str):
        return py.Str(unicode(value))
    return py.Float(value) if isinstance(value, float) else py.Int(value)
