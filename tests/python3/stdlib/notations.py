"""Data written as text: base 64, literals, comma-separated values and format strings."""

import ast
import base64
import binascii
import csv
import io
import string


def show(function, *arguments, **options):
    try:
        print(repr(function(*arguments, **options)))
    except (TypeError, ValueError, LookupError, SyntaxError, csv.Error) as error:
        print(type(error).__name__, error)


for size in range(7):
    data = bytes(range(250, 256))[:size]
    for kind in ("b16", "b32", "b64", "urlsafe_b64"):
        text = getattr(base64, kind + "encode")(data)
        print(text, getattr(base64, kind + "decode")(text) == data, end=" ")
    print(binascii.crc32(data), binascii.hexlify(data, ":"))
for text in ("YQ==", "YQ", "Y", "Y Q\n==x", "=YQ==", "YW=I=", "é", 1):
    show(base64.b64decode, text)
    show(base64.b64decode, text, validate=True)
show(base64.b64encode, "text")
show(base64.encodebytes, bytearray(60))
show(base64.b32decode, "me======", casefold=True)
show(binascii.unhexlify, "abc")
show(binascii.unhexlify, "a ")

SHORT = "1 -2.5e-3 0x_fF 1_000 .5 1. 1e+2 0b11 0xe+1j -1-2j 00 None ... set() () (1) (1,) 1,2,"
for text in [
    *SHORT.split(),
    " [1, [True, {}], {1: 'a', (2, 3): b'\\xff\\u', }, {4},\n # note\n]\n",
    r"""'a\n\x41\101\u00e9\q\'' r"\"\n" '''b'c'''""",
    "'é\\\nx'",
    "{[]: 1}",
    "'open",
    "",
    5,
]:
    show(ast.literal_eval, text)


def rows(text, **options):
    return list(csv.reader(io.StringIO(text, newline=""), **options))


def written(row, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerow(row)
    return file.getvalue()


OPTIONS = [
    {},
    {"strict": True, "skipinitialspace": True},
    {"quoting": csv.QUOTE_NONE, "escapechar": "\\"},
    {"quoting": csv.QUOTE_NONNUMERIC},
    {"dialect": "unix", "doublequote": False},
    {"delimiter": "ab"},
]
for options in OPTIONS:
    for text in ['1,"a ""b""",\r\n\n"c\nd", 2', '"a"b,c\\,d', '"open']:
        show(rows, text, **options)
    for row in [[1, 2.5, None, 'a"b', "c,d\n"], [""], 5]:
        show(written, row, **options)
print(list(csv.DictReader(["a,b", "1", "", "1,2,3"], restval="-")))
file = io.StringIO()
table = csv.DictWriter(file, ["a", "b"])
table.writeheader()
table.writerows([{"b": 1}])
show(table.writerow, {"c": 1})
print(repr(file.getvalue()))


class Lenient(string.Formatter):
    def get_value(self, key, args, kwargs):
        return kwargs.get(key, "?") if isinstance(key, str) else args[key]


FORMATS = "{}{{{!r:>{}}}} {0[1]}{a.real}{b} {0}{} { } {0!x} {0[} {0:{1:{2}}} {0!r {0[0]x} {3}"
for text in FORMATS.split():
    show(lambda it: list(Lenient().parse(it)), text)
    show(Lenient().format, text, "ab", "c", 5, a=1)
