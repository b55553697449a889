"""Each class that takes in a mixin has its own copy of a static method, with its own types."""
from kindling.intrinsics import copy_function


def copy_for(function, cls):
    return copy_function(function, function.__name__)
copy_for._annspecialcase_ = 'specialize:memo'
