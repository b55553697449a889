//! The module `__builtin__`.

use std::hash::BuildHasher;
use std::rc::Rc;

use kindling_source::Span;
use kindling_syntax::ast::{BinaryOp, CompareOp};
use kindling_syntax::{Mode, Name};
use rustc_hash::FxBuildHasher;

use super::{Definitions, optional};
use crate::BuiltinFunction as Function;
use crate::eval::source::{compile, run_dynamic};
use crate::protocols::call::Keywords;
use crate::protocols::iteration::IterationSource;
use crate::protocols::print::{print_text, printable};
use crate::protocols::text::TextUnit;
use crate::{
    Code, CodeBody, Dict, ImportRequest, Interpreter, ObjectId, Result, SpecialMethod, Type, Value,
};

pub(super) fn install(vm: &Interpreter) {
    let table = Definitions::of_module(&vm.modules.builtins);
    for &builtin in Type::ALL.iter().filter(|builtin| builtin.is_named()) {
        table.dict.set_name(builtin.name(), Value::Class(vm.class(builtin)));
    }
    for (name, value) in [
        ("bytes", Value::Class(vm.class(Type::Str))),
        ("None", Value::None),
        ("True", Value::Bool(true)),
        ("False", Value::Bool(false)),
        ("NotImplemented", Value::NotImplemented),
        ("Ellipsis", Value::Ellipsis),
        ("__debug__", Value::Bool(true)),
    ] {
        table.dict.set_name(name, value);
    }
    of_values(&table);
    of_attributes(&table);
    of_iterables(&table);
    of_code(&table);
}

/// `id(value)`. The id of an immutable value is a digest of its contents.
pub(super) fn id(vm: &mut Interpreter, value: &Value) -> Result<i64> {
    let digest = match value {
        _ if let Some(id) = value.object_id() => return Ok(id.0 as i64),
        Value::Tuple(items) => {
            let ids: Result<Vec<i64>> =
                vm.nested(|vm| items.iter().map(|item| id(vm, item)).collect());
            FxBuildHasher.hash_one(ids?)
        }
        _ => FxBuildHasher.hash_one(value.identity()),
    };
    Ok((digest >> 2 | 1 << 62) as i64)
}

fn character<T: TextUnit>(vm: &mut Interpreter, args: &[Value]) -> Result {
    let code = vm.int(&args[0])?;
    match code.try_into().ok().and_then(T::from_code) {
        Some(unit) => Ok(T::wrap(&[unit])),
        None => raise!(vm, ValueError, "character code {code} is out of range"),
    }
}

/// The values of the keyword arguments `names`, which are all that the function takes.
fn only_keywords<'k, const N: usize>(
    vm: &Interpreter,
    keywords: &'k Keywords,
    names: [&str; N],
) -> Result<[Option<&'k Value>; N]> {
    let mut values = [None; N];
    for (name, value) in keywords {
        match names.iter().position(|known| name == known) {
            Some(index) => values[index] = Some(value).filter(|value| !value.is_none()),
            None => raise!(vm, TypeError, "unexpected keyword argument '{name}'"),
        }
    }
    Ok(values)
}

fn print(vm: &mut Interpreter, values: &[Value], keywords: &Keywords) -> Result {
    let [separator, end, file, _] = only_keywords(vm, keywords, ["sep", "end", "file", "flush"])?;
    let separator = printable(vm, separator.unwrap_or(&Value::str(" ")))?;
    let pieces: Vec<_> = values.iter().map(|value| printable(vm, value)).collect::<Result<_>>()?;
    let mut text = pieces.join(&separator[..]);
    text.extend(printable(vm, end.unwrap_or(&Value::str("\n")))?);
    print_text(vm, file.unwrap_or(&Value::None), &text, false).map(|()| Value::None)
}

