"""Python 3's run time, which README.md describes. `py` has what its folders offer each other."""

_OFFERED = {
    'model.objects': 'Object Iterator LT LE EQ NE GT GE',
    'model.singletons': 'NONE NOT_IMPLEMENTED ELLIPSIS',
    'model.names': 'is_mentioned',
    'model.types': 'Type type_of is_subtype MATCHES_SEQUENCE MATCHES_MAPPING',
    'model.definition': 'builtin_type builtin_module make OBJECT TYPE',
    'model.errors': 'Raised error error_with exception_type unsupported',
    'model.exceptions': 'ExceptionObject',
    'model.state': 'STATE',
    'model.attributes': 'get_attr find_attr set_attr del_attr find_special call_method',
    'model.calls': 'call call_list call_with is_callable',
    'model.functions': 'Function Method',
    'model.classes': 'is_instance is_subclass',
    'model.modules': 'Module',
    'model.protocols': '''repr str str_object hash truth length format get_item set_item del_item
        contains iterate next_item advance is_iterator to_list index is_index to_index
        to_clamped_index to_float is_same''',
    'model.comparisons': 'compare holds equal order_result',
    'model.operators': '''add sub mul matmul truediv floordiv mod divmod pow lshift rshift and_ or_
        xor iadd isub imul imatmul itruediv ifloordiv imod ipow ilshift irshift iand ior ixor neg
        pos invert abs''',

    # Int(value: int) and Long(value: rbigint), which never fits an Int, are Integers. Bool is an Int.
    'numbers.integers': '''Integer Int Long Bool INT BOOL TRUE FALSE new_bool new_long to_bigint
        DIGIT_LIMIT widened''',
    # Float(value: float)
    'numbers.floats': 'Float FLOAT',
    # Complex(real: float, imag: float)
    'numbers.complexes': 'Complex COMPLEX',

    # Str(value: unicode). new_str(unicode) shares the strings of one character, as CPython does.
    'text.strings': 'Str STR new_str text_of ascii_escaped',
    # A Buffer is any bytes-like object, and data_of(obj) gives its bytes or raises TypeError.
    'text.buffers': 'Buffer data_of',
    # Bytes(value: str)
    'text.bytes': 'Bytes BYTES',
    # encode(unicode, encoding, errors) -> str and decode(str, encoding, errors) -> unicode
    'text.codecs': 'encode decode',

    # Tuple(items)
    'containers.tuples': 'Tuple TUPLE',
    # List(items)
    'containers.lists': 'List LIST',
    # Dict() with lookup(key), store(key, value), remove(key), lookup_text(unicode), key_list(),
    # length() and merge(mapping). A lookup or a removal gives the value or None.
    'containers.dicts': 'Dict DICT',
    # MappingProxy(mapping)
    'containers.proxies': 'MappingProxy MAPPING_PROXY',
    # Set() with insert(item)
    'containers.sets': 'Set SET',
    # Slice(start, stop, step), whose bounds(length) gives (start, stop, step, count)
    'containers.slices': 'Slice SLICE',
    # SequenceIterator(sequence) walks an object that has only `__getitem__`
    'containers.iterators': 'SequenceIterator',
}

_HOMES = dict((name, home) for home, names in _OFFERED.items() for name in names.split())


def import_name(module, name):
    return getattr(__import__(module, {}, {}, [name]), name)


class _Offers(object):
    """Imports a name on first use, so that folders need no order and unused ones stay unread."""

    def _freeze_(self):
        return True

    def __getattr__(self, name):
        if name not in _HOMES:
            raise AttributeError(name)
        value = import_name('kindling.python3.' + _HOMES[name], name)
        setattr(self, name, value)
        return value


py = _Offers()
