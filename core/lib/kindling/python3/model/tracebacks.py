"""Where an exception has been. An operation of the user's code has a *site*, which is a number that
rewritten code passes along. Library code passes 0, and so stays out of tracebacks."""
import os

from kindling.python3 import py
from kindling.python3.model.errors import as_raised
from kindling.python3.model.exceptions import Traceback
from rpython.rlib.objectmodel import dont_inline

# CPython shows a frame that repeats so often, and counts the rest.
_REPEATS = 3


class _Sites(object):
    """`table` has a row for each site: the indexes of its file and its function in `names`, its
    first and last line, its columns, those of its operator, and the site of the comprehension that
    it lies in. All are in hex, of one width."""
    table = ''
    width = 1
    names = [u'']


SITES = _Sites()
_FIELDS = 9


def describe_sites(table, width, names):
    SITES.table, SITES.width, SITES.names = table, width, names


@dont_inline
def passing(exception, site):
    """What a frame raises when `exception` comes out of the operation at a site."""
    raised = as_raised(exception)
    if site:
        raised.value.traceback = Traceback(site, raised.value.traceback)
    return raised


class Position(object):
    def __init__(self, row):
        self.path = py.STATE.absolute(SITES.names[row[0]])
        self.function = SITES.names[row[1]]
        self.line, self.end_line, self.column, self.end_column = row[2], row[3], row[4], row[5]
        self.anchor, self.end_anchor = row[6], row[7]
        self.outer_site = row[8]


def position_of(site):
    row = [0] * _FIELDS
    start = (site - 1) * _FIELDS * SITES.width
    for index in range(_FIELDS * SITES.width):
        digit = '0123456789abcdef'.find(SITES.table[start + index])
        row[index // SITES.width] = row[index // SITES.width] * 16 + digit
    return Position(row)


def positions(traceback):
    """From the outermost frame in. A comprehension has a frame of its own."""
    found = []
    while traceback is not None:
        start, site = len(found), traceback.site
        while site:
            found.insert(start, position_of(site))
            site = found[start].outer_site
        traceback = traceback.inner
    return found


def decoded(data):
    try:
        return data.decode('utf-8')
    except UnicodeDecodeError:
        return data.decode('latin-1')


def _lines_of(path):
    pieces = []
    try:
        descriptor = os.open(path.encode('utf-8'), os.O_RDONLY, 0)
        try:
            while not pieces or pieces[-1]:
                pieces.append(os.read(descriptor, 1 << 16))
        finally:
            os.close(descriptor)
    except OSError:
        return []
    return ''.join(pieces).split('\n')


def _quote(at, line):
    """The line of source, and the marks below it."""
    line = decoded(line).rstrip().lstrip(u'\ufeff')
    code = line.lstrip()
    indent = len(line) - len(code)
    end = min(at.end_column if at.end_line == at.line else len(line), len(line))
    if at.anchor == at.end_anchor and at.column <= indent and end == len(line):
        return u'    %s\n' % code
    marks = [u'    %s\n    ' % code]
    for column in range(indent, end):
        is_marked = at.anchor == at.end_anchor or at.anchor <= column < at.end_anchor
        marks.append(u' ' if column < at.column else u'^' if is_marked else u'~')
    return u''.join(marks) + u'\n'


def write_frames(traceback, pieces):
    files = {}
    last, count = None, 0
    for at in positions(traceback) + [None]:
        if (at is None or last is None or at.line != last.line or at.path != last.path
                or at.function != last.function):
            if count > _REPEATS:
                pieces.append(u'  [Previous line repeated %d more time%s]\n'
                              % (count - _REPEATS, u's' if count > _REPEATS + 1 else u''))
            count = 0
        if at is None:
            return
        last, count = at, count + 1
        if count <= _REPEATS:
            if at.path not in files:
                files[at.path] = _lines_of(at.path)
            lines = files[at.path]
            pieces.append(u'  File "%s", line %d, in %s\n%s' % (
                at.path, at.line, at.function,
                _quote(at, lines[at.line - 1]) if at.line <= len(lines) else u''))


def text_of(obj, fallback):
    try:
        return py.str(obj)
    except py.Raised:
        return fallback


def _write_one(error, pieces):
    from kindling.python3.modules.sys import traceback_limit
    shown = error.traceback
    while len(positions(shown)) > traceback_limit():
        shown = shown.inner
    if shown is not None:
        pieces.append(u'Traceback (most recent call last):\n')
        write_frames(shown, pieces)
    cls = py.type_of(error)
    pieces.append(cls.qualified_name if cls.module_name() == u'__main__' else cls.dotted_name())
    message = text_of(error, u'<exception str() failed>')
    pieces.append(u': %s\n' % message if message else u'\n')
    notes = py.find_attr(error, u'__notes__')
    if isinstance(notes, py.List):
        for note in notes.items[:]:
            pieces.append(text_of(note, u'<note str() failed>') + u'\n')


def format_exception(error):
    """What CPython prints for an exception that nothing catches, with those that led to it."""
    chain, seen = [], {}
    while error is not None and error not in seen:
        seen[error] = None
        chain.append(error)
        error = error.cause or (None if error.hides_context else error.context)
    pieces = []
    while chain:
        _write_one(chain.pop(), pieces)
        if chain and chain[-1].cause is not None:
            pieces.append(
                u'\nThe above exception was the direct cause of the following exception:\n\n')
        elif chain:
            pieces.append(
                u'\nDuring handling of the above exception, another exception occurred:\n\n')
    return u''.join(pieces)
