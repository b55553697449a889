"""Makes a function for each operation and each combination of argument types that is used.

It is ordinary RPython on the values within the boxes, and has a mark, `glsl TYPE FORM`. On the
GPU a call of it stays a call, which is written as that form: an operator, a swizzle or a name.
"""
from kindling import libm
from kindling.intrinsics import instantiate, is_a, prim, we_are_translated
from kindling.shader import formulas, texels

# What generated functions see: these, the boxes, and the class of each box's value.
_scope = {'__name__': __name__, 'libm': libm, 'prim': prim, 'texels': texels}
_made = {}


def _specializing(policy):
    def decorate(function):
        function._annspecialcase_ = 'specialize:' + policy
        function._always_inline_ = True
        return function
    return decorate


by_types = _specializing('ll')
by_name = _specializing('ll_and_arg(0)')
_memo = _specializing('memo')


def _define(name, params, lines):
    made = {}
    exec 'def %s(%s):\n    %s\n' % (name, ', '.join(params), '\n    '.join(lines)) in _scope, made
    return made[name]


def define_type(box):
    kind = box._kind_ = box.__name__
    box._size_ = int(kind[-1])
    names = formulas.component_names(kind)
    init = _define('__init__', ['self'] + names, ['self.%s = %s' % (it, it) for it in names])
    _scope[kind] = box
    members = {'__init__': init, '_immutable_': True}
    _scope['value_' + kind] = type('glsl ' + kind, (object,), members)
    return box


@by_types
def fill(box, value):
    object.__setattr__(box, '_glsl_', value)


@by_name
def boxed(box_class, value):
    box = instantiate(box_class)
    fill(box, value)
    return box


@by_types
def kind_of(value):
    if not we_are_translated():
        number = 'float' if isinstance(value, float) else 'int'
        return number if isinstance(value, (float, int)) else _kind_of_class(type(value))
    if is_a(value, 'float'):
        return 'float'
    if is_a(value, 'int', 'bool'):
        return 'int'
    if is_a(value, 'instance'):
        return _kind_of_class(value.__class__)
    return 'None' if is_a(value, 'none') else 'tuple' if is_a(value, 'tuple') else 'object'


@_memo
def _kind_of_class(cls):
    return getattr(cls, '_kind_', 'object')


@by_name
def operate(name, *args):
    if not we_are_translated():
        return _at_import_time(name, args)(*args)
    return _operation(_signature(name, *args))(*args)


def _at_import_time(name, args):
    key = name, tuple(map(type, args))
    if key not in _made:
        _made[key] = _operation(_signature(name, *args))
    return _made[key]


_scope.update(boxed=boxed, operate=operate)


@by_name
def _signature(start, *args):
    if len(args) == 0:
        return start
    return _signature(_followed_by(start, kind_of(args[0])), *args[1:])


@_memo
def _followed_by(start, kind):
    return start + ',' + kind


@_memo
def _operation(signature):
    if signature not in _made:
        words = signature.split(',')
        _made[signature] = by_types(_on_boxes(words[0], words[1:]))
    return _made[signature]


# What may stand for a colour and for a place on the screen, and what makes a vec4 of it.
_PADDINGS = {
    'color': ("a colour, as `fragment` returns it, is a vec3 or a vec4", {'vec3': ', 1.0'}),
    'place': ("`vertex` returns a vec2, a vec3 or a vec4", {'vec2': ', 0.0, 1.0', 'vec3': ', 1.0'}),
}


@_memo
def padding(name, kind):
    """The function that makes a vec4 of a 'color' or a 'place'. A kind that can't be one is refused
    at the call of this, so that the message can name the stage."""
    return _operation(name + ',' + kind)


