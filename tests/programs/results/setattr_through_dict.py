"""A hook that stores through `__dict__`."""


class Doubling(object):
    def __setattr__(self, name, value):
        self.__dict__[name] = value * 2


def main(argv):
    box = Doubling()
    box.content = len(argv) + 2
    print box.content
    return 0
