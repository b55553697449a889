"""The print statement. The host builds the line, and puts a space after every item but the last."""
from kindling.formatting import to_str
from kindling.intrinsics import host, inline
from kindling.replies import checked


@inline
def print_item(value):
    _print_text(to_str(value))


def _print_text(text):
    checked(host('print_item', text))


def print_newline():
    checked(host('print_newline'))


@inline
def write(value):
    """The print function and sys.stdout.write, which must not overtake an unfinished line."""
    _write_text(to_str(value))


def _write_text(text):
    checked(host('print_text', text))
