"""Python's keywords."""

__all__ = ["iskeyword", "issoftkeyword", "kwlist", "softkwlist"]

_KEYWORDS = """False None True and as assert async await break class continue def del elif else
    except finally for from global if import in is lambda nonlocal not or pass raise return try
    while with yield"""

kwlist = _KEYWORDS.split()
softkwlist = ["_", "case", "match"]
_keywords = frozenset(kwlist)


def iskeyword(name: object, /) -> bool:
    return name in _keywords


def issoftkeyword(name: object, /) -> bool:
    return name in ("_", "case", "match")
