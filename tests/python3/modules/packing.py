import struct
import unicodedata
from array import array


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except (IndexError, OverflowError, TypeError, struct.error) as error:
            print(type(error).__name__, ascii(str(error)))


header, room = struct.Struct(">HbxQ3s"), bytearray(6)
struct.pack_into("<e", room, -4, 1.5)
numbers = array("h", range(-2, 4))
numbers[::2] = array("h", [7, 8, 9])
numbers.extend([300])
del numbers[1]
show(
    lambda: (header.size, header.unpack(header.pack(1, -2, 2**64 - 1, b"a"))),
    lambda: (struct.pack("bid?", 1, 2, 0.5, []), room, struct.unpack_from("<e", room, 2)),
    lambda: list(struct.iter_unpack("!2B", b"abcd")),
    lambda: struct.pack("B", 256),
    lambda: struct.pack(">i", 2**31),
    lambda: struct.pack("<f", 1e40),
    lambda: struct.pack("2i", 1),
    lambda: struct.unpack("i", b""),
    lambda: struct.calcsize("z"),
    lambda: (numbers, numbers.tobytes(), numbers[::-2] * 2, numbers.pop(), 8 in numbers),
    lambda: (array("f", [0.1]), array("u", "ab"), array("Q", b"\xff" * 8), bytes(array("B", [1]))),
    lambda: numbers.append(2**15),
    lambda: numbers + array("b"),
    lambda: numbers[9],
    lambda: [(unicodedata.category(c), unicodedata.east_asian_width(c)) for c in "a \u4e00"],
)
