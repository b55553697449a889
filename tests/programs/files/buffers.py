"""When the bytes of a buffered file are written, and streamio's layers."""
import os

from rpython.rlib import rfile, streamio


class Memory(streamio.Stream):
    """Gives at most three bytes at a time, and can't seek."""

    def __init__(self, text):
        self.text, self.writes = text, []

    def read(self, n):
        n = min(n, 3)
        piece, self.text = self.text[:n], self.text[n:]
        return piece

    def write(self, data):
        self.writes.append(data)


def show(text):
    return "<%s>" % text.replace("\n", "$").replace("\r", "^")


def files():
    for buffering in [-1, 0, 1, 64]:
        with open("f", "w+", buffering) as out:
            out.write("one\ntwo")
            print os.path.getsize("f"), out.tell(),
            out.seek(-2, 1)
            out.truncate()
            out.seek(0)
            print "".join([show(line) for line in out]), out.closed
    try:
        open("f").write("x")
    except IOError:
        print "only for reading"
    with open("f", "a") as out:
        out.write("\r\nx\r")
        print out.tell()
    with open("f", "U") as text:
        print show(text.readline()), show(text.readline()), text.tell(), show(text.read())
    scratch = rfile.create_temp_rfile()
    rfile.write_int(scratch, 0x4142)
    scratch.seek(0)
    print scratch.read(2), len(scratch.read())


def layers():
    buffered = streamio.BufferingInputStream(Memory("first\nsecond\nthird"), 4)
    print show(buffered.readline()), show(buffered.read(4)),
    buffered.seek(2, 1)
    print show(buffered.read(2)),
    buffered.seek(-2, 2)
    print show(buffered.readall())
    text = streamio.TextInputFilter(Memory("ab\r\ncd\re\n"))
    print show(text.readall()), text.getnewlines()
    print show(streamio.TextCRLFFilter(Memory("ab\r\ncd\re")).readall())
    base = Memory("")
    lines = streamio.LineBufferingOutputStream(streamio.TextOutputFilter(base, "\r\n"))
    lines.write("a")
    lines.write("b\nc")
    print "".join([show(piece) for piece in base.writes]),
    lines.close()
    print "".join([show(piece) for piece in base.writes])


def main(argv):
    files()
    layers()
    return 0
