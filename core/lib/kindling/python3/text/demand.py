"""Whether a program needs what `bytes` can do, and other codecs than UTF-8.

Each program has `bytes`, if only in its files and in a UnicodeDecodeError, but few get hold of one.
"""
from kindling.python3 import py
from kindling.python3.model.names import Mentions
from rpython.rlib.objectmodel import specialize

_SOURCES_OF_BYTES = '''bytes bytearray memoryview encode decode to_bytes tobytes pack unpack
    unpack_from iter_unpack buffer detach getcwdb _as_bytes BytesIO FileIO UnicodeError
    UnicodeDecodeError'''.split()


def _is_binary_mode(text):
    return 1 < len(text) < 4 and u'b' in text and not text.strip(u'rwxab+')


@specialize.memo()
def wants_bytes():
    return (Mentions.has_bytes or any(map(py.is_mentioned, _SOURCES_OF_BYTES))
            or any(map(_is_binary_mode, Mentions.strings)))


def refuse_bytes():
    py.unsupported(u"`bytes` that translation could not foresee; write that name anywhere in the "
                   u"program")


@specialize.memo()
def wants_codecs():
    from kindling.python3.text.tables.codec_names import IMPLEMENTED
    names = set(entry.split(u'=')[0] for entry in IMPLEMENTED.split()) - set([u'utf_8', u'utf8'])
    spellings = (text.lower().replace(u'-', u'_') for text in Mentions.strings
                 if 1 < len(text) < 24)
    return wants_bytes() or py.is_mentioned('LookupError') or not names.isdisjoint(spellings)


def refuse_codec(encoding):
    py.unsupported(u"the encoding `" + encoding + u"`, which translation could not foresee; write "
                   u"`encode` anywhere in the program")
