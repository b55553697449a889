import re


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except (IndexError, TypeError, re.error) as error:
            print(type(error).__name__, ascii(str(error)))


TOKEN = re.compile(
    r"""(?P<number> \d+ (?:\.\d*)? )  # a comment
      | (?P<name> [^\W\d]\w* )
      | (?P<string> "(?:[^"\\]|\\.)*" )
      | (?P<comment> /\*.*?\*/ )
      | (?P<other> \S )""",
    re.VERBOSE | re.DOTALL,
)
source = 'caf\xe9 = 1.5 /* a\n*/ + "q\\"" \u0663'
found = re.search(r"(?P<key>\w+)=(\d)?", "  a=b")
scanner = re.Scanner([(r"\d+", lambda _, token: int(token)), (r"\s", None), (r"\+", "plus")])
show(
    lambda: [(m.lastgroup, m.group(), m.start()) for m in TOKEN.finditer(source)],
    lambda: (TOKEN.match(source, 7, 9), TOKEN.fullmatch("a b"), TOKEN.flags, TOKEN.groups),
    lambda: (found, found["key"], found.group(1, 2), found.groups(""), found.groupdict()),
    lambda: (found.span(2), found.lastindex, found.regs, found.expand(r"\g<key>\n\2")),
    lambda: (re.findall("|a", "aa"), re.split(r"\b", "a b"), re.sub("x*", "-", "axb")),
    lambda: (re.split("(,)|;", "a,b;c", maxsplit=1), re.findall("(a)(b)?", "aab")),
    lambda: re.subn(r"\d", lambda m: str(int(m[0]) * 2), "a1b7c9", count=2),
    lambda: (re.match("(?>a*)a", "aa"), re.match("(?:ab)++b", "ababb"), re.match("a{2,}?", "aaa")),
    lambda: (re.findall(r"(?<!a)(.)\1", "abbcc"), re.findall(r"(<)?a(?(1)>|$)", "<a> a")),
    lambda: (re.findall("(?i)[k\xe9]", "K\u212a\xc9"), re.findall(r"(?a:\w)(?i:B)", "\xe9bab")),
    lambda: (re.sub(rb"\s+", b"_", b"a \n\xa0b"), re.escape("a.b c_"), scanner.scan("1 + 2?")),
    lambda: (re.compile("a", re.IGNORECASE | re.DOTALL), 0 | re.ASCII | re.VERBOSE),
    lambda: re.compile("a") is re.compile("a"),
    lambda: found.group(3),
    lambda: re.match("a", b"a"),
    lambda: re.match("a", None),
    lambda: re.sub("a", r"\1", "a"),
)
for pattern in ["(a", "[a", "*", "a**", "[b-a]", r"\q", r"\1", "a\n(?i)", "(?<=a*)", "(?P<1>)"]:
    show(lambda pattern=pattern: re.compile(pattern))
