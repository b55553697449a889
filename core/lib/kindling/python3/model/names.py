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
        _numbered[text] = Name(text, len(_numbered) + 1)
    return _numbered[text]


class _Mentions(object):
    names = frozenset()
    # What stands before and after the computed part of a name that `getattr` is given.
    affixes = ()


def mention(names, affixes):
    """Rewritten code calls this before it imports anything that has definitions."""
    _Mentions.names = frozenset(names.split())
    _Mentions.affixes = affixes


@specialize.memo()
def is_mentioned(text):
    if text in _Mentions.names:
        return True
    for start, end in _Mentions.affixes:
        if text.startswith(start) and text.endswith(end):
            return True
    return False


def is_special(text):
    return len(text) > 4 and text.startswith(u'__') and text.endswith(u'__')