fn of_values(table: &Definitions) {
    table.def_function(Function::Len, "object", |vm, args| vm.len(&args[0]).map(Value::from));
    table.def_function(Function::Repr, "object", |vm, args| vm.repr(&args[0]).map(Value::str));
    table.def_function(Function::Hash, "object", |vm, args| vm.hash(&args[0]).map(Value::Int));
    table.def_function(Function::Id, "object", |vm, args| id(vm, &args[0]).map(Value::Int));
    table.def_function(Function::Cmp, "x, y", |vm, args| {
        vm.three_way(&args[0], &args[1]).map(Value::Int)
    });
    table.def_function(Function::Intern, "string", |vm, args| vm.text(&args[0]).map(Value::Str));
    table.def_function(Function::Chr, "i", character::<u8>);
    table.def_function(Function::UniChr, "i", character::<u32>);
    table.def_function(Function::Ord, "c", |vm, args| match args[0].plain() {
        Value::Str(text) if text.len() == 1 => Ok(Value::Int(text[0].into())),
        Value::Unicode(text) if text.len() == 1 => Ok(Value::Int(text[0].into())),
        _ if let [byte] = *vm.text::<u8>(&args[0])? => Ok(Value::Int(byte.into())),
        text => {
            let len = vm.len(text)?;
            raise!(vm, TypeError, "ord() expected a character, but string of length {len} found")
        }
    });
    table.def_function(Function::Format, "value, format_spec?", |vm, args| {
        let spec = args.get(1).cloned().unwrap_or_else(|| Value::str(""));
        vm.call_special(&args[0], SpecialMethod::Format, &[spec]).map(Option::unwrap_or_default)
    });
    table.declare_function(Function::Print, "*, **", Box::new(print));
    table.def_function(Function::IsInstance, "object, classes", |vm, args| {
        vm.is_instance(&args[0], &args[1]).map(Value::Bool)
    });
    table.def_function(Function::IsSubclass, "class, classes", |vm, args| {
        vm.is_subclass(&args[0], &args[1]).map(Value::Bool)
    });
    table.def_function(Function::Callable, "object", |vm, args| {
        Ok(vm.class_of(&args[0]).special(SpecialMethod::Call).is_some().into())
    });
    table.def_function(Function::Apply, "function, args?, kwargs?", |vm, args| {
        let positional = args.get(1).map_or(Ok(Vec::new()), |given| vm.collect(given))?;
        let keywords = args.get(2).map_or(Ok(Vec::new()), |given| vm.keywords_of(given))?;
        vm.call_with_keywords(&args[0], &positional, &keywords)
    });
}

fn of_attributes(table: &Definitions) {
    table.def_function(Function::GetAttr, "object, name, default?", |vm, args| {
        match (vm.name_of(&args[1])?, args.get(2)) {
            (name, None) => vm.get_attr(&args[0], name),
            (name, Some(default)) => {
                Ok(vm.find_attr(&args[0], name)?.unwrap_or_else(|| default.clone()))
            }
        }
    });
    table.def_function(Function::HasAttr, "object, name", |vm, args| {
        let name = vm.name_of(&args[1])?;
        match vm.find_attr(&args[0], name) {
            Err(error) if error.is(Type::Exception) => Ok(Value::Bool(false)),
            found => Ok(found?.is_some().into()),
        }
    });
    for (function, params) in
        [(Function::SetAttr, "object, name, value"), (Function::DelAttr, "object, name")]
    {
        table.def_function(function, params, |vm, args| {
            let name = vm.name_of(&args[1])?;
            vm.change_attr(&args[0], name, args.get(2)).map(|()| Value::None)
        });
    }
    table.def_function(Function::Dir, "object?", |vm, args| {
        let mut names = match args.first() {
            Some(value) if let Some(own) = vm.call_special(value, SpecialMethod::Dir, &[])? => {
                return Ok(own);
            }
            Some(value) => vm.attribute_names(value),
            None => {
                vm.current_frame()?.locals().named_items().into_iter().map(|item| item.0).collect()
            }
        };
        names.sort();
        Ok(Value::list(names.iter().map(|name| Value::str(&**name))))
    });
    table.def_function(Function::Vars, "object?", |vm, args| match args.first() {
        Some(value) => vm.get_attr(value, "__dict__"),
        None => Ok(Value::Dict(vm.current_frame()?.locals())),
    });
}

