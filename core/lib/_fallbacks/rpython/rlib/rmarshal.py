"""Python's `marshal` format, for values of one type.

A type is described by `int`, `float`, `bool`, `str` or `None`, or by `[item]`, `{key: value}` or a
tuple of descriptions. What does not fit the description raises ValueError when it is read.
"""
from kindling.intrinsics import intmask
from rpython.rlib.rfloat import formatd
from rpython.rlib.unroll import unrolling_iterable


class Loader(object):
    def __init__(self, buf):
        self.buf, self.pos = buf, 0

    def take(self, count):
        if not 0 <= count <= len(self.buf) - self.pos:
            raise ValueError("not enough data")
        self.pos += count
        return self.buf[self.pos - count:self.pos]

    def skip(self, tag):
        """Skips the tag if it is next, and tells whether it was."""
        if self.take(1) == tag:
            return True
        self.pos -= 1
        return False

    def expect(self, tag):
        if not self.skip(tag):
            raise ValueError("expected the tag " + tag)

    def number(self, size):
        data, unused, bits = self.take(size), 64 - 8 * size, 0
        for i in range(size):
            bits |= intmask(ord(data[i]) << 8 * i)
        return intmask(bits << unused) >> unused

    def check_finished(self):
        if self.pos != len(self.buf):
            raise ValueError("not all data consumed")


def _write_number(buf, tag, number, size):
    buf.append(tag)
    for i in range(size):
        buf.append(chr(number >> 8 * i & 0xff))


def _write_text(buf, tag, text, size):
    _write_number(buf, tag, len(text), size)
    buf.extend(text)


def _read_text(loader, tag, size):
    loader.expect(tag)
    return loader.take(loader.number(size))


def _read_int(loader):
    if loader.skip('I'):
        return loader.number(8)
    loader.expect('i')
    return loader.number(4)


def _read_bool(loader):
    if loader.skip('T'):
        return True
    loader.expect('F')
    return False


_SCALARS = {
    None: (lambda buf, x: buf.append('N'), lambda loader: loader.expect('N')),
    bool: (lambda buf, x: buf.append('T' if x else 'F'), _read_bool),
    int: (lambda buf, x: _write_number(buf, 'I', x, 8), _read_int),
    str: (lambda buf, x: _write_text(buf, 's', x, 4), lambda loader: _read_text(loader, 's', 4)),
    float: (lambda buf, x: _write_text(buf, 'f', formatd(x, 'g', 17), 1),
            lambda loader: float(_read_text(loader, 'f', 1))),
}


def _for_list(item):
    write_item, read_item = _functions(item)

    def write(buf, items):
        _write_number(buf, '[', len(items), 4)
        for item in items:
            write_item(buf, item)

    def read(loader):
        loader.expect('[')
        items = []
        for _ in range(loader.number(4)):
            items.append(read_item(loader))
        return items
    return write, read


def _for_dict(key, value):
    (write_key, read_key), (write_value, read_value) = _functions(key), _functions(value)

    def write(buf, entries):
        buf.append('{')
        for key, value in entries.items():
            write_key(buf, key)
            write_value(buf, value)
        buf.append('0')

    def read(loader):
        loader.expect('{')
        entries = {}
        while not loader.skip('0'):
            key = read_key(loader)
            entries[key] = read_value(loader)
        return entries
    return write, read


def _for_tuple(*parts):
    functions = unrolling_iterable(enumerate(map(_functions, parts)))

    def write(buf, items):
        _write_number(buf, '(', len(parts), 4)
        for index, (write_part, _) in functions:
            write_part(buf, items[index])

    def read(loader):
        loader.expect('(')
        if loader.number(4) != len(parts):
            raise ValueError("wrong tuple length")
        items = ()
        for _, (_, read_part) in functions:
            items += (read_part(loader),)
        return items
    return write, read


def _functions(description):
    """A function that writes a value of this type, and a function that reads one."""
    if isinstance(description, list):
        return _for_list(*description)
    if isinstance(description, dict):
        return _for_dict(*description.items()[0])
    if isinstance(description, tuple):
        return _for_tuple(*description)
    if description not in _SCALARS:
        raise NotImplementedError("Kindling's `rmarshal` has no format for %r" % (description,))
    return _SCALARS[description]


def get_marshaller(type):
    """A function that takes a list of characters and a value, and appends to the list."""
    return _functions(type)[0]


def get_loader(type):
    return _functions(type)[1]


def get_unmarshaller(type):
    read = get_loader(type)

    def unmarshaller(buf):
        loader = Loader(buf)
        value = read(loader)
        loader.check_finished()
        return value
    return unmarshaller
