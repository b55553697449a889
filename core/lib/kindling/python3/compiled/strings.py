"""f-strings, whose pieces are `unicode`."""
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.model import protocols

__all__ = 'plain_piece formatted_piece as_str as_repr as_ascii joined_string'.split()

formatted_piece = sited(protocols.format)


@sited
def plain_piece(value):
    return value.value if type(value) is py.Str else protocols.format(value, u'')


@sited
def as_str(value):
    return py.Str(py.str(value))


@sited
def as_repr(value):
    return py.Str(py.repr(value))


@sited
def as_ascii(value):
    return py.Str(py.ascii_escaped(py.repr(value)))


def joined_string(pieces):
    return py.new_str(u''.join(pieces))
