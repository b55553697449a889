"""`inspect` finds where a definition ends."""
import inspect


def decorate(function):
    return function


class Sample(object):
    @decorate
    def method(self, a=(1,
2)):
        """A string that holds
what looks like the end, and a bracket: (
        """
# a comment at the margin
        return a

    other = 1


TEXT = inspect.getsource(Sample.method) + str(len(inspect.getsourcelines(Sample)[0]))


def main(argv):
    print TEXT
    return 0


def target(*args):
    return main, None
