"""inspect, hashlib, codecs and fnmatch."""

import codecs
import fnmatch
import hashlib
import inspect
from functools import partial, wraps


def everything(a, /, b: int, c="x", *args, d, e: list = (), **kwargs) -> str:
    """Takes all kinds.

    And says so.
    """


class Native:
    def __init__(self, name, arity=0):
        pass

    def __call__(self, first, *, second):
        pass

    def method(self, value):
        pass


native = Native("f")
wrapper = wraps(native.method)(lambda *args: None)
for function in (everything, Native, native, native.method, wrapper, partial(everything, 1, c=2)):
    print(inspect.signature(function))
print([(each.name, str(each.kind)) for each in inspect.signature(everything).parameters.values()])
print(inspect.getfullargspec(Native.__init__), repr(inspect.getdoc(everything)))
print(inspect.isclass(Native), inspect.isfunction(len), inspect.ismethod(native.method))

for make in (hashlib.md5, hashlib.sha1, hashlib.sha256, hashlib.sha512):
    print([make(b"abc" * count).hexdigest()[:16] for count in (0, 19, 50)])
print(repr(codecs.decode(r"a\tb\u00e9", "unicode_escape")), codecs.encode("é"))
print(fnmatch.filter(["a.lox", "b.lox", "ab.txt", "[x"], "[!b]*.?[ox]*"), fnmatch.fnmatch("[", "["))
