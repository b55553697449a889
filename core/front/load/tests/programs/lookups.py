"""What is remembered about a class must follow each change to it or to its bases."""
from checking import show


class Base(object):
    value = 'base'

    def method(self):
        return 'method'


class Derived(Base):
    pass


class Other(object):
    value = 'other'


class Table(dict):
    pass


class Lenient(dict):
    __getitem__ = dict.get


class Row(list):
    def __setslice__(self, start, stop, items):
        self.append((start, stop, items))


def change(owner, name, *value):
    (setattr if value else delattr)(owner, name, *value)


def with_attributes(names):
    made = Other()
    for name in names:
        vars(made)[name] = name
    return made


thing, table, row = Derived(), Table(a=1), Row('ab')
show('''
thing.value, change(Base, 'value', 1), thing.value, change(Derived, 'value', 2), thing.value
change(thing, 'value', 3), thing.value, change(Derived, 'value', property(lambda _: 4)), thing.value
change(Derived, 'value'), thing.value, change(thing, 'value'), thing.value
thing.method(), change(thing, 'method', lambda: 'own'), thing.method()
change(Base, '__getattribute__', lambda _, name: name.upper), thing.value(), thing.method()
change(Base, '__getattribute__'), change(thing, '__class__', Other), thing.value, vars(Other())
hash(thing) == object.__hash__(thing), change(Other, '__hash__', lambda _: 7), hash(thing)
[(it.a, it.b) for it in map(with_attributes, ['ab', 'ba', u'cba', 'ab'])]
change(thing, 'a', 1), change(thing, 'b', 2), thing.a, change(thing, 'a'), thing.b, hasattr(thing, 'a')
table['a'], change(Table, '__missing__', lambda _, key: key * 2), table['b'], Lenient()['a']
change(Table, '__getitem__', lambda _, key: 'written'), table['a']
row[0], row[-1], row[:1], row.__setitem__(0, 1), row
row[2]
dict({'a': 1}, a=2), dict([('a', 1), 'bc']) == {'a': 1, 'b': 'c'}, '{a}{b}'.format(b=1, a=2), u'{a}'.format(a=1)
'{a}'.format(b=1)
min(3, 1, 2), max('ab', 'c', key=len), min([(1, 'a'), (1, 'b')], key=lambda it: it[0]), max(1, 1.0)
min(1, 2, other=3)
''')
Table.__setitem__ = lambda self, key, value: dict.__setitem__(self, key, [value])
table['a'] = row[1] = row[0:1] = 'new'
print table, row
