"""`_model`: what the standard library needs of the object model."""
from kindling.python3 import import_name, py
from kindling.python3.model import tracebacks
from kindling.python3.model.exceptions import ExceptionObject, Traceback

MODULE = py.builtin_module('_model')
MODULE.methods_in('kindling.python3.modules._model.records',
                  'data_init data_eq data_hash tuple_new tuple_getter')

for _name, _place in [
        ('FunctionType', 'model.function_types:FUNCTION'),
        ('MethodType', 'model.function_types:METHOD'),
        ('BuiltinFunctionType', 'model.function_types:BUILTIN_FUNCTION'),
        ('CodeType', 'model.function_types:CODE'),
        ('ModuleType', 'model.modules:MODULE'),
        ('GeneratorType', 'model.generators:GENERATOR'),
        ('TracebackType', 'model.exceptions:TRACEBACK'),
        ('GenericAlias', 'model.aliases:GENERIC_ALIAS'),
        ('UnionType', 'model.aliases:UNION'),
        ('MappingProxyType', 'containers.proxies:MAPPING_PROXY')]:
    MODULE.constant(_name, lambda: import_name(*('kindling.python3.' + _place).split(':')))


@MODULE.function
def extract_tb(traceback):
    frames = []
    for at in tracebacks.positions(traceback if isinstance(traceback, Traceback) else None):
        frames.append(py.Tuple([py.Str(at.path), py.Int(at.line), py.Int(at.end_line),
                                py.Int(at.column), py.Int(at.end_column), py.Str(at.function)]))
    return py.List(frames)


@MODULE.function
def format_exception(error):
    if not isinstance(error, ExceptionObject):
        raise py.error('TypeError', "an exception is required, not '%T'", error)
    return py.Str(tracebacks.format_exception(error))


@MODULE.function
def format_frames(traceback):
    pieces = []
    tracebacks.write_frames(traceback if isinstance(traceback, Traceback) else None, pieces)
    return py.List([py.Str(piece) for piece in pieces])


@MODULE.function
def handled_exception():
    return py.STATE.current_exception()


@MODULE.function
def attribute_items(obj):
    holder = obj.holder()
    items = [] if holder is None else holder.attribute_items()
    return py.List([py.Tuple([key, value]) for key, value in items])


@MODULE.function
def set_plain_checks(cls, is_plain):
    assert isinstance(cls, py.Type)
    cls.has_plain_checks = py.truth(is_plain)


@MODULE.function
def unsupported(what):
    py.unsupported(py.str(what))


@MODULE.function
def caller_module():
    return py.Str(py.STATE.running_module.name)
