"""Files through `open`, `rfile` and `streamio`."""
import errno
import os

from rpython.rlib import rfile, streamio


class Letters(streamio.Stream):
    def __init__(self, text):
        self.left = text

    def read(self, n):
        taken, self.left = self.left[:n], self.left[n:]
        return taken


def show(text):
    print "[%s]" % "\\r".join("\\n".join(text.split("\n")).split("\r"))


def new_folder():
    number = 0
    while True:
        path = "%s/kindling-streams-%d" % (os.environ.get("TMPDIR") or "/tmp", number)
        try:
            os.mkdir(path, 0o700)
            return path
        except OSError as error:
            assert error.errno == errno.EEXIST
            number += 1


def with_open(path):
    with open(path, "w") as f:
        f.write("one\r\ntwo\rthree\n")
        f.write("x" * 9000 + "\nlast")
    f = open(path)
    show(f.readline())
    show(f.readline(3))
    print f.tell()
    show(f.read(7))
    print len(f.readline())
    show(f.read())
    show(f.read(1))
    f.close()
    try:
        f.read()
    except ValueError:
        print "closed"
    f = rfile.create_file(path, "rU")
    show(f.readline() + f.read(6))
    f.close()
    f = os.fdopen(os.open(path, os.O_RDWR, 0), "r+")
    f.seek(-4, 2)
    f.write("LA")
    f.seek(-3, 1)
    show(f.read())
    f.close()
    for bad in [path + "/x", os.path.dirname(path)]:
        try:
            open(bad)
        except IOError as error:
            print error.errno


def with_streams(path):
    for buffering in [-1, 0, 1, 4]:
        stream = streamio.open_file_as_stream(path, "w+", buffering)
        stream.write("ab\ncd")
        stream.write("\r\nef")
        print stream.tell(), os.stat(path).st_size
        stream.seek(0, 0)
        show(stream.readline())
        stream.write("CD")
        show(stream.readall())
        stream.close()
    stream = streamio.open_file_as_stream(path, "a")
    stream.write("\rg")
    stream.close()
    stream = streamio.fdopen_as_stream(os.open(path, os.O_RDONLY, 0), "rU")
    show(stream.readall())
    print stream.getnewlines()
    stream.close()
    letters = Letters("a\nb\nc")
    show(letters.readline())
    show(letters.readall())


def entry_point(argv):
    folder = new_folder()
    path = folder + "/file"
    with_open(path)
    with_streams(path)
    os.unlink(path)
    os.rmdir(folder)
    try:
        streamio.open_file_as_stream(path)
    except OSError as error:
        print error.errno
    return 0


def target(*args):
    return entry_point, None
