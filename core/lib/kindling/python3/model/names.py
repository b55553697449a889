"""The names of attributes, and which of them the program mentions."""
from rpython.rlib.objectmodel import specialize


class Name(object):
    """`number` indexes a shape's table. A name that is made at run time has 0, and is hashed."""
    _immutable_fields_ = ['text', 'number']

    def __init__(self, text, number=0):
        self.text = text
        self.number = number


_numbered = {}


@specialize.memo()
def name(text):
    text = unicode(text)
    if text not in _numbered:
        assert not _RUN_TIME.first or len(_numbered) + 1 < _RUN_TIME.first
        _numbered[text] = Name(text, len(_numbered) + 1)
    return _numbered[text]


class _RunTimeNumbers(object):
    """Names that are made at run time are numbered after all that translation can have made."""

    def __init__(self):
        self.names = {}
        self.first = 0

    def _cleanup_(self):
        self.first = len(_numbered) + _SPARE_NUMBERS


# Translation may still number this many names of the run time once it has met _RUN_TIME.
_SPARE_NUMBERS = 100
_MOST_RUN_TIME_NUMBERS = 1000
_RUN_TIME = _RunTimeNumbers()


def numbered_at_run_time(text):
    """A name that will be used often."""
    names = _RUN_TIME.names
    if text not in names:
        if len(names) >= _MOST_RUN_TIME_NUMBERS:
            return Name(text)
        names[text] = Name(text, _RUN_TIME.first + len(names))
    return names[text]


class Mentions(object):
    attributes = builtins = whole_modules = frozenset()
    # What stands before and after the computed part of a name that `getattr` is given.
    affixes = ()
    imports_builtins = False
    # These two are complete only once the program has been imported, so a memo must read them.
    strings = []
    has_bytes = False


def mention(attributes, builtins, affixes, whole_modules, imports_builtins):
    """Rewritten code calls this before it imports anything that has definitions."""
    Mentions.attributes, Mentions.builtins, Mentions.whole_modules = [
        frozenset(names.split()) for names in (attributes, builtins, whole_modules)]
    Mentions.affixes, Mentions.imports_builtins = affixes, imports_builtins


def is_attribute_mentioned(text):
    if text in Mentions.attributes:
        return True
    for start, end in Mentions.affixes:
        if text.startswith(start) and text.endswith(end) and (start or text[0] != '_'):
            return True
    return False


@specialize.memo()
def is_mentioned(text):
    return text in Mentions.builtins or is_attribute_mentioned(text)


def is_special(text):
    return len(text) > 4 and text.startswith(u'__') and text.endswith(u'__')
