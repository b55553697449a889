"""`_collections`."""
from kindling.python3 import import_name, py

MODULE = py.builtin_module('_collections')
MODULE.constant('deque', lambda: import_name(__name__ + '.deque_methods', 'DEQUE'))
MODULE.constant('defaultdict', lambda: import_name(__name__ + '.default_dicts', 'DEFAULT_DICT'))
