"""The entry point: runs the Tiny program in the file that is named."""

import os

from compiler import TinyError, compile_source
from interpreter import execute


def read_file(path):
    descriptor = os.open(path, os.O_RDONLY, 0)
    chunks = [os.read(descriptor, 65536)]
    while chunks[-1]:
        chunks.append(os.read(descriptor, 65536))
    os.close(descriptor)
    return "".join(chunks)


def entry_point(argv):
    if len(argv) != 2:
        os.write(2, "usage: %s PROGRAM\n" % argv[0])
        return 2
    try:
        execute(compile_source(read_file(argv[1])))
    except OSError:
        os.write(2, "can't read %s\n" % argv[1])
        return 1
    except TinyError as error:
        os.write(2, "%s: %s\n" % (argv[1], error.message))
        return 1
    return 0


def target(*args):
    return entry_point, None
