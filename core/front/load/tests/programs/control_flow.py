import sys
import types
from checking import show


class Manager(object):
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print 'enter', self.name,
        return self.name

    def __exit__(self, kind, value, traceback):
        print 'exit', self.name, kind and kind.__name__
        return self.swallow


def everywhere(log):
    for outer in (yield 'iterable'):
        while (yield 'test'):
            try:
                with Manager('g'):
                    log.append([log.append('once'), (yield 'item'), len(log) + (yield 'operand')])
                    raise KeyError(outer)
            except ValueError:
                log.append('wrong handler')
            except KeyError:
                yield 'handler'
                log.append(sys.exc_info()[0] and 'caught')
            finally:
                yield 'finally'
        else:
            yield 'else'
    if (yield 'if') == 1:
        yield 'first'
    elif (yield (yield 'inner')):
        print 'printed', (yield 'print')
    total = 1
    total += yield 'augmented'
    yield total


log = []
running = everywhere(log)
for sent in [None, 'x', True, 'a', 10, None, None, False, None, 2, 'outer', True, 'once', 5]:
    print running.send(sent)
print log[:2], next(running, 'done')


def guarded():
    try:
        while True:
            try:
                yield 1
            except ValueError as error:
                yield error.args
    finally:
        print 'cleanup'


running = guarded()
print next(running), running.throw(ValueError, 'thrown'), next(running), running.close(), list(running)


def overridden():
    for attempt in range(3):
        try:
            return 'lost'
        finally:
            if attempt:
                return attempt
            try:
                int('x')
            except ValueError:
                pass
            break
    return 'broke out'


def reraised():
    try:
        raise IndexError, ('a', 'b')
    except IndexError:
        overridden()
        raise


with Manager('outer', True) as name, Manager('inner'):
    print name
    1 / 0


def counter(start):
    cell = [start]

    def step(by=1, *rest, **named):
        "Steps."
        cell[0] += by
        return cell[0], rest, sorted(named.items())
    return step


def dynamic(x):
    exec 'x += 1; y = x * 2'
    return x, y, sorted(locals())


def unbound():
    value += 1


def endless(depth):
    return endless(depth + 1)


def pairs(a, (b, c)=(2, 3)):
    return a, b, c


step = counter(10)
copy = types.FunctionType(step.func_code, globals(), 'copy', (5,), step.func_closure)
scope = {'base': 2}
exec compile('def power(n):\n    return base ** n\n', 'template', 'exec') in scope
print 'a\n', 'b',
print >>sys.stdout
show('''
overridden(), dynamic(1), pairs(1), pairs(1, 'xy'), scope['power'](5), eval('a + base', scope, {'a': 1})
reraised()
unbound()
endless(0)
step(), step(1, 2, z=3), step(*[1], **{'k': 0}), copy(), copy.__name__, step.__doc__, step.func_defaults
step.func_code.co_varnames, step.func_code.co_argcount, step.func_code.co_flags & 44, step.func_closure[0].cell_contents
step.func_code is counter(0).func_code, step.func_code == pairs.func_code
step(1, by=2)
pairs()
pairs(1, 2, 3)
pairs(1, z=2)
eval('1 +')
[f() for f in [lambda: n for n in range(3)]], list(x for x in 'ab' for y in range(2)), 1 < 2 < 3 > 9, 0 or [] or 5
''')
