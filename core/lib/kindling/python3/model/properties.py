"""`property`."""
from kindling.python3 import py
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.objects import Object


class Property(Object):
    _immutable_fields_ = ['getter?', 'setter?', 'deleter?']
    is_data_descriptor = True

    def __init__(self):
        self.getter = self.setter = self.deleter = self.doc = py.NONE
        self.name = None

    def _accessor(self, function, instance, role):
        if function is not py.NONE:
            return function
        owner = py.type_of(instance).qualified_name
        if self.name is None:
            raise py.error('AttributeError', "property of '%s' object has no %s", owner, role)
        raise py.error('AttributeError', "property %R of '%s' object has no %s", self.name, owner,
                       role)

    def bind(self, instance, owner):
        if instance is None:
            return self
        return py.call(self._accessor(self.getter, instance, 'getter'), instance)

    def assign(self, instance, value):
        if value is None:
            py.call(self._accessor(self.deleter, instance, 'deleter'), instance)
        else:
            py.call(self._accessor(self.setter, instance, 'setter'), instance, value)

    def copy(self, getter, setter, deleter):
        other = py.call_list(py.type_of(self), [getter, setter, deleter, self.doc], None)
        if isinstance(other, Property):
            other.name = self.name
        return other


PROPERTY = builtin_type('property', Property, is_base=True)


@PROPERTY.constructor('cls, /, *rest, **named')
def new_property(cls, rest, named):
    return py.make(Property, cls)


@PROPERTY.method('self, /, fget=, fset=, fdel=, doc=')
def __init__(self, fget, fset, fdel, doc):
    self.getter = fget or py.NONE
    self.setter = fset or py.NONE
    self.deleter = fdel or py.NONE
    self.doc = doc or py.NONE
    if py.is_mentioned('__doc__') and self.is_customizable and self.doc is py.NONE:
        # A subclass's own docstring would hide that of the getter.
        text = py.find_attr(self.getter, u'__doc__')
        if text is not None and self.getter is not py.NONE:
            py.set_attr(self, u'__doc__', text)


@PROPERTY.method
def __set_name__(self, owner, text):
    self.name = text


@PROPERTY.getter
def __doc__(self):
    if self.doc is py.NONE and self.getter is not py.NONE:
        return py.find_attr(self.getter, u'__doc__')
    return self.doc


@PROPERTY.setter
def __doc__(self, doc):
    self.doc = doc or py.NONE


@PROPERTY.getter
def __isabstractmethod__(self):
    for function in [self.getter, self.setter, self.deleter]:
        mark = py.find_attr(function, u'__isabstractmethod__')
        if mark is not None and py.truth(mark):
            return py.TRUE
    return py.FALSE


PROPERTY.getter(name='fget')(lambda self: self.getter)
PROPERTY.getter(name='fset')(lambda self: self.setter)
PROPERTY.getter(name='fdel')(lambda self: self.deleter)
PROPERTY.method(name='getter')(lambda self, it: self.copy(it, self.setter, self.deleter))
PROPERTY.method(name='setter')(lambda self, it: self.copy(self.getter, it, self.deleter))
PROPERTY.method(name='deleter')(lambda self, it: self.copy(self.getter, self.setter, it))
