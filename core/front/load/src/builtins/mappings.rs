//! The constructors and methods of `dict`, `set` and `frozenset`.

use std::rc::Rc;

use kindling_syntax::ast::{BinaryOp, CompareOp};

use super::{Definitions, wrapper};
use crate::protocols::call::Keywords;
use crate::protocols::iteration::IterationSource;
use crate::{Dict, Interpreter, Result, SpecialMethod, Type, Value};

fn table_of(receiver: &Value) -> &Rc<Dict> {
    match receiver.plain() {
        Value::Dict(dict) | Value::Set(dict) | Value::FrozenSet(dict) => dict,
        _ => unreachable!("`self` is checked"),
    }
}

fn update(vm: &mut Interpreter, args: &[Value], keywords: &Keywords) -> Result {
    let dict = table_of(&args[0]);
    if let Some(source) = args.get(1) {
        let is_listed = matches!(source, Value::List(_) | Value::Tuple(_));
        match if is_listed { None } else { vm.mapping_items(source)? } {
            Some(items) => items.into_iter().try_for_each(|(key, it)| dict.set(vm, key, it))?,
            None => {
                let pairs = vm.iter(source)?;
                vm.for_each(&pairs, |vm, pair| {
                    vm.unpack(pair, 2).and_then(|pair| dict.insert(vm, &pair[0], &pair[1]))
                })?;
            }
        }
    }
    keywords.iter().for_each(|(name, value)| dict.set_name(*name, value.clone()));
    Ok(Value::None)
}

fn dict(table: &Definitions) {
    table.def_new("__new__(cls, *, **)", |_, _| Ok(Value::Dict(Dict::new())));
    table.def_with_keywords("__init__(self, source?, **)", update);
    table.def_with_keywords("update(self, source?, **)", update);
    table.def("__getitem__(this, key)", |vm, args| match table_of(&args[0]).get(vm, &args[1])? {
        Some(value) => Ok(value),
        None => vm
            .call_special(&args[0], SpecialMethod::Missing, &args[1..])?
            .ok_or_else(|| vm.classes.key_error(&args[1])),
    });
    table.def("has_key(self, key)", |vm, args| vm.contains(&args[0], &args[1]).map(Value::Bool));
    table.def("get(self, key, default?)", |vm, args| {
        let found = table_of(&args[0]).read(vm, &args[1])?;
        found.as_deref().or(args.get(2)).unwrap_or(&Value::None).clone_as(Ok)
    });
    table.def("setdefault(self, key, default?)", |vm, args| {
        let (dict, default) = (table_of(&args[0]), args.get(2).cloned().unwrap_or_default());
        match dict.get(vm, &args[1])? {
            Some(value) => Ok(value),
            None => dict.set(vm, args[1].clone(), default.clone()).map(|()| default),
        }
    });
    table.def("pop(self, key, default?)", |vm, args| {
        let removed = table_of(&args[0]).remove(vm, &args[1])?;
        removed.or_else(|| args.get(2).cloned()).ok_or_else(|| vm.classes.key_error(&args[1]))
    });
    table.def("popitem(self)", |vm, args| match table_of(&args[0]).pop_last() {
        Some((key, value)) => Ok(Value::tuple([key, value])),
        None => raise!(vm, KeyError, "popitem(): dictionary is empty"),
    });
    table.def("copy(self)", |_, args| Ok(Value::Dict(table_of(&args[0]).copy())));
    type Part = fn(Value, Value) -> Value;
    let parts: [(_, _, Part); 3] = [
        ("keys", "iterkeys", |key, _| key),
        ("values", "itervalues", |_, value| value),
        ("items", "iteritems", |key, value| Value::tuple([key, value])),
    ];
    for (listing, iterating, part) in parts {
        table.def_named(listing, "self", move |_, args| {
            Ok(Value::list(
                table_of(&args[0]).items().into_iter().map(|(key, value)| part(key, value)),
            ))
        });
        table.def_named(iterating, "self", move |_, args| {
            Ok(IterationSource::table(table_of(&args[0]), part))
        });
    }
    for name in ["viewkeys", "viewvalues", "viewitems"] {
        table.def_named(name, "self", move |vm, args| vm.call_library("_views", name, args));
    }
    let from_keys = |vm: &mut Interpreter, args: &[Value], _: &Keywords| {
        let dict = vm.call(&args[0], &[])?;
        for key in vm.collect(&args[1])? {
            vm.set_item(&dict, &key, args.get(2).cloned().unwrap_or_default())?;
        }
        Ok(dict)
    };
    table.declare("fromkeys(cls, keys, value?)", Box::new(from_keys), |f| {
        Value::ClassMethod(wrapper(f))
    });
}

