//! The module `sys`. Its streams and records are written in Python, and loaded when first used.

use super::Table;
use crate::{BuiltinFunction, Interpreter, Type, Value};

pub(super) fn install(vm: &Interpreter) {
    vm.modules.set_name("__builtin__", Value::Module(vm.builtins.clone()));
    vm.modules.set_name("sys", Value::Module(vm.sys.clone()));
    let table = Table::of_module(&vm.sys);
    for (name, value) in [
        ("argv", Value::list(vm.config.argv.iter().map(Value::str))),
        ("path", Value::list(vm.config.path.iter().map(Value::str))),
        ("modules", Value::Dict(vm.modules.clone())),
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
        Err(vm.error_with_args(Type::SystemExit, args))
    });
    for name in ["exit", "quit"] {
        vm.builtins.dict.set_name(name, table.dict.get_name("exit").unwrap_or_default());
    }
    table.def("getdefaultencoding()", |_, _| Ok(Value::str("ascii")));
    table.def("getfilesystemencoding()", |_, _| Ok(Value::str("utf-8")));
    table.def("getrecursionlimit()", |vm, _| Ok(vm.recursion_limit.into()));
    table.def("setrecursionlimit(limit)", |vm, args| {
        vm.recursion_limit = match vm.int(&args[0])? {
            ..=0 => raise!(vm, ValueError, "recursion limit must be positive"),
            limit => limit.try_into().unwrap_or(usize::MAX),
        };
        Ok(Value::None)
    });
    table.def("exc_info()", |vm, _| {
        let (class, value) = vm
            .handling
            .as_ref()
            .map(|e| (Value::Class(e.class()), e.value().clone()))
            .unwrap_or_default();
        Ok(Value::tuple([class, value, Value::None]))
    });
    table.def("exc_clear()", |vm, _| {
        vm.handling = None;
        Ok(Value::None)
    });
    table.def("_getframe(depth?)", |vm, args| {
        let depth = vm.int_or(args.first(), 0)?.max(0).try_into().unwrap_or(usize::MAX);
        let frame = vm.frames.iter().rev().nth(depth).cloned().map(Value::Frame);
        frame.ok_or_else(|| vm.error(Type::ValueError, "call stack is not deep enough"))
    });
}
