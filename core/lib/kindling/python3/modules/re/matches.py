"""`re.Match`."""
from kindling.python3 import py
from kindling.python3.model.objects import Object
from kindling.python3.text.strings import new_str


def part_of(string, start, stop):
    if isinstance(string, py.Buffer):
        size = string.size()
        return py.Bytes(string.part(min(start, size), min(stop, size)))
    assert isinstance(string, py.Str)
    return new_str(string.value[start:stop])


class Match(Object):
    """`slots` has the last closed group, then nothing, then the start and the end of each group."""
    _immutable_fields_ = ['pattern', 'string', 'origin', 'endpos', 'start', 'stop', 'slots']

    def __init__(self, pattern, string, origin, endpos, start, stop, slots):
        self.pattern = pattern
        self.string = string
        self.origin = origin
        self.endpos = endpos
        self.start = start
        self.stop = stop
        self.slots = slots

    def number_of(self, group):
        if group is None:
            return 0
        if isinstance(group, py.Int):
            number = group.value
        elif isinstance(group, py.Str):
            number = self.pattern.numbers.get(group.value, -1)
        else:
            number = py.to_clamped_index(group) if py.is_index(group) else -1
        if not 0 <= number <= self.pattern.groups:
            raise py.error('IndexError', "no such group")
        return number

    def start_of(self, number):
        if number == 0:
            return self.start
        return self.slots[2 * number] if self.slots[2 * number + 1] >= 0 else -1

    def end_of(self, number):
        return self.stop if number == 0 else self.slots[2 * number + 1]

    def span_of(self, number):
        return py.Tuple([py.Int(self.start_of(number)), py.Int(self.end_of(number))])

    def text_of(self, number, default):
        start = self.start_of(number)
        return default if start < 0 else part_of(self.string, start, self.end_of(number))

    def texts(self, default):
        return [self.text_of(number + 1, default) for number in range(self.pattern.groups)]

    def get_item(self, key):
        return self.text_of(self.number_of(key), py.NONE)

    def repr(self):
        return u'<re.Match object; span=(%d, %d), match=%s>' % (
            self.start, self.stop, py.repr(self.text_of(0, py.NONE))[:50])


MATCH = py.builtin_type('re.Match', Match, is_generic=True)
MATCH.getter(name='re')(lambda self: self.pattern)
MATCH.getter(name='string')(lambda self: self.string)
MATCH.getter(name='pos')(lambda self: py.Int(self.origin))
MATCH.getter(name='endpos')(lambda self: py.Int(self.endpos))
MATCH.method('self', name='__copy__')(lambda self: self)
MATCH.method('self, memo', name='__deepcopy__')(lambda self, memo: self)


@MATCH.method('self, group=, /, *rest')
def group(self, first, rest):
    text = self.text_of(self.number_of(first), py.NONE)
    return py.Tuple([text] + [self.get_item(key) for key in rest.items]) if rest.items else text


@MATCH.method('self, /, default=')
def groups(self, default):
    return py.Tuple(self.texts(default or py.NONE))


@MATCH.method('self, /, default=')
def groupdict(self, default):
    texts = py.Dict()
    for number in self.pattern.numbers.values():
        texts.store(self.pattern.names[number], self.text_of(number, default or py.NONE))
    return texts


@MATCH.method
def start(self, group=None):
    return py.Int(self.start_of(self.number_of(group)))


@MATCH.method
def end(self, group=None):
    return py.Int(self.end_of(self.number_of(group)))


@MATCH.method
def span(self, group=None):
    return self.span_of(self.number_of(group))


@MATCH.method('self, /, template')
def expand(self, template):
    from kindling.python3.modules.re.substitution import expand
    return expand(self, template)


@MATCH.getter
def lastindex(self):
    return py.Int(self.slots[0]) if self.slots[0] > 0 else None


@MATCH.getter
def lastgroup(self):
    return self.pattern.names[max(self.slots[0], 0)]


@MATCH.getter
def regs(self):
    return py.Tuple([self.span_of(number) for number in range(self.pattern.groups + 1)])