/// Each operator of sets, with its method and the method that works in place.
const SET_OPERATORS: [(BinaryOp, &str, &str); 4] = [
    (BinaryOp::Or, "union", "update"),
    (BinaryOp::And, "intersection", "intersection_update"),
    (BinaryOp::Sub, "difference", "difference_update"),
    (BinaryOp::Xor, "symmetric_difference", "symmetric_difference_update"),
];

fn combine(vm: &mut Interpreter, op: BinaryOp, args: &[Value]) -> Result<Rc<Dict>> {
    if args.len() == 1 {
        return Ok(table_of(&args[0]).copy());
    }
    args[1..].iter().try_fold(table_of(&args[0]).clone(), |result, other| {
        let other = vm.as_members(other)?;
        vm.combine_sets(op, &result, &other)
    })
}

fn combine_in_place(vm: &mut Interpreter, op: BinaryOp, args: &[Value]) -> Result {
    let members = table_of(&args[0]);
    for other in &args[1..] {
        if op == BinaryOp::Or {
            vm.add_members(members, other)?;
            continue;
        }
        let mut other = vm.as_members(other)?;
        if op == BinaryOp::And {
            other = vm.combine_sets(BinaryOp::Sub, members, &other)?;
        } else if op == BinaryOp::Sub {
            other = vm.combine_sets(BinaryOp::And, members, &other)?;
        }
        for member in other.keys() {
            if members.remove(vm, &member)?.is_none() && op == BinaryOp::Xor {
                members.set(vm, member, Value::None)?;
            }
        }
    }
    Ok(Value::None)
}

fn any_set(table: &Definitions, wrap: fn(Rc<Dict>) -> Value) {
    table.def("copy(self)", move |_, args| Ok(wrap(table_of(&args[0]).copy())));
    for (op, name, _) in SET_OPERATORS {
        table.def_named(name, "self, *", move |vm, args| combine(vm, op, args).map(wrap));
    }
    for (name, op) in [("issubset", CompareOp::Le), ("issuperset", CompareOp::Ge)] {
        table.def_named(name, "self, other", move |vm, args| {
            let other = Value::Set(vm.as_members(&args[1])?);
            vm.compare(op, &args[0], &other)
        });
    }
    table.def("isdisjoint(self, other)", |vm, args| {
        Ok(combine(vm, BinaryOp::And, args)?.is_empty().into())
    });
}

fn mutable_set(table: &Definitions) {
    table.def_new("__new__(cls, *, **)", |_, _| Ok(Value::Set(Dict::new())));
    table.def("__init__(self, iterable?)", |vm, args| combine_in_place(vm, BinaryOp::Or, args));
    for (op, _, name) in SET_OPERATORS {
        table.def_named(name, "self, *", move |vm, args| combine_in_place(vm, op, args));
        table.def_named(
            SpecialMethod::binary(op).in_place.name(),
            "this, other",
            move |vm, args| match args[1].plain() {
                Value::Set(_) | Value::FrozenSet(_) => {
                    combine_in_place(vm, op, args).map(|_| args[0].clone())
                }
                _ => Ok(Value::NotImplemented),
            },
        );
    }
    table.def("add(self, member)", |vm, args| {
        table_of(&args[0]).insert(vm, &args[1], &Value::None).map(|()| Value::None)
    });
    table.def("discard(self, member)", |vm, args| {
        table_of(&args[0]).remove(vm, &args[1]).map(|_| Value::None)
    });
    table.def("remove(self, member)", |vm, args| {
        table_of(&args[0]).remove(vm, &args[1])?.ok_or_else(|| vm.classes.key_error(&args[1]))
    });
    table.def("pop(self)", |vm, args| match table_of(&args[0]).pop_last() {
        Some((member, _)) => Ok(member),
        None => raise!(vm, KeyError, "pop from an empty set"),
    });
}

pub(super) fn install(vm: &Interpreter) {
    let [dicts, sets, frozen] =
        [Type::Dict, Type::Set, Type::FrozenSet].map(|t| Definitions::of_class(vm, t));
    dict(&dicts);
    any_set(&sets, Value::Set);
    mutable_set(&sets);
    any_set(&frozen, Value::FrozenSet);
    frozen.def_new("__new__(cls, iterable?)", |vm, args| {
        args.first().map_or(Ok(Dict::new()), |members| vm.members(members)).map(Value::FrozenSet)
    });
    for table in [dicts, sets] {
        table.def("clear(self)", |_, args| {
            table_of(&args[0]).clear();
            Ok(Value::None)
        });
    }
}
