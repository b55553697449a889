"""How each type crosses to and from the host, as `abi::interface` lays down."""
from kindling.embed import handles
from kindling.intrinsics import host, inline, prim
from kindling.replies import take_reply

NO_VALUE = -1


@inline
def _same(value):
    return value


class Crossing(object):
    """`receive` makes a value of a slot's bits. Sending takes two steps, since nothing may allocate
    once a slot is filled: `prepare` may, and `send` gives the bits for what that has made."""

    def __init__(self, kind, declared, receive, send, prepare=_same, is_optional=False):
        self.kind, self.declared, self.is_optional = kind, declared, is_optional
        self.receive, self.send, self.prepare = receive, send, prepare

    def or_none(self):
        if self.kind in ('None', 'bool', 'int', 'float'):
            raise TypeError("`%s` can't be optional: only a string or an object can be None" % self.kind)
        return Crossing(self.kind, self.declared, self.receive, self.send, self.prepare, True)


def receive_text(length):
    return None if length == NO_VALUE else take_reply(length)


def _send_text(text):
    return NO_VALUE if text is None else host('give_text', text)


def _receive_unicode(length):
    return None if length == NO_VALUE else take_reply(length).decode('utf-8')


def _encode(text):
    return None if text is None else text.encode('utf-8')


def _receive_bytearray(length):
    return None if length == NO_VALUE else bytearray(take_reply(length))


def _freeze(data):
    return None if data is None else str(data)


@inline
def _send_nothing(value):
    return 0


BYTES = Crossing('bytes', str, receive_text, _send_text)

_BUILT_IN = {
    None: Crossing('None', None, lambda bits: None, _send_nothing),
    bool: Crossing('bool', bool, lambda bits: bits != 0, lambda truth: int(truth)),
    int: Crossing('int', int, _same, _same),
    float: Crossing('float', float, lambda bits: prim('bits_to_float', bits),
                    lambda number: prim('float_to_bits', number)),
    str: Crossing('str', str, receive_text, _send_text),
    unicode: Crossing('str', unicode, _receive_unicode, _send_text, _encode),
    bytearray: Crossing('bytes', None, _receive_bytearray, _send_text, _freeze),
}
_BUILT_IN[type(None)] = _BUILT_IN[None]


def crossing_of(declared):
    if isinstance(declared, Crossing):
        return declared
    if declared is None or isinstance(declared, type) and declared in _BUILT_IN:
        return _BUILT_IN[declared]
    if not handles.is_own_class(declared):
        raise TypeError(
            "`%s` can't cross to the host: declare int, float, bool, str, bytes, None or a class of "
            "the program" % getattr(declared, '__name__', repr(declared)))
    handles.declare(declared)

    def receive(bits):
        if bits == NO_VALUE:
            return None
        instance = handles.table_of(declared).get(bits)
        assert isinstance(instance, declared)
        return instance

    def prepare(instance):
        return NO_VALUE if instance is None else handles.table_of(declared).add(instance)
    return Crossing(declared, declared, receive, _same, prepare)
