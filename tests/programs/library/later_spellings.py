"""What lexers and object spaces take from the library, as later releases of RPython spell it."""
import os
import stat

from rpython.rlib import rtime, rtimer
from rpython.rlib.cache import Cache
from rpython.rlib.rbisect import bisect_left, bisect_right
from rpython.rlib.rsre import rsre_core
from rpython.rlib.rsre.rpy import get_code

RULES = [get_code(r'\d+'), get_code(r'([a-z])\w*')]
HERE = os.path.dirname(os.path.abspath(__file__))
HAS_PLUGINS = any(os.path.basename(top) == 'plugins' and 'main.py' in files
                  for top, folders, files in os.walk(HERE))


class Plurals(Cache):
    def _build(self, key):
        return key.__name__.lower() + 's'


class Apple(object):
    pass


PLURALS = Plurals()


def entry_point(argv):
    text = 'x1 234'
    for start in [0, 2, 3]:
        for rule in RULES:
            context = rsre_core.StrMatchContext(text, start, len(text))
            if rsre_core.match_context(context, rule):
                print context.match_start, context.match_end, context.group(0)
    context = rsre_core.StrMatchContext(text, 0, 5, 0)
    print int(rsre_core.search_context(context, RULES[0])), context.match_start, context.match_end
    print int(stat.S_ISDIR(os.stat('.').st_mode)), int(stat.S_ISREG(os.stat('.').st_mode))
    print PLURALS.getorbuild(Apple), int(HAS_PLUGINS)
    numbers = [1, 2, 2, 3, 0]
    for x in range(5):
        print '%d-%d' % (bisect_left(numbers, x, 4), bisect_right(numbers, x, 4)),
    print int(rtime.time() > 1e9), int(rtimer.get_timestamp_unit() == rtimer.UNIT_NS)
    print os.path.relpath('/a/b/c', '/a/d'), os.path.relpath('/a', '/a/'), int(os.path.islink('.'))
    return os.EX_OK
