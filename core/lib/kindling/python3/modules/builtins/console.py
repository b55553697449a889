"""The built-in functions for files and the standard streams."""
from kindling.python3 import py
from kindling.python3.modules import _io
from kindling.python3.modules._io.streams import flush, write_text
from kindling.python3.modules._io.text_files import TextFile
from kindling.python3.modules.sys import exit_, standard_stream
from rpython.rlib.objectmodel import specialize


def define(module):
    module.function('*values, sep=, end=, file=, flush=')(print_)
    module.function(input_)
    module.function(_io.OPEN_SIGNATURE)(_io.open_)
    module.function('code=', name='exit')(_quit)
    module.function('code=', name='quit')(_quit)


def _quit(code):
    return exit_(py.NONE if code is None else code)


def _separator(given, name, default):
    if given is None or given is py.NONE:
        return default
    if not isinstance(given, py.Str):
        raise py.error('TypeError', "%s must be None or a string, not %T", name, given)
    return py.str(given)


def print_(values, sep, end, file, flushes):
    if file is None or file is py.NONE:
        file = standard_stream('stdout')
        if file is py.NONE:
            return
    between, last = _separator(sep, 'sep', u' '), _separator(end, 'end', u'\n')
    items = values.items
    for i in range(len(items)):
        if i > 0:
            write_text(file, between)
        text = py.str(items[i])
        if i + 1 == len(items) and type(file) is TextFile:
            last = text + last
        else:
            write_text(file, text)
    write_text(file, last)
    if flushes is not None and py.truth(flushes):
        flush(file)


@specialize.arg(0)
def _needed_stream(name):
    stream = standard_stream(name)
    if stream is py.NONE:
        raise py.error('RuntimeError', "input(): lost sys.%s", name)
    return stream


def _try_to_flush(stream):
    try:
        flush(stream)
    except py.Raised:
        pass


def input_(prompt=None):
    from kindling.python3.modules._io.streams import read_line
    source, output = _needed_stream('stdin'), _needed_stream('stdout')
    _try_to_flush(_needed_stream('stderr'))
    if prompt is not None:
        write_text(output, py.str(prompt))
    _try_to_flush(output)
    line = read_line(source)
    if not isinstance(line, py.Str):
        raise py.error('TypeError', "object.readline() returned non-string")
    if not line.value:
        raise py.error('EOFError', "EOF when reading a line")
    return py.new_str(line.value[:-1]) if line.value.endswith(u'\n') else line
