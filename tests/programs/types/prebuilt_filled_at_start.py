"""The immutable fields of a prebuilt object may get their values as the program starts."""


class World(object):
    _immutable_fields_ = ['name', 'size', 'sizes[*]']

    def __init__(self, name, size):
        self.name = name
        self.size = size
        self.sizes = [size]

    def describe(self):
        return '%s %d %d' % (self.name, self.size, self.sizes[0])


world = World(None, 1)


def entry_point(argv):
    world.name = 'earth' * len(argv)
    print world.describe()
    world.__init__('mars', len(argv) + 1)
    print world.describe()
    return 0
