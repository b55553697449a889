"""`itertools`."""
from kindling.python3 import import_name, py

MODULE = py.builtin_module('itertools')

_TYPES = {
    'sources': 'count cycle repeat',
    'selections': 'compress dropwhile filterfalse islice takewhile',
    'merges': 'accumulate chain pairwise starmap zip_longest',
    'arrangements': 'combinations combinations_with_replacement permutations product',
    'splits': 'groupby',
}


def _offer(name, home):
    MODULE.constant(name, lambda: import_name(__name__ + '.' + home, name.upper()))


for _home, _names in _TYPES.items():
    for _name in _names.split():
        _offer(_name, _home)


@MODULE.function
def tee(iterable, count=None):
    from kindling.python3.modules.itertools.splits import tee_of
    return tee_of(iterable, 2 if count is None else py.to_index(count))
