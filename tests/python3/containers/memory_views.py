"""`memoryview`."""
# ruff: noqa: BLE001
import array
import io
import struct


def show(*cases):
    for case in cases:
        try:
            print(repr(case()))
        except Exception as error:
            print(type(error).__name__, error)


def assign(target, key, value):
    target[key] = value
    return target.tolist()


memory = bytearray(range(16))
view = memoryview(memory)
words = view[4:].cast("i")
words[1] = -2
struct.pack_into("<H", view[2:], 0, 0xABCD)
io.BytesIO(b"xy").readinto(view[14:])
print(memory, list(words), words.nbytes, view[::-3].tobytes(), view[2:4].hex(), bytes(view[5:5]))
show(
    lambda: assign(view[:6], slice(None, None, 2), b"abc"), lambda: assign(view, slice(2), b"a"),
    lambda: assign(view, 0, 256), lambda: assign(view, 0, "a"), lambda: view[16], lambda: view["a"],
    lambda: assign(memoryview(b"a"), 0, 1), lambda: words.cast("h"), lambda: view[1:].cast("h"),
    lambda: memoryview(1), lambda: hash(view), lambda: hash(memoryview(b"ab")) == hash(b"ab"),
    lambda: (b"ab" == memoryview(b"ab"), memoryview(array.array("d", [97])) == b"a", 97 in view),
    lambda: (int.from_bytes(view[:2], "little"), str(view[:1], "ascii"), b"-".join([view[:1]] * 2)),
)
with view:
    print(view.obj is memory, view.readonly, view.toreadonly().readonly, words.format, words.shape)
show(lambda: len(view), lambda: words[0])
