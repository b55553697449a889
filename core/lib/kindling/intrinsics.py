"""The operations that the translator implements itself.

Inference and lowering know each by its `_intrinsic_` name and never read its body. A body is what
the call does at import time; those without one exist only at run time. Nothing here is checked.
"""


def intrinsic(function):
    function._intrinsic_ = function.__name__
    return function


def generic(function):
    """One copy of the function for each combination of argument types."""
    function._annspecialcase_ = 'specialize:argtypes'
    return function


def inline(function):
    """Generic, and always inlined."""
    function._always_inline_ = True
    return generic(function)


def spreading(function):
    """The function's `*args` need no tuple. There is a copy for each number of them."""
    function._spreads_ = True
    return function


def elidable(function):
    function._elidable_function_ = True
    return function


def oopspec(spec):
    def decorate(function):
        function.oopspec = spec
        return function
    return decorate


def containers(reads='', writes='', gives_new=False, is_equality=False, length=''):
    """Tells the proofs about hints what an operation does with lists and dicts. It keeps none of
    them. `reads`, `writes` and `length` (that of a new list) name parameters. Without this mark, a
    function is assumed to keep its arguments."""
    def decorate(function):
        function._containers_ = reads, writes, gives_new, is_equality, length
        return function
    return decorate


def copy_function(function, name):
    copy = type(function)(function.func_code, function.func_globals, name,
                          function.func_defaults, function.func_closure)
    copy.__dict__.update(function.__dict__)
    return copy


def unrolled(function):
    """A copy of the function whose loops a trace goes through."""
    copy = copy_function(function, function.__name__ + '_unrolled')
    copy._jit_unroll_safe_ = True
    return copy


def _run_time_only():
    raise NotImplementedError("this operation exists only in the translated program")


# The machine

_primitives = {}


@intrinsic
def prim(name, *args):
    """The row of `ir::Prim` with this constant name. An `int` parameter takes an integer of any
    type or a character, a `word` a bool. A `word` result is a bool."""
    if not _primitives:
        from kindling import import_time
        _primitives.update(import_time.PRIMITIVES)
    return _primitives[name](*args)


@intrinsic
def host(name, *args):
    """Calls the `ir::Service` with this constant name on up to four values, and gives an int."""
    from kindling import import_time
    return import_time.serve(name, args)


@intrinsic
def check(fault, condition):
    """Stops the program unless the condition holds. `fault` is a constant name of `ir::Fault`."""
    assert condition, fault


@intrinsic
def raw_load(storage, address):
    """`storage` is a constant name of `ir::Storage`: 'f64' gives a float, the others an int."""
    _run_time_only()


@intrinsic
def raw_store(storage, address, value):
    _run_time_only()


@intrinsic
def raw_copy(to, from_, n):
    _run_time_only()


@intrinsic
def raw_fill(to, byte, n):
    _run_time_only()


@intrinsic
def vector(name, *args):
    """The row of `ir::Vector` with this constant name, on ints. A test gives an int."""
    _run_time_only()


@intrinsic
def memory_size():
    """The size of the memory, in pages of 64 KiB."""
    _run_time_only()


@intrinsic
def memory_grow(pages):
    """Grows the memory. Gives the old size in pages, or -1."""
    _run_time_only()


@intrinsic
def address_of(obj):
    """The address as an int, which is valid until the next collection, and 0 for None. For a class
    or a function it is the word that stands for it."""
    _run_time_only()


# Types

@intrinsic
def is_a(value, *kinds):
    """A constant: whether the value's type is of one of these kinds, which exclude each other.

    'none', 'bool', 'int' (signed, of any size), 'unsigned', 'float', 'char', 'unichar', 'str',
    'unicode', 'bytearray', 'tuple', 'array' (a list that is never resized), 'list', 'dict',
    'r_dict', 'instance', 'wide_integer', 'pointer', 'class', 'function'. A type that also admits
    None keeps its kind.
    """
    _run_time_only()


@intrinsic
def class_name(value):
    """The `__name__` of a class, or of an instance's class."""
    return (value if isinstance(value, type) else type(value)).__name__