/// `min` or `max`: the first item that no other `beats`.
fn extreme(vm: &mut Interpreter, args: &[Value], keywords: &Keywords, beats: CompareOp) -> Result {
    let [key] = only_keywords(vm, keywords, ["key"])?;
    let items = if let [iterable] = args { &vm.collect(iterable)? } else { args };
    let (mut best, mut best_rank) = (None, None);
    for item in items {
        let rank = key.map(|key| vm.call(key, std::slice::from_ref(item))).transpose()?;
        let is_better = |best| {
            vm.holds(beats, rank.as_ref().unwrap_or(item), best_rank.as_ref().unwrap_or(best))
        };
        if best.map_or(Ok(true), is_better)? {
            (best, best_rank) = (Some(item), rank);
        }
    }
    best.cloned().ok_or_else(|| vm.classes.error(Type::ValueError, "arg is an empty sequence"))
}

fn fold(
    vm: &mut Interpreter,
    iterator: &Value,
    start: Value,
    step: impl Fn(&mut Interpreter, &Value, &Value) -> Result,
) -> Result {
    let mut total = start;
    vm.for_each(iterator, |vm, item| {
        match (step(vm, &total, item)?, &mut total) {
            (Value::Int(new), Value::Int(old)) => *old = new,
            (new, old) => *old = new,
        }
        Ok(())
    })?;
    Ok(total)
}

