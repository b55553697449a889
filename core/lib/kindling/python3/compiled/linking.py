"""Prebuilds a program's constants, functions and modules, and imports those at run time."""
from kindling.python3 import import_name as import_rpython_name
from kindling.python3 import py
from kindling.python3.compiled.sites import sited
from kindling.python3.model import attributes, modules
from kindling.python3.model.functions import Code
from kindling.python3.model.names import Mentions
from kindling.python3.modules.builtins import MODULE as BUILTINS
from rpython.rlib.objectmodel import specialize
from rpython.rlib.rbigint import rbigint

__all__ = '''string integer imaginary builtin code module builtin_module global_of set_body lacks
    import_module import_name import_all fail_no_module fail_no_package'''.split()


def string(text):
    Mentions.strings.append(text)
    return py.new_str(text)


def integer(value):
    value = int(value)
    return py.Int(value) if type(value) is int else py.Long(rbigint.fromlong(value))


def imaginary(value):
    return import_rpython_name('kindling.python3.numbers.complexes', 'Complex')(0.0, value)


def builtin(name):
    return BUILTINS.module.lookup(name)


def code(entry, name, qualified_name, signature, home, doc):
    entry.__name__ = qualified_name.encode('utf-8')
    result = Code(name, qualified_name, signature, home, doc)
    result.set_entry(entry)
    return result


def module(name, path, package, is_package, doc, fixed_builtins, left_out):
    result = py.Module(name)
    result.path, result.is_library, result.package = path, path is None, package
    result.short_name = name.rpartition(u'.')[2]
    result.left_out = left_out.split()
    result.fixed_builtins = unicode(fixed_builtins).split()
    result.define(u'__name__', string(name))
    result.define(u'__doc__', py.NONE if doc is None else string(doc))
    if name == u'__main__' and package is None:
        result.define(u'__spec__', py.NONE)
    parent = name if is_package else u'' if package is None else package.name
    result.define(u'__package__', py.NONE if name == u'__main__' and not parent else string(parent))
    return result


def _definition(name):
    return import_rpython_name('kindling.python3.modules.' + str(name), 'MODULE')


def builtin_module(name):
    return _definition(name).module


@specialize.memo()
def lacks(module_name, name):
    return not _definition(module_name).has(name)


def global_of(home, name):
    cell = home.cell(name)
    cell.builtin = BUILTINS.module.find_cell(name)
    return cell


def set_body(home, body):
    body.__name__ = '<module>'
    home.body = body


import_module = sited(modules.imported)


@sited
def import_name(source, name, submodule):
    value = attributes.find(source, name)
    if value is None and submodule is not None:
        return modules.imported(submodule)
    if value is not None:
        return value
    if isinstance(source, py.Module):
        raise source.no_name_to_import(name.text)
    raise py.error('ImportError', "cannot import name '%s' from '<unknown module name>' (unknown "
                   "location)", name.text)


@sited
def import_all(source, target):
    holder = source.holder()
    listed = py.find_attr(source, u'__all__')
    # A module of the library has only the names that its importer mentions.
    is_pruned = isinstance(source, py.Module) and source.is_library
    if listed is None:
        for key, value in holder.attribute_items():
            if not py.str(key).startswith(u'_'):
                target.store(py.str(key), value)
        return
    for key in py.to_list(listed):
        value = py.find_attr(source, py.str(key)) if is_pruned else py.get_attr(source, py.str(key))
        if value is not None:
            target.store(py.str(key), value)


@sited
def fail_no_module(name):
    raised = py.error('ModuleNotFoundError', "No module named '%s'", name)
    raised.value.set_detail(0, py.Str(name))
    raise raised


@sited
def fail_no_package(message):
    raise py.error('ImportError', "%s", message)
