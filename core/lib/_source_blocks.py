"""Finds where a definition starts and ends among the lines of its file, for `inspect`."""
import re

# What can carry a statement past the end of a line, or hide something that looks as if it did.
_TOKEN = re.compile(r"""(?s)("{3}|'{3}|"|')(?:\\.|(?!\1).)*\1|#[^\n]*|\\\n|[][(){}\n]""")


def _statements(lines):
    """The first line and the end of each logical line that is no comment and not blank."""
    start = end = depth = 0
    for match in _TOKEN.finditer(''.join(lines) + '\n'):
        token = match.group()
        end += token.count('\n')
        depth += (token in '([{') - (token in ')]}')
        if token == '\n' and depth == 0 and start < len(lines):
            if lines[start].strip()[:1] not in ('', '#'):
                yield start, end
            start = end


def _indent(line):
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


def at_line(lines, line):
    """The statement that has this line, with its decorators and its body."""
    first = last = None
    for start, end in _statements(lines):
        if last is not None and _indent(lines[start]) <= _indent(lines[first]):
            break
        first = start if first is None else first
        if end > line:
            last = end
        elif not lines[start].lstrip().startswith('@'):
            first = None
    if last is None:
        raise IOError('could not find the definition')
    return lines[first:last], first + 1


def of_class(lines, name):
    """The source of a class. If several have the name, the least indented one wins."""
    header = re.compile(r'\s*class\s+%s\b' % re.escape(name))
    starts = [start for start, _ in _statements(lines) if header.match(lines[start])]
    if not starts:
        raise IOError('could not find class definition')
    return at_line(lines, min(starts, key=lambda start: _indent(lines[start])))
