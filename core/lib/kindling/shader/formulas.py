"""What each of GLSL's operations computes, as source text. This runs at import time only.

A formula takes a `let`, which names an expression, and its arguments as `Terms`. It gives the
result as `Terms`, or None if GLSL has no such operation on those types.
"""
from kindling import libm

LETTERS = 'xyzw'


class Terms(list):
    """An expression for each component of a value. Those of a matrix go column by column."""

    def __init__(self, kind, items):
        list.__init__(self, items)
        self.kind = kind
        self.is_vector, self.is_matrix = kind.startswith('vec'), kind.startswith('mat')
        self.size = int(kind[-1]) if self.is_vector or self.is_matrix else 1

    def columns(self):
        return [self[at:at + self.size] for at in range(0, len(self), self.size)]

    def rows(self):
        return zip(*self.columns())


def component_names(kind):
    size = int(kind[-1])
    return ['c%d' % at for at in range(size * size if kind.startswith('mat') else size)]


def _vector(items):
    return Terms('vec%d' % len(items) if len(items) > 1 else 'float', items)


def _libm(name, arguments='{0}, 0.0'):
    return 'libm.apply(%d, %s)' % (libm.FUNCTIONS.index(name), arguments)


_FLOOR = "prim('float_floor', %s)"
_ROOT = "prim('float_sqrt', %s)"
_RAMP = 'min(max(({2} - {0}) / ({1} - {0}), 0.0), 1.0)'

# By name and number of arguments.
_EACH_COMPONENT = {
    ('radians', 1): '{0} * 0.017453292519943295',
    ('degrees', 1): '{0} * 57.29577951308232',
    ('atan', 2): _libm('atan2', '{0}, {1}'),
    ('pow', 2): _libm('pow', '{0}, {1}'),
    ('exp2', 1): _libm('pow', '2.0, {0}'),
    ('sqrt', 1): _ROOT % '{0}',
    ('inversesqrt', 1): '1.0 / ' + _ROOT % '{0}',
    ('abs', 1): 'abs({0})',
    ('sign', 1): 'float({0} > 0.0) - float({0} < 0.0)',
    ('floor', 1): _FLOOR % '{0}',
    ('ceil', 1): "prim('float_ceil', {0})",
    ('trunc', 1): "prim('float_trunc', {0})",
    ('fract', 1): '{0} - ' + _FLOOR % '{0}',
    ('mod', 2): '{0} - {1} * ' + _FLOOR % '{0} / {1}',
    ('min', 2): 'min({0}, {1})',
    ('max', 2): 'max({0}, {1})',
    ('clamp', 3): 'min(max({0}, {1}), {2})',
    ('mix', 3): '{0} * (1.0 - {2}) + {1} * {2}',
    ('step', 2): 'float({1} >= {0})',
    ('smoothstep', 3): '%s * %s * (3.0 - 2.0 * %s)' % (_RAMP, _RAMP, _RAMP),
}
for _name in 'sin cos tan asin acos atan sinh cosh tanh exp log log2'.split():
    _EACH_COMPONENT[_name, 1] = _libm(_name)

# The places where GLSL takes a float beside vectors: in all of them, or in none.
_FLOAT_PLACES = {'mod': [1], 'min': [1], 'max': [1], 'clamp': [1, 2], 'mix': [2], 'step': [0],
                 'smoothstep': [0, 1]}


def floats_to_widen(name, kinds):
    """The places of the floats that must first become vectors, for GLSL to take the call."""
    places = [at for at, kind in enumerate(kinds) if kind == 'float']
    is_mixed = (name, len(kinds)) in _EACH_COMPONENT and len(places) < len(kinds)
    return places if is_mixed and places != _FLOAT_PLACES.get(name) else []


