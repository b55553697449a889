import collections
import functools
import operator
import string
import sys
import weakref
from collections import *
from itertools import *
from checking import show

Point = namedtuple('Point', 'x, y')
grouped = collections.defaultdict(list)
grouped['a'].append(1)
queue = collections.deque('abcd', 3)
queue.rotate(1)
queue.appendleft('z')


@functools.total_ordering
class Rank(object):
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return self.number == other.number

    def __gt__(self, other):
        return self.number > other.number


@functools.wraps(string.capwords)
def wrapper():
    pass


rank = Rank(1)
values = weakref.WeakValueDictionary({'one': rank})
show('''
Point(1, y=2), Point(1, 2).y, Point(1, 2)._replace(x=5), Point._make('ab')._asdict(), Point(1, 2) == (1, 2)
dict(grouped), queue, collections.Counter('abracadabra').most_common(1), collections.OrderedDict(b=1)
functools.partial(int, base=2)('11'), wrapper.__name__, sorted([1, 3, 2], key=functools.cmp_to_key(cmp))
rank < Rank(2), rank <= Rank(1), rank >= Rank(2), rank < Rank(1)
operator.add(1, 2), operator.truediv(1, 2), operator.div(1, 2), operator.__and__(6, 3), operator.iadd([1], 'a')
operator.itemgetter(1, 0)('ab'), operator.attrgetter('x.real')(Point(1, 2)), operator.methodcaller('upper')('a')
list(islice(count(5), 1, 7, 2)), list(chain('a', 'bc')), list(izip('ab', cycle([1]))), list(repeat(0, 2))
list(izip_longest('ab', 'c', fillvalue='-')), list(imap(pow, [2], [3])), list(takewhile(bool, [1, 0, 1]))
[(key, list(group)) for key, group in groupby('aabccc')], [key for key, _ in groupby([1, 3, 2], lambda n: n % 2)]
map(''.join, product('ab', repeat=2)), map(''.join, permutations('abc', 2)), map(''.join, combinations('abcd', 3))
map(list, tee('ab')), list(dropwhile(bool, [1, 0, 1])), list(chain.from_iterable(['ab'])), list(product())
string.printable, string.capwords('a b'), 'abc'.translate(string.maketrans('ab', 'xy')), string.upper('a')
string.Template('$a${b}c$$').substitute({'a': 1}, b=2), string.Template('$a $').safe_substitute()
weakref.ref(rank)() is rank, values.keys(), values.get('two'), sys.version_info[:2], sys.float_info.epsilon
open(__file__).readline(), len(open(__file__).read(3))
open('no such file')
''')
