"""String methods at their edges: empty strings, bounds past the ends, limits and odd separators."""

TEXTS = ["", "a", "  ", "aXbXXc", " a  b\tc\n", "aaaa", "X"]
BOUNDS = [-9, -2, 0, 1, 6, 7]


def show(pieces):
    return "<" + "|".join(pieces) + ">"


def searches(text, part):
    total = 0
    for start in BOUNDS:
        for end in BOUNDS:
            total = (total * 31 + text.find(part, start, end)) % 1000003
            total = (total * 31 + text.rfind(part, start, end)) % 1000003
            total = (total * 31 + text.count(part, start, end)) % 1000003
            total = (total * 31 + len(text[start:end])) % 1000003
    return total


def entry_point(argv):
    for text in TEXTS:
        print [searches(text, part) for part in ["", "X", "aa"]]
        print show(text.split()), show(text.split(None, 1)), show(text.rsplit(None, 1))
        print show(text.split("X", 2)), show(text.rsplit("aa")), show(text.splitlines(True))
        print show([text.replace("", "-"), text.replace("aa", "b"), text.replace("X", "", 2)])
        print show([text.strip(), text.lstrip("a "), text.rstrip("c"), text.upper(), text * 3])
        head, middle, tail = text.partition("X")
        print show([head, middle, tail]), show([text.rjust(3), text.ljust(3, "."), text.zfill(3)])
        tests = [text.isspace(), text.islower(), text.isupper(), text < "aX", text <= "a",
                 text.startswith(("X", "aa")), text.endswith("c"), text == "X"]
        print [int(test) for test in tests], repr(text + "'\x01")
    for length in range(20):
        same = "x" * length
        others = [same[:i] + "y" + same[i + 1:] for i in range(length)] + ["x" * length]
        hashed = {same: None}
        assert same in hashed and [other == same for other in others].index(True) == length
        assert [unicode(other) == unicode(same) for other in others].index(True) == length
    try:
        TEXTS[len(argv)].split("")
    except ValueError:
        print "empty separator"
    return 0


def target(*args):
    return entry_point, None
