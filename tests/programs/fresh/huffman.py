"""Compresses text with canonical Huffman codes, and checks the round trip with a CRC."""

from rpython.rlib.listsort import make_timsort_class
from rpython.rlib.rarithmetic import intmask, r_uint, r_uint32


def crc_entry(n):
    for _ in range(8):
        n = 0xEDB88320 ^ (n >> 1) if n & 1 else n >> 1
    return r_uint(n)


CRC_TABLE = [crc_entry(n) for n in range(256)]
PairSort = make_timsort_class(lt=lambda a, b: a[0] < b[0] or a[0] == b[0] and a[1] < b[1])


def crc32(data):
    crc = r_uint(0xFFFFFFFF)
    for byte in data:
        crc = CRC_TABLE[(crc ^ ord(byte)) & 0xFF] ^ (crc >> 8)
    return r_uint32(~crc)


class Node(object):
    __slots__ = ("weight",)


class Leaf(Node):
    __slots__ = ("symbol",)

    def __init__(self, symbol, weight):
        self.symbol, self.weight = symbol, weight


class Fork(Node):
    __slots__ = ("children",)

    def __init__(self, *children):
        self.children = children
        self.weight = children[0].weight + children[1].weight


def insert(queue, node):
    i = 0
    while i < len(queue) and queue[i].weight <= node.weight:
        i += 1
    queue.insert(i, node)


def code_lengths(text):
    counts = {}
    for c in text:
        counts[c] = counts.get(c, 0) + 1
    queue = []
    for symbol, weight in counts.items():
        insert(queue, Leaf(symbol, weight))
    while len(queue) > 1:
        insert(queue, Fork(queue.pop(0), queue.pop(0)))
    lengths, pending = [], [(node, 0) for node in queue]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, Leaf):
            lengths.append((depth or 1, node.symbol))
        else:
            assert isinstance(node, Fork)
            left, right = node.children
            pending.extend([(left, depth + 1), (right, depth + 1)])
    PairSort(lengths).sort()
    return lengths


def canonical(lengths):
    codes, code, previous = {}, 0, 0
    for length, symbol in lengths:
        code <<= length - previous
        codes[symbol] = (code, length)
        code, previous = code + 1, length
    return codes


class BitWriter(object):
    def __init__(self):
        self.bytes = []
        self.count = 0

    def write(self, code, length):
        for shift in range(length - 1, -1, -1):
            if self.count % 8 == 0:
                self.bytes.append(0)
            self.bytes[-1] |= (code >> shift & 1) << (7 - self.count % 8)
            self.count += 1

    def finish(self):
        return bytearray("".join([chr(b) for b in self.bytes]))


def decode(data, count, codes):
    symbols = {}
    for symbol in codes:
        symbols[codes[symbol]] = symbol
    text, code, length = "", 0, 0
    for i in range(count):
        code, length = code * 2 + bool(data[i >> 3] & 0x80 >> (i & 7)), length + 1
        if (code, length) in symbols:
            text += symbols[code, length]
            code = length = 0
    return text


def binary(code, length):
    return "".join(["01"[code >> i & 1] for i in range(length - 1, -1, -1)])


def entry_point(argv):
    for text in ["abracadabra", "", "zzzz", "the quick brown fox jumps over the lazy dog\xff\x00"]:
        codes = canonical(code_lengths(text))
        writer = BitWriter()
        for c in text:
            writer.write(*codes[c])
        packed = writer.finish()
        for symbol in codes.keys()[:4]:
            print "%s=%s" % (hex(ord(symbol)), binary(*codes[symbol])),
        print len(text), "->", len(packed), "ratio", len(packed) / float(len(text) or 1)
        unpacked = decode(packed, writer.count, codes)
        print unpacked == text, "%x" % intmask(crc32(unpacked)), intmask(crc32(str(packed)))
    return 0
