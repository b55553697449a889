"""Leaves text in the buffers of two files, and ends as its argument says."""
import os

from rpython.rlib import streamio


def main(argv):
    first, second = open("first", "w"), streamio.open_file_as_stream("second", "w")
    first.write("one\n")
    second.write("two\n")
    print "ready"
    if argv[1] == "exit":
        os._exit(3)
    if argv[1] == "read":
        os.read(0, 1)
    while argv[1] == "spin":
        pass
    return len(argv[9]) if argv[1] == "crash" else len([first]) - 1
