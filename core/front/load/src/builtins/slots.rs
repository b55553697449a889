//! The operators of built-in classes as special methods, for subclasses to inherit and to call.

use kindling_syntax::ast::{BinaryOp, CompareOp, UnaryOp};

use super::Definitions;
use crate::protocols::numbers::Number;
use crate::{Interpreter, SpecialMethod, Value};

/// Whether a number's method returns `NotImplemented`, as `int.__add__` does for a float.
fn defers(receiver: &Value, other: &Value) -> bool {
    Number::of(receiver)
        .is_some_and(|own| Number::of(other).is_none_or(|other| other.width() > own.width()))
}

fn binary(table: &Definitions, ops: &[BinaryOp]) {
    for &op in ops {
        let methods = SpecialMethod::binary(op);
        for (method, left) in [(methods.plain, 0), (methods.reflected, 1)] {
            table.def_named(method.name(), "self, other", move |vm, args| {
                let applies = !defers(&args[0], &args[1]);
                let result = if applies {
                    vm.builtin_binary(op, &args[left], &args[1 - left])?
                } else {
                    None
                };
                Ok(result.unwrap_or(Value::NotImplemented))
            });
        }
    }
}

fn comparable(table: &Definitions, hashable: bool) {
    for &op in CompareOp::ALL {
        let Some((method, _)) = SpecialMethod::comparison(op) else { continue };
        table.def_named(method.name(), "self, other", move |vm, args| {
            let applies = !defers(&args[0], &args[1]);
            let answer = if applies { vm.builtin_compare(op, &args[0], &args[1])? } else { None };
            Ok(answer.map_or(Value::NotImplemented, Value::Bool))
        });
    }
    table.def("__repr__(self)", |vm, args| vm.builtin_repr(&args[0]).map(Value::str));
    match hashable {
        true => table.def("__hash__(self)", |vm, args| vm.builtin_hash(&args[0]).map(Value::Int)),
        false => table.dict.set_name("__hash__", Value::None),
    }
}

pub(super) fn install(vm: &Interpreter) {
    use crate::Type::*;
    let tables =
        |types: &'static [crate::Type]| types.iter().map(|&owner| Definitions::of_class(vm, owner));
    for table in tables(&[Int, Long, Float]) {
        binary(&table, BinaryOp::ALL);
        for &op in UnaryOp::ALL {
            table.def_named(SpecialMethod::unary(op).name(), "self", move |vm, args| {
                vm.unary(op, &args[0])
            });
        }
        table.def("__nonzero__(self)", |vm, args| vm.truth(&args[0]).map(Value::Bool));
    }
    for table in tables(&[Int, Long, Float, Str, Unicode, ByteArray]) {
        table.def("__str__(self)", |vm, args| vm.str(&args[0]).map(Value::str));
    }
    tables(&[Int, Long, Float, Str, Unicode, Tuple, FrozenSet, WeakRef])
        .for_each(|t| comparable(&t, true));
    tables(&[ByteArray, List, Dict, Set]).for_each(|table| comparable(&table, false));
    tables(&[Str, Unicode, ByteArray, Tuple, List])
        .for_each(|t| binary(&t, &[BinaryOp::Add, BinaryOp::Mul]));
    for table in tables(&[Str, Unicode]) {
        table.def("__mod__(self, values)", |vm, args| vm.percent(&args[0], &args[1]));
    }
    for table in tables(&[Set, FrozenSet]) {
        binary(&table, &[BinaryOp::And, BinaryOp::Or, BinaryOp::Sub, BinaryOp::Xor]);
    }
    for table in tables(&[Str, Unicode, ByteArray, Tuple, List, XRange, Dict, Set, FrozenSet]) {
        table.def("__len__(self)", |vm, args| vm.len(&args[0]).map(Value::from));
        table.def("__contains__(self, item)", |vm, args| {
            vm.contains(&args[0], &args[1]).map(Value::Bool)
        });
    }
    // Strings have no `__iter__` in Python 2, and programs tell them from other iterables by that.
    for table in tables(&[ByteArray, Tuple, List, XRange, Dict, Set, FrozenSet]) {
        table.def("__iter__(self)", |vm, args| vm.iter(&args[0]));
    }
    for table in tables(&[Str, Unicode, ByteArray, Tuple, List, XRange]) {
        table.def("__getitem__(this, index)", |vm, args| vm.get_item(args[0].plain(), &args[1]));
    }
    for table in tables(&[ByteArray, List, Dict]) {
        for signature in ["__setitem__(this, index, value)", "__delitem__(this, index)"] {
            table.def(signature, |vm, args| {
                vm.change_item(args[0].plain(), &args[1], args.get(2)).map(|()| Value::None)
            });
        }
    }
    for table in tables(&[Iterator, Enumerate, Reversed, Generator]) {
        table.def("__iter__(this)", |_, args| Ok(args[0].clone()));
        table.def("next(self)", |vm, args| {
            vm.next(&args[0])?.ok_or_else(|| vm.classes.error_with_args(StopIteration, &[]))
        });
    }
    for table in tables(&[Function, Method, Builtin]) {
        table.def_with_keywords("__call__(self, *, **)", |vm, args, keywords| {
            vm.call_with_keywords(&args[0], &args[1..], keywords)
        });
    }
    for table in tables(&[Function, Method, Property, StaticMethod, ClassMethod]) {
        table.def("__get__(self, instance, owner?)", |vm, args| {
            let owner = args.get(2).and_then(Value::as_class).cloned();
            let owner = owner.unwrap_or_else(|| vm.class_of(&args[1]));
            vm.bind(args[0].clone(), super::optional(args, 1), &owner)
        });
    }
}
