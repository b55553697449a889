//! Tuples, lists, ranges and slices, the list-like side of `bytearray`, and sorting.

use std::rc::Rc;

use kindling_syntax::ast::{BinaryOp, CompareOp};

use super::{Definitions, optional};
use crate::protocols::items::{builtin_len, is_sequence, item_at};
use crate::protocols::iteration::IterationSource;
use crate::{BuiltinFunction, Interpreter, Range, Result, SpecialMethod, Type, Value};

fn slice(start: Value, stop: Value, step: Value) -> Value {
    Value::Slice(Rc::new([start, stop, step]))
}

/// `sequence[start:stop] = items`
fn splice(vm: &mut Interpreter, sequence: &Value, start: i64, stop: i64, items: Value) -> Result {
    vm.set_item(sequence, &slice(start.into(), stop.into(), Value::None), items)
        .map(|()| Value::None)
}

fn index(vm: &mut Interpreter, args: &[Value]) -> Result {
    let len = builtin_len(&args[0]).unwrap_or(0);
    let place = |index: i64| if index < 0 { (index + len).max(0) } else { index };
    for position in place(vm.int_or(args.get(2), 0)?)..place(vm.int_or(args.get(3), len)?) {
        let Some(item) = item_at(&args[0], position) else { break };
        if vm.same_or_equal(&item, &args[1])? {
            return Ok(Value::Int(position));
        }
    }
    let shown = vm.repr(&args[1])?;
    raise!(
        vm,
        ValueError,
        "{} is not in {}",
        String::from_utf8_lossy(&shown),
        vm.classes.type_name(&args[0])
    )
}

fn count(vm: &mut Interpreter, args: &[Value]) -> Result {
    let items = vm.collect(&args[0])?;
    let add = |count, item| Ok(count + i64::from(vm.same_or_equal(item, &args[1])?));
    items.iter().try_fold(0, add).map(Value::Int)
}

/// A stable sort. Rust's own can't pass on an error, and may panic on an inconsistent order.
fn merge_sort<T: Copy>(
    items: &mut [T],
    scratch: &mut Vec<T>,
    less: &mut impl FnMut(T, T) -> Result<bool>,
) -> Result<()> {
    let middle = items.len() / 2;
    for half in [0..middle, middle..items.len()] {
        if half.len() > 1 {
            merge_sort(&mut items[half], scratch, less)?;
        }
    }
    scratch.clear();
    scratch.extend(&items[..middle]);
    let (mut next, mut right) = (0, middle);
    for &left in &*scratch {
        while right < items.len() && less(items[right], left)? {
            items[next] = items[right];
            (next, right) = (next + 1, right + 1);
        }
        items[next] = left;
        next += 1;
    }
    Ok(())
}

/// `sorted(iterable, cmp, key, reverse)`
fn sorted(vm: &mut Interpreter, args: &[Value]) -> Result {
    let items = vm.collect(&args[0])?;
    let keys = match optional(args, 2) {
        Some(key) => &items.chunks(1).map(|item| vm.call(key, item)).collect::<Result<_>>()?,
        None => &items,
    };
    let reverse = vm.truth(args.get(3).unwrap_or(&Value::None))?;
    let mut order: Vec<usize> = (0..items.len()).collect();
    merge_sort(&mut order, &mut Vec::with_capacity(items.len() / 2), &mut |a, b| {
        let (a, b) = if reverse { (&keys[b], &keys[a]) } else { (&keys[a], &keys[b]) };
        vm.tick()?;
        let Some(compare) = optional(args, 1) else { return vm.holds(CompareOp::Lt, a, b) };
        let sign = vm.call(compare, &[a.clone(), b.clone()])?;
        Ok(vm.clamped_int(&sign)? < 0)
    })?;
    Ok(Value::list(order.into_iter().map(|position| items[position].clone())))
}

fn range(vm: &mut Interpreter, args: &[Value]) -> Result {
    let numbers: Vec<i64> = args.iter().map(|arg| vm.int(arg)).collect::<Result<_>>()?;
    let (start, stop) = if let [stop] = numbers[..] { (0, stop) } else { (numbers[0], numbers[1]) };
    match numbers.get(2).copied().unwrap_or(1) {
        0 => raise!(vm, ValueError, "the step of a range must not be zero"),
        step => Ok(Value::Range(Rc::new(Range::between(start, stop, step)))),
    }
}

fn reversed(vm: &mut Interpreter, args: &[Value]) -> Result {
    if let Some(iterator) = vm.call_special(&args[0], SpecialMethod::Reversed, &[])? {
        return Ok(iterator);
    }
    if !is_sequence(&args[0]) && !args[0].is_overloadable() {
        raise!(vm, TypeError, "argument to reversed() must be a sequence");
    }
    Ok(IterationSource::Indexed(args[0].clone(), -1).iterate(vm.len(&args[0])? as i64 - 1))
}

