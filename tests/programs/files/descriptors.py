"""Descriptors are numbered, shared and closed as POSIX says."""
import errno
import os
import stat


def failure(action, *args):
    try:
        action(*args)
    except OSError as error:
        return errno.errorcode[error.errno]
    return "ok"
failure._annspecialcase_ = 'specialize:arg(0)'


def copies():
    first = os.open("data", os.O_RDWR | os.O_CREAT, 0o644)
    second = os.dup(first)
    os.write(first, "abc")
    os.write(second, "def")
    print second - first, os.lseek(first, 0, os.SEEK_CUR)
    os.close(first)
    os.ftruncate(second, 4)
    os.fsync(second)
    print os.dup(second) == first, os.lseek(first, 1, os.SEEK_SET), os.read(second, 9)
    os.closerange(first, second + 1)
    print failure(os.close, second), failure(os.dup, second), failure(os.dup2, 1, -1)
    only_read = os.open("data", os.O_RDONLY, 0)
    print failure(os.write, only_read, "x"), failure(os.lseek, only_read, -1, os.SEEK_CUR)
    os.close(only_read)


def redirection():
    saved = os.dup(1)
    os.close(1)
    closed = failure(os.write, 1, "lost")
    number = os.open("log", os.O_WRONLY | os.O_CREAT, 0o644)
    print "into the file"
    os.dup2(saved, 1)
    os.close(saved)
    print closed, number, open("log").read().strip()
    named = os.open("/dev/stdout", os.O_WRONLY | os.O_TRUNC, 0)
    print "then"
    os.write(named, "by name\n")
    os.close(named)
    print failure(os.open, "/dev/fd/99", os.O_RDONLY, 0), repr(open("/dev/null").read())


def pipes():
    reader, writer = os.pipe()
    os.write(writer, "through")
    print os.read(reader, 4), stat.S_ISFIFO(os.fstat(reader).st_mode), os.isatty(reader)
    print failure(os.lseek, reader, 0, 0), failure(os.read, writer, 1)
    os.close(writer)
    print os.read(reader, 9), len(os.read(reader, 9))


def main(argv):
    copies()
    redirection()
    pipes()
    return 0
