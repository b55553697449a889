"""The traceback has the way of the last exception, through a `finally`, and none of an earlier one."""
import os


def fail(depth):
    if depth == 0:
        raise KeyError  # shown
    return fail(depth - 1) + 1  # shown


def tidy(depth):
    try:
        return fail(depth)  # shown
    finally:
        os.write(1, "tidy\n")


def main(argv):
    try:
        fail(len(argv) + 1)  # hidden
    except KeyError:
        pass
    return tidy(len(argv))  # shown
