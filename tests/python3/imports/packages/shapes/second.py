from . import first

EARLY = hasattr(first, "NAME")


def describe():
    return first.NAME, EARLY