def _each_component(template, args):
    wide = [arg for arg in args if arg.kind != 'float'] or args
    if all(arg.kind == wide[0].kind for arg in wide):
        parts = zip(*[arg * (len(wide[0]) // len(arg)) for arg in args])
        return Terms(wide[0].kind, [template.format(*part) for part in parts])


def _sum_of_products(left, right):
    return '(%s)' % ' + '.join('%s * %s' % pair for pair in zip(left, right))


def _arithmetic(symbol, *args):
    if len(args) == 1:
        return _each_component('-{0}', args)
    a, b = args
    if symbol != '*' or a.size != b.size or not (a.is_matrix or b.is_matrix):
        return _each_component('{0} %s {1}' % symbol, args)
    rows = a.rows() if a.is_matrix else [a]
    products = [_sum_of_products(row, column) for column in b.columns() for row in rows]
    return Terms(b.kind if a.is_matrix else a.kind, products)


def _construct(kind, *args):
    result = Terms(kind, component_names(kind))
    given = [item for arg in args for item in arg]
    if len(args) == 1 and result.is_matrix and not args[0].is_vector:
        source, size = args[0], range(result.size)
        if source.is_matrix:
            known, diagonal = source.columns(), '1.0'
        else:
            known, diagonal = [], source[0]
        given = [known[x][y] if max(x, y) < len(known) else diagonal if x == y else '0.0'
                 for x in size for y in size]
    elif any(arg.is_matrix for arg in args):
        return None
    elif len(args) == 1:
        given = given * len(result) if len(given) == 1 else given[:len(result)]
    if len(given) == len(result):
        return Terms(kind, given)


def _index(value, index):
    def choose(items):
        tests = ['%s if %s == %d else ' % (item, index[0], at) for at, item in enumerate(items)]
        return '(%s%s)' % (''.join(tests[:-1]), items[-1])
    if index.kind == 'int':
        return _vector(map(choose, value.rows() if value.is_matrix else [value]))


def _minor(columns, x, y):
    return [column[:y] + column[y + 1:] for column in columns[:x] + columns[x + 1:]]


def _cofactor(columns, x, y):
    minor = _minor(columns, x, y)
    return '-+'[(x + y + 1) % 2] + (_expand(minor) if len(minor) > 1 else minor[0][0])


def _expand(columns):
    return _sum_of_products(columns[0], [_cofactor(columns, 0, y) for y in range(len(columns))])


def _inverse(let, m):
    scale, size = let('1.0 / ' + _expand(m.columns())), range(m.size)
    cofactors = [_cofactor(m.columns(), y, x) for x in size for y in size]
    return Terms(m.kind, ['%s * %s' % (cofactor, scale) for cofactor in cofactors])


def _length(a):
    return _ROOT % _sum_of_products(a, a)


def _normalize(let, a):
    length = let(_length(a))
    return _vector(['%s / %s' % (item, length) for item in a])


def _cross(let, a, b):
    if a.size == 3:
        pairs = [(1, 2), (2, 0), (0, 1)]
        return _vector(['%s * %s - %s * %s' % (a[i], b[j], a[j], b[i]) for i, j in pairs])


def _reflect(let, ray, normal):
    twice = let('2.0 * ' + _sum_of_products(normal, ray))
    return _vector(['%s - %s * %s' % (i, twice, n) for i, n in zip(ray, normal)])


def _refract(let, ray, normal, ratio):
    cosine, ratio = let(_sum_of_products(normal, ray)), ratio[0]
    k = let('1.0 - {0} * {0} * (1.0 - {1} * {1})'.format(ratio, cosine))
    bend = let('%s * %s + %s' % (ratio, cosine, _ROOT % ('max(%s, 0.0)' % k)))
    return _vector(['0.0 if %s < 0.0 else %s * %s - %s * %s' % (k, ratio, i, bend, n)
                    for i, n in zip(ray, normal)])


def _faceforward(let, normal, ray, reference):
    side = let('1.0 if %s < 0.0 else -1.0' % _sum_of_products(reference, ray))
    return _vector(['%s * %s' % (side, item) for item in normal])


def _differences(a, b):
    return ['(%s - %s)' % pair for pair in zip(a, b)]


# Each with its parameters: `v` is one type of vector or a float, `m` a matrix, `f` a float.
_WHOLE_VALUES = {
    'length': ('v', lambda let, a: _vector([_length(a)])),
    'distance': ('vv', lambda let, a, b: _vector([_length(_differences(a, b))])),
    'dot': ('vv', lambda let, a, b: _vector([_sum_of_products(a, b)])),
    'cross': ('vv', _cross),
    'normalize': ('v', _normalize),
    'reflect': ('vv', _reflect),
    'refract': ('vvf', _refract),
    'faceforward': ('vvv', _faceforward),
    'transpose': ('m', lambda let, m: Terms(m.kind, [item for row in m.rows() for item in row])),
    'determinant': ('m', lambda let, m: _vector([_expand(m.columns())])),
    'inverse': ('m', _inverse),
}

FUNCTIONS = sorted(set(name for name, _ in _EACH_COMPONENT) | set(_WHOLE_VALUES)) + ['texture']


def _fits(letter, arg, first):
    if letter == 'v':
        return arg.kind == first.kind and not arg.is_matrix
    return arg.is_matrix if letter == 'm' else arg.kind == 'float'


def compute(name, let, args):
    kinds = [arg.kind for arg in args]
    if name == 'texture' and kinds == ['sampler2D', 'vec2']:
        sample = 'texels.sample(%s, %s, %s, %%d)' % tuple(args[0] + args[1])
        return _vector([sample % channel for channel in range(4)])
    if not all(arg.is_vector or arg.is_matrix or arg.kind in ('float', 'int') for arg in args):
        return None
    if name[:3] in ('vec', 'mat'):
        return _construct(name, *args)
    if name in ('+', '-', '*', '/'):
        return _arithmetic(name, *args)
    if name == '==' and kinds[0] == kinds[1]:
        return Terms('bool', [' and '.join(map('{0} == {1}'.format, *args))])
    if name == '[]':
        return _index(*args)
    if name.startswith('.'):
        return _vector([args[0][LETTERS.index(letter)] for letter in name[1:]])
    if (name, len(args)) in _EACH_COMPONENT and not any(arg.is_matrix for arg in args):
        return _each_component(_EACH_COMPONENT[name, len(args)], args)
    letters, formula = _WHOLE_VALUES.get(name, ('', None))
    if args and len(letters) == len(args):
        if all(_fits(letter, arg, args[0]) for letter, arg in zip(letters, args)):
            return formula(let, *args)
