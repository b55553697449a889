"""A subclass is asked first by `divmod` and through `__cmp__` too."""


class Base(object):
    def __cmp__(self, other):
        return -1

    def __divmod__(self, other):
        return 'direct'


class Derived(Base):
    def __cmp__(self, other):
        return -1

    def __rdivmod__(self, other):
        return 'reflected'


def main(argv):
    print int(Base() < Derived()), int(Base() < Base())
    print divmod(Base(), Derived()), divmod(Base(), Base())
    return 0
