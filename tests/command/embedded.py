"""Does what its first argument names, for the tests of embedding."""

import os

RUNS = [0]


def write_file(path, text):
    file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0644)
    os.write(file, text)
    os.close(file)


def total(count):
    boxes = [0]
    for number in range(count):
        boxes = [boxes[0] + number]
    return boxes[0]


def main(argv):
    how = argv[1]
    if how == "look":
        RUNS[0] += 1
        print RUNS[0], ",".join(os.listdir("/")), os.environ.get("NAME") or "-"
        write_file("left", "")
    elif how == "write":
        os.mkdir("out")
        write_file("out/new", "new")
        write_file("changed", "after")
        os.rename("before", "moved")
        os.unlink("removed")
    elif how == "fill":
        for _ in range(100):
            write_file("reused", "x" * 5000)
        try:
            while True:
                write_file("file%d" % RUNS[0], "x" * 5000)
                RUNS[0] += 1
        except OSError as error:
            print RUNS[0], error.errno
    elif how == "flood":
        line = "\xc3\xa9" * 50000
        for _ in range(int(argv[2])):
            os.write(1, line)
    elif how == "echo":
        while True:
            os.write(1, "?")
            piece = os.read(0, 3)
            if not piece:
                break
            os.write(1, piece)
    elif how == "spin":
        print "spinning"
        while how:
            pass
    else:
        print total(int(how))
    return 0
