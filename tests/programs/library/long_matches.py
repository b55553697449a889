"""Matches that are long enough for the matcher to prune its stack, and searches that skip a run."""
from rpython.rlib.rsre import rsre_core
from rpython.rlib.rsre.rpy import get_code

PATTERNS = [
    r"^a.*?z", r"^(a|b)*?(b)z", r"((a)|(b))*", r"^(?:(a)|b)*(ab)z", r"^(ab|a|z)*$", r"^(?:(a)b?)*?(c|z)",
    r"^(?:(?=(a))a|b)*c", r"^(a+b)*(a+)(b)", r"^(?:(a)|(b)){2000,}?\2z", r"^((?:ab)*)(?:ab){700}z",
    r"^(?:(ab)*y|(a|b)*z)", r"(b*)z", r"([ab]+)c|z", r"([a-]{2,})b\1", r"[ab]*(?<=bb)a"]
CODES = [get_code(pattern) for pattern in PATTERNS]
TEXTS = ["ab" * 1500 + "z", "aab" * 700 + "bzab", "ab" * 1200 + "ac", "a-bb-abba-abab-ababz"]


def show(found):
    print "-" if found is None else str(found.flatten_marks()),


def entry_point(argv):
    for code in CODES:
        for text in TEXTS:
            show(rsre_core.search(code, text))
            show(rsre_core.fullmatch(code, text))
        print
    return 0


def target(driver, args):
    return entry_point, None
