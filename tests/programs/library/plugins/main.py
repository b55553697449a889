"""A program that finds its parts among its files, at import time."""
import glob
import importlib
import io
import pdb
import sys
from fnmatch import fnmatch

import py

try:
    import readline
except ImportError:
    readline = None

folder = py.path.local(__file__).dirpath()
paths = map(py.path.local, glob.glob(str(folder) + '/o*/[!_]*.py'))
OPERATIONS = [importlib.import_module('.' + path.purebasename, 'ops').apply for path in paths]
UNIT = io.open(str(folder / 'unit.txt'), encoding='utf-8').read().strip()
FACTS = repr([
    [+fnmatch('a]b-c', p) for p in 'a*c', '*b', '?[]]b[x-]*', '[b-z]*', 'a[', '*[a-c]'],
    paths[0].new(ext='txt').check(), folder.join('ops').check(dir=1), sys.argv[0], readline,
])
exec py.code.Source("""
    def seven():
        return 7""").compile()


def entry_point(argv):
    for apply in OPERATIONS:
        print apply(seven(), 2)
    print len(UNIT), FACTS
    return 0


def debug():
    pdb.set_trace()
