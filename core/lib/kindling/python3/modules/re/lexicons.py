"""`re.Scanner`, which cuts a text by the first pattern of a lexicon that matches at each place."""
from kindling.python3 import py
from kindling.python3.model.objects import Object
from kindling.python3.modules.re.flags import ASCII, UNICODE
from kindling.python3.modules.re.matches import part_of
from kindling.python3.modules.re.patterns import Pattern


class Scanner(Object):
    def __init__(self, lexicon, flags):
        self.lexicon = lexicon
        self.match = None
        # CPython joins the phrases before it would add the default of UNICODE.
        flags |= 0 if flags & UNICODE else ASCII
        self.rules = [(Pattern(py.get_item(rule, py.Int(0)), flags), py.get_item(rule, py.Int(1)))
                      for rule in py.to_list(lexicon)]

    def first_match(self, string, position):
        for pattern, action in self.rules:
            found = pattern.find(string, 0, pattern.size_of(string), position, True, 0)
            if found is not None:
                return found, action
        return None, None


SCANNER = py.builtin_type('re.Scanner', Scanner)
SCANNER.getter(name='lexicon')(lambda self: self.lexicon)
SCANNER.getter(name='match')(lambda self: self.match)


@SCANNER.constructor('cls, /, lexicon, flags=')
def new_scanner(cls, lexicon, flags):
    return Scanner(lexicon, 0 if flags is None else py.to_index(flags))


@SCANNER.method('self, /, string')
def scan(self, string):
    results, position = [], 0
    while True:
        found, result = self.first_match(string, position)
        if found is None or found.stop == position:
            return py.Tuple([py.List(results), part_of(string, position, py.length(string))])
        if py.is_callable(result):
            self.match = found
            result = py.call(result, self, found.text_of(0, py.NONE))
        if result is not py.NONE:
            results.append(result)
        position = found.stop