@intrinsic
def we_are_translated():
    """Folded to True while graphs are built."""
    return False


@intrinsic
def is_known(value):
    """A constant: whether translation knows the value."""
    return True


@intrinsic
def instantiate(cls):
    """An instance on which `__init__` has not run. The class may be a variable."""
    return object.__new__(cls)


@intrinsic
def intmask(n):
    """Any integer, or a bool, as the `int` with its low 64 bits. Folded for a constant."""
    n = long(n) & 0xffffffffffffffff
    return int(n - (n >> 63 << 64))


@intrinsic
def wide_character(code):
    """The unichar with the low 32 bits of an int, which at run time need not be a code point."""
    return unichr(code & 0xffffffff)


@intrinsic
def ovfcheck(result):
    """Makes the operation that gives its argument raise OverflowError rather than wrap."""
    if not -0x8000000000000000 <= result <= 0x7fffffffffffffff:
        raise OverflowError("integer overflow")
    return result


@intrinsic
def erase(key, value):
    """Any reference as the one opaque type. All that is erased under a constant `key` has one
    type. A prebuilt one is an instance of `Erased`."""
    return Erased(key, value)


@intrinsic
def unerase(key, erased):
    assert erased.key is key
    return erased.value


class Erased(object):
    _intrinsic_ = 'erased'

    def __init__(self, key, value):
        self.key = key
        self.value = value


# Strings, arrays, lists and dicts

@intrinsic
def new_like(model, length):
    """A zeroed string, array or list of the model's type. The model is never read and may be null.
    A char stands for str and a unichar for unicode. A list gets `length` and as many `items`."""
    _run_time_only()


@intrinsic
def get_item(sequence, index):
    """An item of an array. From a str, a unicode or a bytearray, the code as an int."""
    _run_time_only()


@intrinsic
def set_item(sequence, index, value):
    """Stores what `get_item` reads. A str or a unicode may be written only before any other code
    has seen it."""
    _run_time_only()


@intrinsic
def copy_items(source, target, source_index, target_index, count):
    """Copies between two arrays, or two strings, whose items are alike. The ranges may overlap."""
    _run_time_only()


@intrinsic
def expect_text(model, text):
    """Refuses the program unless both are bytes or both unicode, in strings or characters."""


@intrinsic
def holds_refs(array):
    """A constant: whether the collector follows the array's items."""
    _run_time_only()


@intrinsic
def clear_item(array, index):
    """Stores null if the array holds references, and else does nothing."""
    _run_time_only()


@intrinsic
def get_field(container, name):
    """A field of a resizable list or of a dict, by constant name. README.md lists them."""
    _run_time_only()


@intrinsic
def set_field(container, name, value):
    _run_time_only()


@intrinsic
def new_dict_like(model):
    """A dict of the model's type with every field zero."""
    _run_time_only()


# The JIT

@intrinsic
def promote(value):
    return value


@intrinsic
def sample(value):
    return value


@intrinsic
def we_are_jitted():
    return False


@intrinsic
def is_constant(value):
    return False


@intrinsic
def is_virtual(value):
    return False


@intrinsic
def assert_green(value):
    pass


@intrinsic
def record_exact_class(instance, cls):
    assert type(instance) is cls


@intrinsic
def jit_debug(text, *ints):
    pass


@intrinsic
def access_directly(virtualizable):
    return virtualizable


@intrinsic
def force_virtualizable(virtualizable):
    pass


@intrinsic
def call_if(condition, function, *args):
    """A conditional call. The function is a constant, is specialized as in any call, and its result
    is dropped."""
    if condition:
        function(*args)


@intrinsic
def call_if_zero(value, function, *args):
    """The value, unless it is 0 or None; then the result of the call."""
    if value is None or (isinstance(value, int) and value == 0):
        return function(*args)
    return value


@intrinsic
def jit_merge_point(_driver, **variables):
    """A method of JitDriver, whose `greens`, `reds` and `virtualizables` are lists of names."""


@intrinsic
def can_enter_jit(_driver, **variables):
    """A method of JitDriver. Its `loop_header()` is this with no variables."""
