//! The module `sys`. Its streams and records are written in Python, and loaded when first used.

use super::Definitions;
use crate::{BuiltinFunction, ImportOptions, Interpreter, Type, Value};

pub(super) fn install(vm: &Interpreter, options: &ImportOptions) {
    let table = Definitions::of_module(&vm.modules.sys);
    for (name, value) in [
        ("argv", Value::list(options.argv.iter().map(Value::str))),
        ("path", Value::list(options.path.iter().map(Value::str))),
        ("modules", Value::Dict(vm.modules.loaded.clone())),
        ("maxint", Value::Int(i64::MAX)),
        ("maxsize", Value::Int(i64::MAX)),
        ("maxunicode", Value::Int(char::MAX as i64)),
        ("byteorder", Value::str("little")),
        ("platform", Value::str("linux2")),
        ("version", Value::str("2.7.18 (Kindling)")),
        ("hexversion", Value::Int(0x0207_12f0)),
        ("warnoptions", Value::list([])),
        ("executable", Value::str("")),
        ("builtin_module_names", Value::tuple(["__builtin__", "_host", "sys"].map(Value::str))),
    ] {
        table.dict.set_name(name, value);
    }
    table.def_function(BuiltinFunction::Exit, "status?", |vm, args| {
        Err(vm.classes.error_with_args(Type::SystemExit, args))
    });
    for name in ["exit", "quit"] {
        vm.modules.builtins.dict.set_name(name, table.dict.get_name("exit").unwrap_or_default());
    }
    table.def("getdefaultencoding()", |_, _| Ok(Value::str("ascii")));
    table.def("getfilesystemencoding()", |_, _| Ok(Value::str("utf-8")));
    table.def("getrecursionlimit()", |vm, _| Ok(vm.stack.recursion_limit.into()));
    table.def("setrecursionlimit(limit)", |vm, args| {
        vm.stack.recursion_limit = match vm.int(&args[0])? {
            ..=0 => raise!(vm, ValueError, "recursion limit must be positive"),
            limit => limit.try_into().unwrap_or(usize::MAX),
        };
        Ok(Value::None)
    });
    table.def("exc_info()", |vm, _| {
        let (class, value) = vm
            .stack
            .handling
            .as_ref()
            .map(|e| (Value::Class(e.class()), e.value().clone()))
            .unwrap_or_default();
        Ok(Value::tuple([class, value, Value::None]))
    });
    table.def("exc_clear()", |vm, _| {
        vm.stack.handling = None;
        Ok(Value::None)
    });
    table.def("_getframe(depth?)", |vm, args| {
        let depth = vm.int_or(args.first(), 0)?.max(0).try_into().unwrap_or(usize::MAX);
        let frame = vm.stack.innermost_first().nth(depth).map(Value::frame);
        frame.ok_or_else(|| vm.classes.error(Type::ValueError, "call stack is not deep enough"))
    });
}
