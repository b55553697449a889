"""Ends in the way that its first argument names."""

import os


class Trouble(Exception):
    pass


def lookup(items, index):
    return items[index]


def complain(times):
    if times == 0:
        raise Trouble()
    complain(times - 1)


def hoard():
    kept = []
    try:
        while True:
            kept.append([len(kept)] * 1000)
    except MemoryError:
        return 3


def main(argv):
    how = argv[1]
    print "started"
    if how == "return":
        return int(argv[2])
    elif how == "exit":
        os._exit(int(argv[2]))
    elif how == "index":
        print lookup(argv, 7)
    elif how == "raise":
        complain(len(argv))
    elif how == "hoard":
        return hoard()
    elif how == "spin":
        while how:
            pass
    elif how == "chatter":
        while how:
            print how
    return 0
