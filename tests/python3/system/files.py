"""Files, streams in memory, and the streams of `sys`."""
# ruff: noqa: BLE001, FURB105, PLW1501, SIM115
import errno
import io
import os
import sys


def show(*cases):
    for case in cases:
        try:
            print(repr(case()))
        except Exception as error:
            print(type(error).__name__, error)


def written(data, mode="w", **options):
    with open("file", mode, **options) as file:
        file.write(data)
    with open("file", "rb") as file:
        return file.read()


class Shouting(io.TextIOBase):
    def write(self, text):
        sys.__stdout__.write(text.upper())
        return len(text)


folder = os.path.join(os.environ.get("TMPDIR", "/tmp"), f"files-{os.getpid()}")
os.mkdir(folder)
os.chdir(folder)
show(
    lambda: written("é\n"), lambda: written("a\n", newline="\r\n"), lambda: written("b", "a"),
    lambda: written("é", encoding="latin-1"), lambda: open("file").read(),
    lambda: written("é", encoding="utf-16"), lambda: written("é", encoding="ascii"),
    lambda: written(b"a"), lambda: written("a", "wb"), lambda: written("a", "r"),
    lambda: written("a", "x"), lambda: open("missing"), lambda: open("."),
    lambda: open("file", "rw"),
    lambda: open("file", "rb", encoding="ascii"), lambda: open(None), lambda: open("file", "rb"),
)
written(b"a\r\nb\rc\nd", "wb")
for newline in [None, "", "\n", "\r", "\r\n"]:
    with open("file", newline=newline) as file:
        print(list(file), io.StringIO("a\r\nb\rc\nd", newline).readlines())
with open("file", "r+") as file:
    print(repr(file.read(2)), file.tell(), repr(file.readline()), file.seek(0, 2), file.write("é"))
    file.seek(0)
    print(repr(file.read()), file.name, file.mode, file.closed, file.readable(), file.isatty())
show(file.read, lambda: file.closed)
open("dropped", "w").write("never closed")
print(open("dropped").read(), os.path.getsize("dropped"), sorted(os.listdir()))
try:
    os.rename("missing", "other")
except FileNotFoundError as error:
    print(error, error.args, error.errno == errno.ENOENT, error.strerror, error.filename2)
show(lambda: OSError(13, "no", "name"), lambda: str(OSError(1, 2)), lambda: OSError("a").errno)
with os.fdopen(os.open("dropped", os.O_RDONLY)) as file:
    print(file.read(5))
for name in os.listdir():
    os.remove(name)
os.rmdir(folder)

text, data = io.StringIO("hello"), io.BytesIO(b"one\ntwo")
print(text.write("J"), text.read(2), text.seek(7), text.write("!"), repr(text.getvalue()))
print(data.readline(), data.seek(-1, 2), data.write(b"in"), data.truncate(6), data.getvalue())
print(io.TextIOWrapper(io.BytesIO(b"\xe9\r\n"), "latin-1").readlines(), isinstance(text, io.IOBase))
try:
    sys.stdin.write("a")
except io.UnsupportedOperation as error:
    print(error, isinstance(error, ValueError))
show(lambda: text.write(1), lambda: text.seek(-1), text.fileno, text.close, text.getvalue)

pieces = []
data.name = "named"
sys.stdout.write = pieces.append
print(data.name, 2)
del sys.stdout.write
print(pieces)
sys.stdout = Shouting()
print("replaced", 1, sep="-", flush=True)
sys.stdout = sys.__stdout__
sys.stdin = io.StringIO("first\nlast")
show(lambda: input("? "), input, input, lambda: print(sep=1), lambda: print(file=1))
print(sys.stdout.name, sys.stderr.errors, sys.version_info[:2], sys.maxsize, sys.exc_info())
sys.stdout.flush()
sys.stdout.buffer.write(b"bytes\n")
