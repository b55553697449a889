"""The methods that cut strings and bytes into pieces."""
from kindling.intrinsics import get_item
from kindling.python3 import py
from kindling.python3.text import properties
from kindling.python3.text.sequences import for_each_kind, is_given


def _is_newline(code):
    return code == ord('\n') or code == ord('\r')


@for_each_kind
def _define(kind):
    is_space = properties.is_space if kind.is_text else properties.is_ascii_space
    is_line_break = properties.is_line_break if kind.is_text else _is_newline

    def separator_of(sep, message_format):
        separator = kind.operand(sep, message_format)
        if not separator:
            raise py.error('ValueError', "empty separator")
        return separator

    def words(text, limit, position, end, step):
        """The words from `position` on to `end`. `step` is 1, or -1 to start from the right."""
        pieces = []
        while position != end:
            first = position
            position += step
            if not is_space(get_item(text, first)):
                if len(pieces) == limit:
                    position = end
                while position != end and not is_space(get_item(text, position)):
                    position += step
                start, stop = (first, position) if step > 0 else (position + 1, first + 1)
                pieces.append(kind.wrap(text[start:stop]))
        return pieces

    @kind.type.method('self, /, sep=, maxsplit=')
    def split(self, sep, maxsplit):
        limit = -1 if maxsplit is None else py.to_index(maxsplit)
        text = kind.value(self)
        if not is_given(sep):
            return py.List(words(text, limit, 0, len(text), 1))
        pieces = text.split(separator_of(sep, "must be str or None, not %T"), limit)
        return py.List([kind.wrap(piece) for piece in pieces])

    @kind.type.method('self, /, sep=, maxsplit=')
    def rsplit(self, sep, maxsplit):
        limit = -1 if maxsplit is None else py.to_index(maxsplit)
        text = kind.value(self)
        if not is_given(sep):
            from_right = words(text, limit, len(text) - 1, -1, -1)
            from_right.reverse()
            return py.List(from_right)
        pieces = text.rsplit(separator_of(sep, "must be str or None, not %T"), limit)
        return py.List([kind.wrap(piece) for piece in pieces])

    @kind.type.method('self, /, keepends=')
    def splitlines(self, keepends):
        keeps_ends = keepends is not None and py.to_index(keepends) != 0
        text, lines = kind.value(self), []
        start = position = 0
        while position < len(text):
            stop, code = position, get_item(text, position)
            position += 1
            if is_line_break(code):
                if code == ord('\r') and position < len(text):
                    position += get_item(text, position) == ord('\n')
                lines.append(kind.wrap(text[start:position if keeps_ends else stop]))
                start = position
        if start < position:
            lines.append(kind.wrap(text[start:]))
        return py.List(lines)

    @kind.type.method
    def partition(self, sep):
        before, found, after = kind.value(self).partition(separator_of(sep, "must be str, not %T"))
        return py.Tuple([kind.wrap(before), kind.wrap(found), kind.wrap(after)])

    @kind.type.method
    def rpartition(self, sep):
        before, found, after = kind.value(self).rpartition(separator_of(sep, "must be str, not %T"))
        return py.Tuple([kind.wrap(before), kind.wrap(found), kind.wrap(after)])
