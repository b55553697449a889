"""Source text that is put together at import time."""
import __builtin__


class Source(object):
    """The parts, one after another, each moved to the left margin."""

    def __init__(self, *parts):
        self.lines = []
        for part in parts:
            if not isinstance(part, (Source, basestring, list, tuple)):
                import inspect
                part = inspect.getsource(part)
            lines = part if isinstance(part, (list, tuple)) else str(part).rstrip().split('\n')
            self.lines += _dedented([line.rstrip('\n') for line in lines])

    def __str__(self):
        return '\n'.join(self.lines)

    def indent(self, indent='    '):
        indented = Source()
        indented.lines = [indent + line for line in self.lines]
        return indented

    def compile(self, filename=None, mode='exec'):
        return __builtin__.compile(str(self) + '\n', filename or '<generated>', mode)


def _dedented(lines):
    """The lines without the margin of the first line that has text."""
    margins = [len(line) - len(line.lstrip()) for line in lines if line.strip()] + [0]
    return [line[margins[0]:] if line[:margins[0]].isspace() else line for line in lines]


def compile(source, filename=None, mode='exec'):
    return Source(source).compile(filename, mode)
