"""A base with many subclasses, whose methods and class attributes are typed once for all their uses."""


class Shape(object):
    corners = 0

    def scaled(self, factor, offset=0):
        return offset

    def describe(self):
        return 'shape'

    def fails(self, now):
        pass

    def __add__(self, other):
        return other.corners

    def __mul__(self, other):
        return 0

    @property
    def label(self):
        return None


class Refused(Exception):
    pass


def make_class(number):
    class Numbered(Shape):
        corners = number

        def scaled(self, factor, offset=0):
            return number * factor + offset

        def __add__(self, other):
            return number + other.corners

        def times(self, other):
            return number * (other.corners if isinstance(other, Shape) else other)

        __mul__ = __rmul__ = times

        def fails(self, now):
            if now and number % 9 == 0:
                raise Refused()

        @property
        def label(self):
            return 'n%d' % number
    Numbered.__name__ = 'Numbered%d' % number
    return Numbered


CLASSES = [make_class(number) for number in range(1, 25)]


class Late(Shape):
    """Has instances only once the families exist."""
    corners = -1

    def describe(self):
        return 'late'


class Odd(Shape):
    """Makes the family of `scaled` give up."""

    def scaled(self, *factors):
        return -len(factors)


def main(argv):
    shapes = [Shape()] + [cls() for cls in CLASSES]
    if shapes[3].corners + shapes[4].scaled(1) == 7:
        shapes.append(Late())
    print [shape.corners for shape in shapes]
    print [shape.scaled(2) for shape in shapes], shapes[5].scaled(len(argv), -3)
    print shapes[-1].describe(), shapes[1].describe(), shapes[0].label is None, shapes[2].label
    print shapes[0] + shapes[2], shapes[3] + shapes[4], shapes[3] * 2, shapes[3] * shapes[5], 4 * CLASSES[1]()
    refused = 0
    for shape in shapes:
        try:
            shape.fails(now=True)
        except Refused:
            refused += 1
    print refused
    if refused == 2:
        shapes.append(Odd())
    print shapes[-1].scaled(4), shapes[6].scaled(4)
    return 0
