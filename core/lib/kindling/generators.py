"""The objects that calls of generator functions give."""

FINISHED = StopIteration()


def frame_class(function):
    """A class for the suspended calls of `function`. It is made during translation."""

    class Generator(object):
        def __iter__(self):
            return self

        def next(self):
            """The body of `function`, from where it last yielded."""
        next._resumes_ = function

    Generator.__name__ = 'generator of ' + function.__name__
    return Generator