/// What `list` and `bytearray` share, in terms of indexing and slicing.
fn mutable(table: &Definitions) {
    const END: i64 = i64::MAX;
    table.def("append(self, item)", |vm, args| match &args[0] {
        Value::List(list) => {
            vm.budget.append(&mut list.items.borrow_mut(), &args[1]).map(|()| Value::None)
        }
        array => splice(vm, array, END, END, Value::tuple([args[1].clone()])),
    });
    table.def("extend(self, iterable)", |vm, args| splice(vm, &args[0], END, END, args[1].clone()));
    table.def("insert(self, index, item)", |vm, args| {
        let position = vm.clamped_int(&args[1])?;
        splice(vm, &args[0], position, position, Value::tuple([args[2].clone()]))
    });
    table.def("pop(self, index?)", |vm, args| {
        if builtin_len(&args[0]) == Some(0) {
            raise!(vm, IndexError, "pop from empty {}", vm.classes.type_name(&args[0]));
        }
        let position = Value::Int(vm.int_or(args.get(1), -1)?);
        let item = vm.get_item(&args[0], &position)?;
        vm.change_item(&args[0], &position, None).map(|()| item)
    });
    table.def("remove(self, item)", |vm, args| {
        let position = index(vm, args)?;
        vm.change_item(&args[0], &position, None).map(|()| Value::None)
    });
    table.def("reverse(self)", |vm, args| {
        let backwards = vm.get_item(&args[0], &slice(Value::None, Value::None, Value::Int(-1)))?;
        splice(vm, &args[0], 0, END, backwards)
    });
    table.def("__iadd__(this, iterable)", |vm, args| {
        splice(vm, args[0].plain(), END, END, args[1].clone()).map(|_| args[0].clone())
    });
    table.def("__imul__(this, count)", |vm, args| {
        let repeated = vm.binary(BinaryOp::Mul, args[0].plain(), &args[1])?;
        splice(vm, args[0].plain(), 0, END, repeated).map(|_| args[0].clone())
    });
}

pub(super) fn install(vm: &Interpreter) {
    let table = |owner| Definitions::of_class(vm, owner);
    let (tuple, list) = (table(Type::Tuple), table(Type::List));
    for table in [&tuple, &list] {
        table.def("index(self, item, start?, stop?)", index);
        table.def("count(self, item)", count);
    }
    tuple.def_new("__new__(cls, sequence?)", |vm, args| match args.first() {
        Some(tuple @ Value::Tuple(_)) => Ok(tuple.clone()),
        iterable => iterable.map_or(Ok(Vec::new()), |items| vm.collect(items)).map(Value::tuple),
    });
    list.def_new("__new__(cls, *, **)", |_, _| Ok(Value::list([])));
    list.def("__init__(self, sequence?)", |vm, args| {
        let Value::List(list) = &args[0] else { unreachable!("`self` is checked") };
        list.items.replace(args.get(1).map_or(Ok(Vec::new()), |items| vm.collect(items))?);
        Ok(Value::None)
    });
    list.def("sort(self, cmp?, key?, reverse?)", |vm, args| {
        let sorted = sorted(vm, args)?;
        splice(vm, &args[0], 0, i64::MAX, sorted)
    });
    mutable(&list);
    mutable(&table(Type::ByteArray));

    table(Type::XRange).def_new("__new__(cls, start, stop?, step?)", range);
    table(Type::Reversed).def_new("__new__(cls, sequence)", reversed);
    table(Type::Enumerate).def_new("__new__(cls, sequence, start?)", |vm, args| {
        Ok(IterationSource::Enumerate(vm.iter(&args[0])?).iterate(vm.int_or(args.get(1), 0)?))
    });
    table(Type::Slice).def_new("__new__(cls, start, stop?, step?)", |_, args| {
        Ok(match args {
            [stop] => slice(Value::None, stop.clone(), Value::None),
            _ => slice(args[0].clone(), args[1].clone(), args.get(2).cloned().unwrap_or_default()),
        })
    });
    table(Type::Slice).def("indices(self, length)", |vm, args| {
        let Value::Slice(parts) = &args[0] else { unreachable!("`self` is checked") };
        Ok(Value::tuple(vm.bounds(parts)?.indices(vm.int(&args[1])?.max(0)).map(Value::Int)))
    });

    let functions = Definitions::of_module(&vm.modules.builtins);
    functions.def_function(BuiltinFunction::Sorted, "iterable, cmp?, key?, reverse?", sorted);
    functions.def_function(BuiltinFunction::Range, "start, stop?, step?", |vm, args| {
        range(vm, args).and_then(|range| vm.collect(&range)).map(Value::list)
    });
}
