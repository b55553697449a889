from checking import show

items = range(10)
items[2:5] = 'ab'
del items[::3]
items[::-2] = 'xyz'
items.insert(-100, 0)
items += (7,)
items.remove('z')
items.extend(items)
print items, items.pop(), items.pop(0), items.index(7), items.count('x')
items.append(items)
print items

table = dict([(1, 2)], a=3)
table.update({4: 5}, b=6)
del table[1]
table[1] = table.setdefault('c', 7)
print table, table.pop(4), table.pop(4, None), table.popitem(), table.keys(), list(table.itervalues())
table['self'] = table
print table

churn = {}
for number in range(3000):
    churn[number] = churn[str(number)] = number
    del churn[str(number)]
    if number % 100:
        churn.popitem()
print sorted(churn), all(churn[key] == key for key in churn)

members = set('abc')
members |= set('cd')
members -= set('a')
members ^= set('bz')
members.intersection_update('cdzq')
members.discard('nothing')
print sorted(members)

data = bytearray('abc')
data[0] = 65
data.append(33)
data[1:2] = 'xy'
print data, data.pop(), len(data)

(a, [b, c]), d = ((1, 'xy'), [])
print a, b, c, d, [x * y for x in range(3) if x for y in (1, 10)], x

try:
    for key in churn:
        churn[-key - 1] = 0
except RuntimeError:
    print 'changed during iteration'

show('''
sorted('bAca', key=str.lower), sorted([1, 3, 2], reverse=True), sorted([1, 3, 2], lambda a, b: b - a)
sorted([(1, 'b'), (0, 'c'), (1, 'a')], key=lambda p: p[0], reverse=True)
zip('ab', range(5)), zip(), map(None, 'ab', [1]), map(pow, [2], [3]), filter(None, (0, 1)), filter(str.isupper, 'aB')
min(3, 1, 2), max('ab', 'c', key=len), sum([[1], [2]], []), reduce(max, [1, 5, 2]), any([]), all([])
list(enumerate('ab', 5)), list(reversed(xrange(1, 8, 3))), xrange(5)[-1], len(xrange(9, 0, -4)), xrange(3)
list(iter([1, 2, 3].pop, 1)), next(iter([]), 'none'), slice(None, None, -1).indices(3)
{n: n * n for n in range(3)}, {n % 2 for n in range(5)}, dict.fromkeys('ab'), {1: 2} == {1: 2.0}
set([1]) < set([1, 2]), set([1]) == frozenset([1]), {frozenset([1, 2]): 3}[frozenset([2, 1])]
sorted({1: 2, 3: 4}.viewkeys() & set([1])), (1,) * 2 + (), (1, 2).index(2), [[]] * 2
min([])
{}[[]]
{}['missing']
[].pop()
[1][1.0]
range(1, 2, 0)
dict([(1, 2, 3)])
len(1)
iter(None)
''')
