"""The print statement. The host builds the line, and puts a space after every item but the last."""
from kindling.formatting import to_str
from kindling.intrinsics import host, inline


@inline
def print_item(value):
    _print_text(to_str(value))


def _print_text(text):
    host('print_item', text)


def print_newline():
    _check(host('print_newline'))


@inline
def write(value):
    """The print function and sys.stdout.write, which must not overtake an unfinished line."""
    _write_text(to_str(value))


def _write_text(text):
    _check(host('print_text', text))


@inline
def _check(status):
    if status < 0:
        raise OSError(-status, "print failed")
