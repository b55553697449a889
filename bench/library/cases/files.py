"""Files and streams, in the current folder."""
import os

from cases import prose
from rpython.rlib import streamio

_PATH = 'scratch.txt'


def _written(text):
    with open(_PATH, 'w') as output:
        output.write(text)
    return _PATH


def _count_lines(stream):
    lines = 0
    while stream.readline():
        lines += 1
    stream.close()
    return lines


def write_by_little(n):
    with open(_PATH, 'w') as output:
        for i in range(n):
            output.write('piece')
    return os.path.getsize(_PATH)


def read_by_little(n):
    with open(_written(prose(n))) as source:
        return sum([len(source.read(1)) for _ in range(n)])


def read_whole(n):
    with open(_written(prose(n))) as source:
        return len(source.read())


def read_lines(n):
    with open(_written(prose(n))) as source:
        return len(source.readlines())


def read_one_long_line(n):
    with open(_written('x' * n)) as source:
        return len(source.readline())


def read_lines_with_a_large_buffer(n):
    with open(_written(prose(n)), 'rU', n) as source:
        return len(source.readlines())


def seek_and_read(n):
    with open(_written(prose(n))) as source:
        for i in range(n):
            source.seek(i * 7919 % n)
            source.read(1)
        return source.tell()


def stream_lines(n):
    return _count_lines(streamio.open_file_as_stream(_written(prose(n))))


def stream_one_long_line(n):
    return _count_lines(streamio.open_file_as_stream(_written('x' * n)))


def stream_universal_lines(n):
    return _count_lines(streamio.open_file_as_stream(_written('line\r\n' * n), 'rU'))


def stream_write_by_little(n):
    stream = streamio.open_file_as_stream(_PATH, 'w', 1)
    for i in range(n):
        stream.write('piece')
    stream.close()
    return os.path.getsize(_PATH)


def long_path(n):
    return len(os.path.normpath('a/../b/./' * n)) + len(os.path.dirname('a/' * n))
