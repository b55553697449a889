"""How built-in types and modules are defined, at import time. README.md shows it in use."""
from kindling.python3 import py
from kindling.python3.model import gateway, pruning
from kindling.python3.model.descriptors import Accessor, ClassMethod
from kindling.python3.model.functions import BuiltinFunction, BuiltinMethod
from kindling.python3.model.instances import Instance
from kindling.python3.model.names import Mentions
from kindling.python3.model.objects import Object
from kindling.python3.model.shapes import Cell
from kindling.python3.model.types import MATCHES_NEITHER, Type
from rpython.rlib.objectmodel import not_rpython, specialize


def _definer(define):
    """Makes `define(self, function, name, signature)` a decorator, with or without arguments."""
    def decorator(self, signature=None, name=None, is_always_kept=False):
        def decorate(function):
            text = name or function.__name__
            if name is None and text.endswith('_') and not text.endswith('__'):
                text = text[:-1]
            if is_always_kept or self.keeps(text):
                define(self, function, text, None if signature is function else signature)
            return function
        return decorate(signature) if callable(signature) else decorate
    return decorator


class _Definitions(object):
    """What types and modules have in common. `offer(name, value)` is their own."""
    _mixin_ = True

    def keeps(self, text):
        return pruning.keeps(self.left_out, text)

    def methods_in(self, module, names):
        if [text for text in names.split() if self.keeps(text)]:
            self.read_later(module)

    def constant(self, text, make):
        if self.keeps(text):
            self.offer(text, make())

    def always(self, text, make):
        self.offer(text, make())


class BuiltinType(_Definitions, Type):
    is_builtin = True

    @not_rpython
    def __init__(self, name, classes, base, has_dict, layout=None):
        module, _, name = name.rpartition('.')
        Type.__init__(self, _ROOTS.get('type'), unicode(name), [base] if base else [], has_dict,
                      layout or self)
        self.set_mro([self] + (base.mro if base else []))
        self.module = unicode(module or 'builtins')
        self.classes = classes
        self.left_out = []
        self.unread = []
        self.has_plain_checks = True

    def read_later(self, source):
        """`source` defines methods: it is the name of a module, or a function."""
        self.unread.append(source)

    def _cleanup_(self):
        """Translation has met the type, so no module that its methods need is half imported."""
        while self.unread:
            source = self.unread.pop(0)
            source() if callable(source) else __import__(source)

    def module_name(self):
        return self.module

    def offer(self, text, value):
        self.members[unicode(text)] = Cell(value)

    def receiver_class(self):
        shared = [it for it in self.classes[0].__mro__
                  if all(issubclass(other, it) for other in self.classes)]
        return Object if self.name == u'object' else shared[0]

    def _code(self, function, text, signature, receiver):
        return gateway.describe(function, text, signature, self, receiver)

    @_definer
    def method(self, function, text, signature):
        receiver = self.receiver_class()
        self.offer(text, BuiltinMethod(*self._code(function, text, signature, receiver)))

    @_definer
    def class_method(self, function, text, signature):
        self.offer(text, ClassMethod(BuiltinFunction(*self._code(function, text, signature, Type))))

    @_definer
    def static_method(self, function, text, signature):
        self.offer(text, BuiltinFunction(*gateway.describe(function, text, signature)))

    @_definer
    def getter(self, function, text, signature):
        read = gateway.getter(function, self.receiver_class())
        self.offer(text, Accessor(self, unicode(text), read))

    @_definer
    def setter(self, function, text, signature):
        """`function(self, value)` gets None for a deletion. The getter must have been defined."""
        self.own_member(unicode(text)).setter = gateway.setter(function, self.receiver_class())

    def constructor(self, signature):
        def define(function):
            own = None if signature is function else signature
            self.offer('__new__', BuiltinFunction(*self._code(function, '__new__', own, Type)))
            return function
        return define(signature) if callable(signature) else define

    def direct_call(self, signature):
        def define(function):
            own = None if signature is function else signature
            self.shortcut = BuiltinFunction(*gateway.describe(function, str(self.name), own))
            self.shortcut.code.is_constructor = True
            return function
        return define(signature) if callable(signature) else define


_ROOTS = {}


def _overrides(cls, method):
    return getattr(cls, method).im_func is not getattr(Object, method).im_func


def _refuse_hash(self):
    raise py.error('TypeError', "unhashable type: '%T'", self)


def builtin_type(name, classes, base=None, is_base=False, is_hashable=True, is_generic=False,
                 has_dict=False, match_kind=MATCHES_NEITHER):
    """The type of the instances of an RPython class, or of several. `is_base` admits subclasses."""
    from kindling.python3.model import slots
    classes = classes if isinstance(classes, list) else [classes]
    cls = BuiltinType(name, classes, base or _ROOTS['object'], has_dict)
    cls.is_base = is_base
    cls.match_kind = match_kind
    for each in classes:
        if not issubclass(each, Instance):
            each.builtin_class = cls
        each.is_callable = _overrides(each, 'call')
        each.is_descriptor = _overrides(each, 'bind')
        each.is_iterator = _overrides(each, 'next_item')
        each.is_sized = _overrides(each, 'length')
        each.is_subscriptable = _overrides(each, 'get_item')
        each.is_comparable = _overrides(each, 'compare')
        if not is_hashable:
            each.hash = _refuse_hash
    slots.add_wrappers(cls)
    if not is_hashable:
        cls.always('__hash__', lambda: py.NONE)
    if is_generic:
        from kindling.python3.model.aliases import CLASS_GETITEM
        cls.offer('__class_getitem__', CLASS_GETITEM)
    return cls


OBJECT = _ROOTS['object'] = BuiltinType('object', [Instance], None, False)
TYPE = _ROOTS['type'] = BuiltinType('type', [Type], OBJECT, True)
OBJECT.shape.type = TYPE
OBJECT.is_base = TYPE.is_base = Type.is_callable = True


@specialize.memo()
def _with_holder(cls):
    """The class of the instances of subclasses that are written in Python."""
    class Customized(cls):
        is_customizable = True

        def holder(self):
            return self.attributes

    Customized.__name__ = 'Customized' + cls.__name__
    return Customized


@specialize.arg(0)
def make(cls, python_class, *arguments):
    """`cls(*arguments)`, as an instance of a built-in type or of a subclass of that."""
    if python_class.is_builtin:
        return cls(*arguments)
    obj = _with_holder(cls)(*arguments)
    obj.attributes = Instance(python_class.instance_shape)
    return obj


class ModuleDefinition(_Definitions):
    def __init__(self, name):
        self.name = name
        self.module = py.Module(unicode(name))
        self.module.is_library = True
        self.module.define(u'__name__', py.Str(unicode(name)))
        self.left_out = self.module.left_out

    def keeps(self, text):
        if self.name == 'builtins' and not Mentions.imports_builtins:
            if text not in Mentions.builtins:
                self.left_out.append(text)
            return text in Mentions.builtins
        return (self.name in Mentions.whole_modules
                or (self.name == 'builtins' and text in Mentions.builtins)
                or pruning.keeps(self.left_out, text))

    def read_later(self, module):
        __import__(module)

    def _freeze_(self):
        return True

    def offer(self, text, value):
        self.module.define(unicode(text), value)

    def has(self, text):
        return text in self.left_out or unicode(text) in self.module.order

    @_definer
    def function(self, function, text, signature):
        value = BuiltinFunction(*gateway.describe(function, text, signature))
        value.code.module = self.module
        self.offer(text, value)

    def at_import(self, function):
        def body():
            function()
        self.module.body = body
        return function


builtin_module = ModuleDefinition
