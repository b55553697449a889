"""The iterators that are written in Rust."""
from itertools import chain, count, imap, islice, izip, product
from checking import show


def grows():
    items = [1]
    for item in items:
        if item < 4:
            items.append(item + 1)
    return items


def stays_exhausted():
    items = [1]
    iterator = iter(items)
    list(iterator)
    items.append(2)
    return list(iterator)


def leftover(*lengths):
    iterators = [iter(range(length)) for length in lengths]
    return list(izip(*iterators)), map(list, iterators)


def updated(pairs):
    table = {}
    try:
        table.update(pairs)
    except ValueError:
        return table


show('''
grows(), stays_exhausted(), updated(['ab', 'c'])
list(chain()), list(chain([], 'a', (), [], xrange(2))), list(islice(chain.from_iterable(imap(str, count(9))), 3))
next(chain('a', 1))
list(chain('a', 1))
list(izip()), zip(), zip('ab'), zip('ab', count(), 'cde', 'fg', 'hi'), leftover(3, 1, 3)
izip('a', 1)
list(product()), list(product('ab', '')), list(product('', 'ab')), list(product('a', repeat=0))
map(''.join, product('ab', 'c', iter('def'))), next(product(range(10), repeat=30))[-1]
[len(xrange(*it)) for it in (5, 0), (0, 5, 2), (5, 0, -2), (0, 0, -1), (0, 5, -1), (-5, 5, 10)]
'abcde'[3:1], 'abcde'[1:3], (1, 2, 3)[::-2], [1, 2, 3][5:], u'abc'[1:], bytearray('abc')[:2]
sorted(set('abc') ^ set('cd')), sorted(set('ab') | frozenset('bc')), set([1]) | set([1.0]), sum([1, 2.5, 1L])
''')