fn map(vm: &mut Interpreter, args: &[Value]) -> Result {
    let columns: Vec<Vec<Value>> =
        args[1..].iter().map(|column| vm.collect(column)).collect::<Result<_>>()?;
    let results = (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(|index| {
        let row: Vec<Value> =
            columns.iter().map(|column| column.get(index).cloned().unwrap_or_default()).collect();
        match (&args[0], &row[..]) {
            (Value::None, [item]) => Ok(item.clone()),
            (Value::None, _) => Ok(Value::tuple(row)),
            (function, _) => vm.call(function, &row),
        }
    });
    results.collect::<Result<Vec<_>>>().map(Value::list)
}

fn filter(vm: &mut Interpreter, args: &[Value]) -> Result {
    let mut kept = Vec::new();
    for item in vm.collect(&args[1])? {
        let verdict =
            optional(args, 0).map(|test| vm.call(test, std::slice::from_ref(&item))).transpose()?;
        if vm.truth(verdict.as_ref().unwrap_or(&item))? {
            kept.push(item);
        }
    }
    match args[1].plain() {
        Value::Tuple(_) => Ok(Value::tuple(kept)),
        Value::Str(_) => vm.call_method(&u8::wrap(&[]), "join", &[Value::list(kept)]),
        Value::Unicode(_) => vm.call_method(&u32::wrap(&[]), "join", &[Value::list(kept)]),
        _ => Ok(Value::list(kept)),
    }
}

fn of_iterables(table: &Definitions) {
    table.def_function(Function::Iter, "source, sentinel?", |vm, args| match args.get(1) {
        Some(sentinel) => Ok(IterationSource::Calls(args[0].clone(), sentinel.clone()).iterate(0)),
        None => vm.iter(&args[0]),
    });
    table.def_function(Function::Next, "iterator, default?", |vm, args| {
        let item = vm.next(&args[0])?.or_else(|| args.get(1).cloned());
        item.ok_or_else(|| vm.classes.error_with_args(Type::StopIteration, &[]))
    });
    for (function, decisive) in [(Function::Any, true), (Function::All, false)] {
        table.def_function(function, "iterable", move |vm, args| {
            let iterator = vm.iter(&args[0])?;
            while let Some(item) = vm.next(&iterator)? {
                if vm.truth(&item)? == decisive {
                    return Ok(Value::Bool(decisive));
                }
            }
            Ok(Value::Bool(!decisive))
        });
    }
    for (function, beats) in [(Function::Min, CompareOp::Lt), (Function::Max, CompareOp::Gt)] {
        let run = move |vm: &mut _, args: &_, keywords: &_| extreme(vm, args, keywords, beats);
        table.declare_function(function, "first, *, **", Box::new(run));
    }
    table.def_function(Function::Sum, "iterable, start?", |vm, args| {
        let (iterator, start) = (vm.iter(&args[0])?, args.get(1).cloned().unwrap_or(Value::Int(0)));
        fold(vm, &iterator, start, |vm, total, item| vm.binary(BinaryOp::Add, total, item))
    });
    table.def_function(Function::Reduce, "function, iterable, initial?", |vm, args| {
        let iterator = vm.iter(&args[1])?;
        let Some(start) =
            args.get(2).map_or_else(|| vm.next(&iterator), |start| Ok(Some(start.clone())))?
        else {
            raise!(vm, TypeError, "reduce() of empty sequence with no initial value");
        };
        fold(vm, &iterator, start, |vm, total, item| {
            vm.call_on(&args[0], total, std::slice::from_ref(item), &[])
        })
    });
    table.def_function(Function::Zip, "*", |vm, args| {
        IterationSource::zip(vm, args).and_then(|rows| vm.collect(&rows)).map(Value::list)
    });
    table.def_function(Function::Map, "function, iterable, *", map);
    table.def_function(Function::Filter, "function, iterable", filter);
}

fn import(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (name, level) = (vm.string(&args[0])?, vm.int_or(optional(args, 4), -1)?);
    let path: Vec<Name> = name.split('.').filter(|part| !part.is_empty()).map(Name::new).collect();
    if path.is_empty() && level <= 0 {
        raise!(vm, ValueError, "empty module name");
    }
    let globals =
        if let Some(Value::Dict(globals)) = args.get(1) { globals.clone() } else { Dict::new() };
    let span = vm.stack.position_in(|frame| !vm.sources.is_builtin(frame.position.get()));
    let (first, last) = vm.importer().import_path(ImportRequest {
        globals: &globals,
        span,
        level: level.clamp(0, 1000) as u32,
        is_implicitly_relative: level < 0,
        path: &path,
    })?;
    let wanted = optional(args, 3).map_or(Ok(Vec::new()), |names| vm.collect(names))?;
    for name in &wanted {
        let name = vm.name_of(name)?;
        if let Err(error) = vm.importer().member(&last, &name)
            && !error.is(Type::ImportError)
        {
            return Err(error);
        }
    }
    Ok(if wanted.is_empty() { first } else { last })
}

fn of_code(table: &Definitions) {
    table.def_function(Function::Globals, "", |vm, _| {
        Ok(Value::Dict(vm.current_frame()?.globals.clone()))
    });
    table.def_function(Function::Locals, "", |vm, _| Ok(Value::Dict(vm.current_frame()?.locals())));
    table.def_function(Function::Eval, "source, globals?, locals?", |vm, args| {
        let [globals, locals] = [1, 2].map(|index| args.get(index).unwrap_or(&Value::None));
        run_dynamic(vm, &args[0], globals, locals, Mode::Eval)
    });
    table.def_function(
        Function::Compile,
        "source, filename, mode, flags?, dont_inherit?",
        |vm, args| {
            let mode = match args[2].as_str() {
                Some("exec" | "single") => Mode::Exec,
                Some("eval") => Mode::Eval,
                _ => raise!(vm, ValueError, "compile() mode must be 'exec', 'eval' or 'single'"),
            };
            let path = vm.string(&args[1])?;
            let module = compile(vm, &args[0], Some(path), mode)?;
            let span = module.body.first().map_or(Span::NONE, |first| first.span);
            let (name, body) = (kindling_syntax::name!("<module>"), CodeBody::Module(module));
            Ok(Value::Code(Rc::new(Code { id: ObjectId::next(), body, name, span })))
        },
    );
    table.def_function(Function::Import, "name, globals?, locals?, fromlist?, level?", import);
}
