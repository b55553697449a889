def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except (LookupError, TypeError, ValueError) as error:
            print(type(error).__name__, ascii(str(error)))


text = " Hello,\tw\xf6rld\u2028\u03a3\u0391\u03a3 stra\xdfe "
show(
    lambda: (text[1], text[-2], text[1:6], text[::-3], "ll" in text, text < "ab", "ab" * 2),
    lambda: (text.split(), text.rsplit(None, 1), text.split("l", 1), text.splitlines(True)),
    lambda: (text.strip(), text.rstrip(" e"), text.partition(","), text.replace("l", "L", 2)),
    lambda: (text.find("l", -30, 9), text.rindex("l"), text.count(""), text.endswith(("x", " "))),
    lambda: (text.lower(), text.upper(), text.title(), text.swapcase(), text.casefold()),
    lambda: ("a".center(4, "*"), "-1".zfill(4), text.expandtabs(4), "ab".removeprefix("a")),
    lambda: [(c.isalpha(), c.isdigit(), c.isdecimal(), c.isidentifier()) for c in "_\xb2\u4e00"],
    lambda: ("A b".istitle(), "A1".isupper(), "\x1c".isspace(), "\xad".isprintable()),
    lambda: text.translate(str.maketrans("lo", "01", " ")),
    lambda: [repr(s) for s in ("it's", "'\"", "\0\x7f\xe9\u200b\U0001f600\ud800")],
    lambda: text[99],
    lambda: text["a"],
    lambda: text + 1,
    lambda: 1 in text,
    lambda: text.index("z"),
    lambda: text.split(""),
    lambda: text.join(["a", 1]),
    lambda: ord("ab"),
    lambda: chr(-1),
)

long = "a" * 300 + "b"
longer, other = long + "c", long + "d"
for digit in "0123456789" * 3:
    long += digit
print(len(long), long[-12:], longer[-3:], (longer + "e")[-3:], {other: 1}["a" * 300 + "bd"])

for spec in ["", "+d", "#010x", "012,", "*^9_b", "c", ".2e", "=+8"]:
    print(ascii(format(1234, spec)), end=" ")
for spec in ["", ".3", "010,.1f", "g", "#.0f", ".1%", "z.0f", "<12E"]:
    print(format(-1234.5, spec), format(-0.01, spec), end=" ")
print(f"{1 + 2j:>12.1f}|{'abc':-<5.2}|{True:3}|{float('inf'):06}")
positional, keyed = "%5s|%-5r|%05d|%#x|%+.2f|%c|%.*g|%%", "%(a)s %(a)d"
print(positional % ("a", "b", -3.9, 255, 1, 65, 3, 1e-9), keyed % {"a": 1})
print("{1} {0!r:>{width}} {0[0]} {n.real} {{}}".format("ab", 2, width=6, n=3))
templates = ["{", "{0}{}", "{2}", "{a}", "{!x}", "{:,s}", "{:.2d}", "{:q}", "{:dd}"]
show(*[lambda template=template: template.format(1) for template in templates])
templates = ["%d", "%s%s", "", "%y", "%", "%f"]
show(*[lambda template=template: template % "a" for template in templates])

data = bytearray(b"one two")
data[1:3] = b"ff"
data += b"!"
data.append(255)
del data[::4]
show(
    lambda: (data, data.pop(0), data.upper(), data.split(b" "), data == bytes(data), list(data)),
    lambda: (b"it's"[1:], b"ab"[0], b"ab".find(98), b"%s=%02x" % (b"a", 10), b"\xe9a".title()),
    lambda: (bytes(2), bytes([1, 2]).hex(":"), bytes.fromhex("0a ff"), str(b"\xc3\xa9", "utf-8")),
    lambda: [text.encode(name).decode(name) == text for name in ("UTF8", "utf-16", "utf-32-be")],
    lambda: [text.encode("ascii", errors) for errors in ("replace", "backslashreplace")],
    lambda: (b"a\xff".decode(errors="surrogateescape"), b"\\n\\u00e9".decode("unicode_escape")),
    lambda: text.encode("latin-1"),
    lambda: b"a\xe2\x82".decode(),
    lambda: b"\xff".decode("ascii"),
    lambda: text.encode("no such"),
    lambda: bytes([256]),
    lambda: bytes("a"),
    lambda: b"a" + "a",
    lambda: hash(data),
)
