"""Functions, methods and instances as things to call, and operators that are methods."""


def one():
    return 1


def two():
    return 2


class Money(object):
    on_change = None

    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __lt__(self, other):
        return self.cents < other.cents

    def __call__(self, times=2):
        return self.cents * times

    def read(self):
        return self.cents

    @classmethod
    def of(cls, cents):
        return cls(cents)


class Debt(Money):
    def __init__(self, cents):
        Money.__init__(self, -cents)


def entry_point(argv):
    maybe = one if argv else None
    ranks = {one: 10, two: 20}
    print int(maybe is one), int(maybe is two), (maybe or two)(), ranks[maybe]
    action, note = (two, "noted") if argv else (one, None)
    print action(), note
    only = [one]
    push = only.append
    push(one)
    print len(only), only[1](), only.index(one)
    total = Money(len(argv))
    total += Debt.of(5)
    total.on_change = total.read
    print total.on_change(), total(times=3), int(total > Money(0)), max(total, Money(7)).cents
    print [money.of(4).cents for money in [Money(0), Debt(0)]]
    shout = "a".upper if argv else "bc".upper
    print shout()
    return 0


def target(*args):
    return entry_point, None
