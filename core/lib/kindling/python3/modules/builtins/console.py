"""The built-in functions for files and the standard streams."""
from kindling.python3 import py
from kindling.python3.modules import _io
from kindling.python3.modules._io.streams import flush, read_line, try_to_flush, write_text
from kindling.python3.modules._io.text_files import TextFile
from kindling.python3.modules.sys import standard_stream
from rpython.rlib.objectmodel import specialize

_LONGEST_JOINED = 200


def define(module):
    module.function('*values, sep=, end=, file=, flush=')(print_)
    module.function(input_)
    module.function(_io.OPEN_SIGNATURE)(_io.open_)
    module.function('code=', name='exit')(_quit)
    module.function('code=', name='quit')(_quit)


def _quit(code):
    raise py.error_with('SystemExit', code or py.NONE)


def _separator(given, name, default):
    if given is None or given is py.NONE:
        return default
    if not isinstance(given, py.Str):
        raise py.error('TypeError', "%s must be None or a string, not %T", name, given)
    return py.str(given)


def _is_plain(value):
    """Whether making the value's text neither fails nor runs Python code."""
    return type(value) is py.Str or type(value) is py.Int or type(value) is py.Float


def print_(values, sep, end, file, flushes):
    if file is None or file is py.NONE:
        file = standard_stream('stdout')
        if file is py.NONE:
            return
    between, last = _separator(sep, 'sep', u' '), _separator(end, 'end', u'\n')
    # A plain file gets its text in one piece, unless Python code might write in between.
    joins = type(file) is TextFile and file.is_plain()
    waiting = u''
    for i in range(len(values.items)):
        value = values.items[i]
        if joins and _is_plain(value):
            text = py.str(value)
            waiting = waiting + between + text if i > 0 else text
            if len(waiting) > _LONGEST_JOINED:
                write_text(file, waiting)
                waiting = u''
        else:
            if i > 0:
                write_text(file, waiting + between)
            write_text(file, py.str(value))
            waiting = u''
    write_text(file, waiting + last)
    if flushes is not None and py.truth(flushes):
        flush(file)


@specialize.arg(0)
def _needed_stream(name):
    stream = standard_stream(name)
    if stream is py.NONE:
        raise py.error('RuntimeError', "input(): lost sys.%s", name)
    return stream


def input_(prompt=None):
    source, output = _needed_stream('stdin'), _needed_stream('stdout')
    try_to_flush(_needed_stream('stderr'))
    if prompt is not None:
        write_text(output, py.str(prompt))
    try_to_flush(output)
    line = read_line(source)
    if not isinstance(line, py.Str):
        raise py.error('TypeError', "object.readline() returned non-string")
    if not line.value:
        raise py.error('EOFError', "EOF when reading a line")
    return py.new_str(line.value[:-1]) if line.value.endswith(u'\n') else line