def _on_boxes(name, given):
    params = ['a%d' % at for at in range(len(given))]
    kinds = ['float' if kind == 'int' and name != '[]' else kind for kind in given]
    if name in _PADDINGS:
        rule, paddings = _PADDINGS[name]
        if given[0] not in paddings and given[0] != 'vec4':
            raise TypeError('%s, not %s' % (rule, given[0]))
        return _define(name, params, ["return operate('vec4', a0%s)" % paddings.get(given[0], '')])
    if [name] == kinds:
        return _define('copy', params, ['return boxed(%s, a0._glsl_)' % name])
    result, function = _on_values(name, kinds)
    places = formulas.floats_to_widen(name, kinds)
    if places:
        args = ['operate(%r, %s)' % (result, it) if at in places else it
                for at, it in enumerate(params)]
        return _define(name, params, ['return operate(%r, %s)' % (name, ', '.join(args))])
    key = 'operation%d' % len(_scope)
    _scope[key] = function
    args = [{'float': 'float(%s)', 'int': '%s + 0'}.get(kind, '%s._glsl_') % param
            for kind, param in zip(kinds, params)]
    call = '%s(%s)' % (key, ', '.join(args))
    return _define('box', params, ['return ' + ('boxed(%s, %s)' % (result, call)
                                                if result in _scope else call)])


def _terms(kind, param):
    if 'value_' + kind not in _scope:
        return formulas.Terms(kind, [param])
    return formulas.Terms(kind, ['%s.%s' % (param, it) for it in formulas.component_names(kind)])


_OPERATORS = {'+': 'add', '-': 'subtract', '*': 'multiply', '/': 'divide', '==': 'equal'}


def _spell(name, kinds):
    if name in _OPERATORS:
        return (' %s ' % name).join(kinds)
    return '%s[%s]' % tuple(kinds) if name == '[]' else '%s(%s)' % (name, ', '.join(kinds))


def _on_values(name, kinds):
    params, lines = ['a%d' % at for at in range(len(kinds))], []

    def let(expression):
        lines.append('t%d = %s' % (len(lines), expression))
        return 't%d' % (len(lines) - 1)

    result = formulas.compute(name, let, map(_terms, kinds, params))
    if result is None:
        raise TypeError('GLSL has no `%s`' % _spell(name, kinds))
    value = result[0] if len(result) == 1 else 'value_%s(%s)' % (result.kind, ', '.join(result))
    spelling = 'glsl_' + _OPERATORS.get(name, name.strip('.[]') or 'item')
    function = _define(spelling, params, lines + ['return ' + value])
    function.oopspec = 'glsl %s %s' % (result.kind, name)
    return result.kind, function


@_memo
def swizzle(kind, name):
    """The operation that reads the attribute."""
    if (kind, name) not in _made:
        _made[kind, name] = _swizzle(kind, name)
    return _made[kind, name]


def _swizzle(kind, name):
    for letters in (formulas.LETTERS, 'rgba', 'stpq'):
        letters = letters[:int(kind[-1])]
        if 0 < len(name) <= 4 and all(letter in letters for letter in name):
            return '.' + ''.join(formulas.LETTERS[letters.index(letter)] for letter in name)
    raise AttributeError('a %s has no `%s`' % (kind, name))


@_specializing('ll_and_arg(0, 1)')
def assignment(kind, name, value):
    """A function of a vector and a value, which gives a copy with the attribute assigned."""
    return _assignment(kind, name, kind_of(value))


@_memo
def _assignment(kind, name, given):
    letters = swizzle(kind, name)[1:]
    if len(set(letters)) < len(letters):
        raise AttributeError("`%s` names a component twice, so it can't be assigned" % name)
    if given not in ('float', 'int', 'vec%d' % len(letters)):
        raise TypeError("`%s` can't be assigned a %s" % (name, given))
    if (kind, name, given) not in _made:
        def part(letter):
            if letter not in letters:
                return "operate('.%s', a)" % letter
            source = formulas.LETTERS[letters.index(letter)]
            return "operate('.%s', b)" % source if given.startswith('vec') else 'b'
        parts = ', '.join(map(part, formulas.LETTERS[:int(kind[-1])]))
        function = _define('assign', ['a', 'b'], ['return operate(%r, %s)' % (kind, parts)])
        _made[kind, name, given] = by_types(function)
    return _made[kind, name, given]
