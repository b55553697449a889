"""Modules and their globals. Every module that a program may import is prebuilt, and empty."""
from kindling.python3 import py
from kindling.python3.model.definition import builtin_type
from kindling.python3.model.instances import Instance, store_in
from kindling.python3.model.shapes import CACHES, Cell, Shape
from kindling.python3.model.state import STATE
from rpython.rlib.objectmodel import dont_inline

_UNTOUCHED, _RUNNING, _READY = range(3)


class Global(Cell):
    """Its value is None while it is unbound, and for good once its module has a dict."""
    _immutable_fields_ = ['module', 'name', 'builtin']

    def __init__(self, module, text, builtin=None):
        Cell.__init__(self, None)
        self.module = module
        self.name = text
        # What the name means while the module does not bind it.
        self.builtin = builtin


class Module(Instance):
    """`order` has the bound names, oldest first. `table` is `__dict__`, once that was asked for."""

    def __init__(self, name, cls=None):
        Instance.__init__(self, Shape(cls or MODULE, self))
        self.name = name
        self.cells = {}
        self.order = []
        self.table = None
        self.body = None
        self.state = _UNTOUCHED
        self.path = None
        self.is_library = False
        # The package that it is an attribute of, and its name there.
        self.package = None
        self.short_name = name
        # The builtins that its code uses directly, since it never binds their names.
        self.fixed_builtins = []
        self.left_out = []

    def find_cell(self, text):
        return self.cells.get(text, None)

    def gives_unbound(self, cell):
        return True

    def cell(self, text):
        if text not in self.cells:
            self.cells[text] = Global(self, text)
        return self.cells[text]

    def lookup(self, text):
        if self.table is not None:
            return self.table.lookup_text(text)
        cell = self.find_cell(text)
        return None if cell is None else cell.value

    def define(self, text, value):
        """At import time."""
        self.cell(text).value = value
        self.order.append(text)

    @dont_inline
    def store(self, text, value):
        """Binds a name, or with None unbinds it. False if there was nothing to unbind."""
        from kindling.python3.model.names import Name
        if text in self.fixed_builtins:
            py.unsupported(u"replacing the builtin `%s` of a module from outside it" % text)
        if self.table is not None:
            return store_in(self.table, Name(text), value)
        if text not in self.cells and self.shape.entries_by_text is not None:
            CACHES.invalidate()
        cell = self.cell(text)
        if cell.value is None:
            if value is None:
                return False
            self.order.append(text)
        elif value is None:
            self.order.remove(text)
        cell.value = value
        return True

    def own_attribute(self, entry, name):
        value = self.lookup(name.text)
        hook = self.lookup(u'__getattr__') if value is None and entry.member is None else None
        return value if hook is None else py.call(hook, py.Str(name.text))

    def store_attribute(self, entry, name, value):
        return self.store(name.text, value)

    def attribute_items(self):
        if self.table is not None:
            return [(key, self.table.lookup(key)) for key in self.table.key_list()]
        return [(py.Str(text), self.cells[text].value) for text in self.order]

    def as_dict(self):
        if self.table is None:
            table = py.Dict()
            for text in self.order:
                table.store(py.Str(text), self.cells[text].value)
                self.cells[text].value = None
            self.table = table
        return self.table

    def no_attribute(self, text):
        if self.state == _RUNNING and self.name != u'__main__':
            return py.error('AttributeError', "partially initialized module '%s' has no attribute "
                            "'%s' (most likely due to a circular import)", self.name, text)
        return py.error('AttributeError', "module '%s' has no attribute '%s'", self.name, text)

    def no_name_to_import(self, text):
        path = self.path or u'unknown location'
        if self.state == _RUNNING:
            return py.error('ImportError', "cannot import name '%s' from partially initialized "
                            "module '%s' (most likely due to a circular import) (%s)", text,
                            self.name, path)
        return py.error('ImportError', "cannot import name '%s' from '%s' (%s)", text, self.name,
                        path)

    def repr(self):
        if self.path is not None:
            return u"<module '%s' from '%s'>" % (self.name, self.path)
        return u"<module '%s'%s>" % (self.name, u' (built-in)' if self.is_library else u'')


MODULE = builtin_type('module', Module, is_base=True, has_dict=True)


@MODULE.constructor('cls, /, *rest, **named')
def new_module(cls, rest, named):
    return Module(u'?', cls)


@MODULE.method('self, /, name, doc=')
def __init__(self, name, doc):
    self.name = py.text_of(name, "module() argument 'name' must be str, not %T")
    self.store(u'__name__', name)
    self.store(u'__doc__', doc or py.NONE)


def imported(module):
    """Runs the module, after its packages, unless that has begun. Gives what `import` does."""
    if module.package is not None:
        imported(module.package)
    table = STATE.module_table
    known = None if table is None else table.lookup_text(module.name)
    if known is not None:
        return known
    if module.state == _UNTOUCHED or table is not None:
        _run(module)
    return module


@dont_inline
def _run(module):
    module.state = _RUNNING
    STATE.imported.append(module)
    if STATE.module_table is not None:
        STATE.module_table.store(py.Str(module.name), module)
    if module.path is not None:
        module.path = STATE.absolute(module.path)
        module.store(u'__file__', py.Str(module.path))
    outer = STATE.running_module
    STATE.running_module = module
    try:
        if module.body is not None:
            module.body()
        module.state = _READY
    finally:
        STATE.running_module = outer
        if module.state != _READY:
            _forget(module)
    if module.package is not None and module.name != u'__main__':
        module.package.store(module.short_name, module)


def _forget(module):
    module.state = _UNTOUCHED
    STATE.imported.remove(module)
    if STATE.module_table is not None:
        STATE.module_table.remove(py.Str(module.name))
