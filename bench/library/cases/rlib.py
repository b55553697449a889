"""The rest of RPython's library."""
from cases import prose, shuffled
from rpython.rlib import rmarshal, rstring, rutf8
from rpython.rlib.mutbuffer import MutableStringBuffer
from rpython.rlib.parsing.lexer import Lexer
from rpython.rlib.parsing.regexparse import parse_regex
from rpython.rlib.rrandom import Random
from rpython.rlib.rstruct.runpack import runpack
from rpython.rlib.rweakref import RWeakKeyDictionary, RWeakValueDictionary

_LEXER = Lexer([parse_regex('[a-z]+'), parse_regex('[ \n]')], ['word', 'space'], ['space'])
_DUMP, _LOAD = rmarshal.get_marshaller([int]), rmarshal.get_unmarshaller([int])


class _Node(object):
    pass


def string_builder(n):
    builder = rstring.StringBuilder()
    for i in range(n):
        builder.append('a piece of some length')
        builder.append_slice('abcdef', 1, 4)
        builder.append_multiple_char(' ', builder.getlength() & 3)
    return len(builder.build())


def unicode_builder(n):
    builder = rstring.UnicodeBuilder()
    for i in range(n):
        builder.append(u'a piece of some length')
    return len(builder.build())


def byte_list_builder(n):
    builder = rstring.ByteListBuilder()
    for i in range(n):
        builder.append('piece')
    return len(builder.build())


def find_in_a_list_of_characters(n):
    characters = [character for character in prose(n)]
    return sum([rstring.find(characters, 'o', i, len(characters)) for i in range(n)])


def mutable_buffer(n):
    buffer = MutableStringBuffer(2 * n)
    for i in range(n):
        buffer.setslice(2 * i, 'ab')
    return len(buffer.finish())


def unpack(n):
    data = prose(n + 8)
    return sum([runpack('>i', data[i:i + 4]) for i in range(n)])


def marshal(n):
    data = []
    _DUMP(data, shuffled(n))
    return len(_LOAD(''.join(data)))


def utf_8_index(n):
    text = 'a\xd0\x96' * n
    index = rutf8.create_utf8_index_storage(text, rutf8.check_utf8(text, False))
    positions = [rutf8.codepoint_position_at_index(text, index, i) for i in range(n)]
    return sum([rutf8.codepoint_index_at_byte_position(text, index, at, 2 * n) for at in positions])


def tokenize(n):
    return len(_LEXER.tokenize(prose(n)))


def random_numbers(n):
    random = Random(1)
    return len([i for i in range(n) if random.random() < 0.5])


def weak_values(n):
    nodes, d = [_Node() for _ in range(n)], RWeakValueDictionary(int, _Node)
    for i in range(n):
        d.set(i, nodes[i])
        d.set(-1 - i, _Node())
    return len([i for i in range(n) if d.get(i) is nodes[i]])


def weak_keys(n):
    nodes, d = [_Node() for _ in range(n)], RWeakKeyDictionary(_Node, _Node)
    for node in nodes:
        d.set(node, node)
        d.set(_Node(), node)
    return len([node for node in nodes if d.get(node) is node]) + d.length()
