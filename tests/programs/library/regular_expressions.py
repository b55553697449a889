"""`re` at import time, and `rsre` on the same patterns at run time."""
import re

from rpython.rlib.rsre import rsre_core, rsre_re
from rpython.rlib.rsre.rpy import get_code

PATTERNS = [
    r"a(b|c)*d", r"(a+?)(a*)$", r"^\s*(?P<key>\w+)\s*=\s*(?P<value>.*?)\s*$", r"(?i)[^A-C\d]{2,3}",
    r"\b(\w)(\w)\2\1\b", r"(?<=a)b+(?!c)", r"(?m)^x$", r"(a)?(?(1)b|c)d", r"(?:(a)|b)*?d",
    r"(a*)*b", r"(?x) [ ] = \ +  # a comment", r"[]\-x]+|\x41\101|q{", r"(?s)x.x", r"(ab|a){2}d",
    r"(?=(a+))a*b\1", r"\Bb\B|x\Z"]
TEXTS = ["", "abcbd", "aaa", "  key = a value ", "an abba aabbc", "x\nx\n", "cd abad", "AA]-q{"]
CODES = [get_code(pattern) for pattern in PATTERNS]
WORDS = rsre_re.compile(r"(?P<first>[a-z])[a-z]*(\d)?")


def failure(pattern):
    try:
        re.compile(pattern)
    except re.error:
        return "refused"


AT_IMPORT_TIME = [repr(result) for result in [
    [[found and (found.regs, found.lastindex) for found in map(re.compile(pattern).search, TEXTS)]
     for pattern in PATTERNS],
    re.sub(r"(\w+)@(?P<host>\w+)", r"\g<host>\n\1\\", "me@here, you@there"),
    re.subn("x*", "-", "axxb"), re.sub("[aeiou]", lambda m: m.group().upper(), "regular", 2),
    re.split(r"(,)|;\s*", "a,b; c", 2), re.split("x*", "axb"), re.findall(r"(a)(b)?", "aba"),
    re.findall(r"\d*", "1 23"), re.match(PATTERNS[2], "k=v").group("value", 1),
    sorted(re.match(PATTERNS[2], "k=v").groupdict().items()), re.escape("a_b.\0"),
    re.findall(u"(?iu)\u0436\\w+|[\u0100-\u0200]", u"\u0416\xe9\u0443 \u0150"),
    re.compile("b+").match("abbb", 1, 3).span(), re.match("(?P<n>a)(?P<m>b)?", "a").lastgroup,
    re.Scanner([(r"\d+", lambda scanner, text: int(text)), (" ", None)]).scan("1 22 x"),
    map(failure, ["(", ")", "a**", "*", "[a", "[b-a]", r"\1", "(?<=a*)", "(?P<1>a)", "a{2,1}"])]]


def entry_point(argv):
    for line in AT_IMPORT_TIME:
        print line
    for code in CODES:
        for text in TEXTS:
            found = rsre_core.search(code, text)
            if found is not None:
                print "%d-%d:%s" % (found.match_start, found.match_end, found.group(1) or ""),
            print int(rsre_core.match(code, text, 1) is not None),
        print
    context = rsre_core.UnicodeMatchContext(CODES[3], u"a\u0416\u0416b", 0, 4, 0)
    print int(rsre_core.search_context(context)), context.match_start, context.match_end
    for word in WORDS.finditer("one two2"):
        print word.group(), word.start(1), word.end(2), "/".join(word.groups("?")),
        print word.groupdict()["first"]
    print "/".join(rsre_re.findall(r"\d+", "1 22 333") + rsre_re.split(", *", "a, b,c"))
    print int(rsre_re.match("[A-Z]+$", "abc", rsre_re.I) is not None)
    return 0


def target(*args):
    return entry_point, None
