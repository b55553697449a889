"""A mixin's static method, a bound method as a constant, and a field that nothing assigns."""
from rpython.rlib.objectmodel import specialize


class Echo(object):
    _mixin_ = True

    @staticmethod
    def echo(value):
        return value


class Base(object):
    _attrs_ = ['total', 'spare']

    def add(self, n):
        self.total += n
        return self.total

    def greet(self, name):
        return 'hello ' + name


class Numbers(Base, Echo):
    pass


class Words(Base, Echo):
    pass


@specialize.arg(0)
def call(method, *args):
    return method(*args)


def main(argv):
    numbers = Numbers()
    numbers.total = numbers.echo(len(argv))
    print call(numbers.add, 2), call(numbers.greet, Words().echo('there'))
    if len(argv) > 5:
        print numbers.spare
    return 0


def target(*args):
    return main, None
