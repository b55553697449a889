"""A call reuses the frame of an earlier one, and an operand borrows its variable."""
import gc
import sys
import weakref
from checking import show


class Thing(object):
    pass


def sometimes_bound(binds):
    if binds:
        late = 1
    return late


def own_frame(number):
    return sys._getframe()


def own_locals(number):
    return locals()


def nested(depth):
    return depth and nested(depth - 1) + nested(depth - 1) + depth


def pair(a, b=2):
    return a, b


def anything(a, b=2, *rest, **named):
    return a, b, rest, sorted(named.items())


def counter(start):
    return lambda: start


def frees_its_variables():
    def use(thing):
        other = thing
    thing = Thing()
    reference = weakref.ref(thing)
    use(thing)
    del thing
    return reference()


def frees_a_called_closure():
    def make():
        def recur(depth):
            return depth and recur(depth - 1) or thing
        thing = Thing()
        return weakref.ref(recur(2))
    reference = make()
    gc.collect()
    return reference()


def frees(link):
    thing = Thing()
    reference = weakref.ref(thing)
    link(thing)
    del thing
    gc.collect()
    return reference()


def through_args(thing):
    error = KeyError()
    error.args = error, thing


def rebinds_an_operand(x):
    total = x + [x for x in 'ab']
    x = total
    x.extend([x for x in 'cd'])
    y = [0]
    y += [y for y in [y + [y for y in 'e'] for _ in 'f']]
    return total, x, y


def rebinds_in_a_test(x):
    if x != [x for x in 'a']:
        return pair(x, [x for x in 'b'])


def unpacks_over_itself(x):
    x, y = x
    y[0], y = x, y[0]
    return x, y


def yields_everywhere(log):
    for item in (yield 'iterable'):
        try:
            try:
                log.append(item + (yield 'operand') * 2 - len(log))
                raise KeyError(item)
            except KeyError:
                log.append(pair((yield 'handler'), b=(yield 'keyword')))
        finally:
            if (yield 'test') and not (yield 'second test'):
                yield 'finally'
    else:
        yield 'else'


def drive():
    log = []
    running = yields_everywhere(log)
    return [running.send(it) for it in (None, [1], 2, 3, 4, 5, 0, None)], log, list(running)


def thrown_into(started):
    running = (item for item in 'ab')
    if started:
        next(running)
    try:
        running.throw(KeyError)
    except KeyError:
        return list(running)


def reenters():
    running = (next(running) for _ in 'a')
    return next(running)


show('''
sometimes_bound(True)
sometimes_bound(False)
[frame.f_locals for frame in map(own_frame, [1, 2])], map(own_locals, [1, 2])
nested(7), pair(pair(1), pair(pair(3, 4))), pair(b=1, a=0), [it() for it in map(counter, 'ab')]
anything(1), anything(1, 3, 4, c=5), anything(b=1, a=0), anything(*'abc', **{'d': 1})
pair(1, 2, 3)
pair(1, a=2)
pair(b=2)
pair(1, 1 // 0)
pair()
frees_its_variables(), frees_a_called_closure()
frees(lambda thing: setattr(thing, 'own', thing)), frees(through_args)
rebinds_an_operand([1]), rebinds_in_a_test(1), unpacks_over_itself((1, [2]))
drive()
reenters()
thrown_into(False), thrown_into(True)
(item for item in 'a').send(1)
''')
