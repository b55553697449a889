//! The constructors and methods of `str`, `unicode` and `bytearray`.

use std::rc::Rc;

use super::{Definitions, optional};
use crate::protocols::search::{find, find_last};
use crate::protocols::text::{TextUnit, is_unicode};
use crate::{Interpreter, Result, Type, Value};

type StringMethod = fn(&mut Interpreter, &[Value]) -> Result;

/// Reads what `start` and `end` select of the receiver of a method such as `find`, and the offset
/// of that window. None if it starts after its end.
fn read_window<T: TextUnit, R>(
    vm: &mut Interpreter,
    args: &[Value],
    read: impl FnOnce(&[T], usize) -> R,
) -> Result<Option<R>> {
    let (start, end) = (vm.int_or(optional(args, 2), 0)?, vm.int_or(optional(args, 3), i64::MAX)?);
    vm.read_text(&args[0], |text| {
        let len = text.len() as i64;
        let place =
            |index: i64| (if index < 0 { index + len } else { index }).clamp(0, len + 1) as usize;
        text.get(place(start)..place(end.min(len))).map(|window| read(window, place(start)))
    })
}

fn search<T: TextUnit>(
    vm: &mut Interpreter,
    args: &[Value],
    finder: fn(&[T], &[T]) -> Option<usize>,
) -> Result {
    let part = vm.text(&args[1])?;
    let found = read_window(vm, args, |window, start| Some(start + finder(window, &part)?))?;
    Ok(found.flatten().map_or(Value::Int(-1), Value::from))
}

fn index<T: TextUnit>(
    vm: &mut Interpreter,
    args: &[Value],
    finder: fn(&[T], &[T]) -> Option<usize>,
) -> Result {
    match search(vm, args, finder)? {
        Value::Int(-1) => raise!(vm, ValueError, "substring not found"),
        found => Ok(found),
    }
}

fn has_affix<T: TextUnit>(
    vm: &mut Interpreter,
    args: &[Value],
    test: fn(&[T], &[T]) -> bool,
) -> Result {
    let affixes = if let Value::Tuple(affixes) = &args[1] { affixes } else { &args[1..2] };
    for affix in affixes {
        let affix = vm.text(affix)?;
        if read_window(vm, args, |window, _| test(window, &affix))? == Some(true) {
            return Ok(Value::Bool(true));
        }
    }
    Ok(Value::Bool(false))
}

/// The pieces around at most `limit` separators. An empty separator stands around every unit.
fn pieces<'a, T: TextUnit>(mut text: &'a [T], separator: &[T], limit: usize) -> Vec<&'a [T]> {
    let mut pieces = Vec::new();
    while pieces.len() < limit {
        let skip = usize::from(separator.is_empty() && !pieces.is_empty());
        let Some(at) = text.get(skip..).and_then(|rest| find(rest, separator)) else { break };
        pieces.push(&text[..at + skip]);
        text = &text[at + skip + separator.len()..];
    }
    pieces.push(text);
    pieces
}

fn words<T: TextUnit>(mut text: &[T], limit: usize) -> Vec<&[T]> {
    let mut words = Vec::new();
    while let Some(start) = text.iter().position(|unit| !unit.is_space()) {
        text = &text[start..];
        let end = text.iter().position(|unit| unit.is_space()).filter(|_| words.len() < limit);
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        words.push(word);
        text = rest;
    }
    words
}

fn limit(vm: &mut Interpreter, count: Option<&Value>) -> Result<usize> {
    Ok(usize::try_from(vm.int_or(count, -1)?).unwrap_or(usize::MAX))
}

fn separator<T: TextUnit>(vm: &mut Interpreter, value: &Value) -> Result<Rc<[T]>> {
    Some(vm.text(value)?)
        .filter(|text| !text.is_empty())
        .ok_or_else(|| vm.classes.error(Type::ValueError, "empty separator"))
}

fn split<T: TextUnit>(vm: &mut Interpreter, args: &[Value], from_right: bool) -> Result {
    let oriented = |text: Rc<[T]>| -> Rc<[T]> {
        if from_right { text.iter().rev().copied().collect() } else { text }
    };
    let (text, limit) = (oriented(vm.text(&args[0])?), limit(vm, optional(args, 2))?);
    let mut parts = match optional(args, 1) {
        Some(given) => pieces(&text, &oriented(separator(vm, given)?), limit),
        None => words(&text, limit),
    };
    vm.budget.reserve::<[Value; 2]>(parts.len() as u64)?;
    if from_right {
        parts.reverse();
    }
    let wrap =
        |part: &[T]| if from_right { T::wrap(&oriented(part.into())) } else { T::wrap(part) };
    Ok(Value::list(parts.into_iter().map(wrap)))
}

fn split_lines<T: TextUnit>(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (text, keep_ends) = (vm.text::<T>(&args[0])?, vm.int_or(args.get(1), 0)? != 0);
    let (mut rest, mut lines) = (&text[..], Vec::new());
    while !rest.is_empty() {
        let end =
            rest.iter().position(|unit| unit.is(b'\n') || unit.is(b'\r')).unwrap_or(rest.len());
        let ending = if rest[end..].starts_with(&[b'\r'.into(), b'\n'.into()]) { 2 } else { 1 };
        let next = rest.len().min(end + ending);
        lines.push(T::wrap(&rest[..if keep_ends { next } else { end }]));
        rest = &rest[next..];
    }
    Ok(Value::list(lines))
}

fn partition<T: TextUnit>(vm: &mut Interpreter, args: &[Value], from_right: bool) -> Result {
    let (text, separator) = (vm.text::<T>(&args[0])?, separator(vm, &args[1])?);
    let parts: [&[T]; 3] =
        match if from_right { find_last(&text, &separator) } else { find(&text, &separator) } {
            Some(at) => [&text[..at], &separator, &text[at + separator.len()..]],
            None if from_right => [&[], &[], &text],
            None => [&text, &[], &[]],
        };
    Ok(Value::tuple(parts.map(T::wrap)))
}

fn joined<T: TextUnit>(vm: &Interpreter, parts: &[&[T]], separator: &[T]) -> Result {
    vm.budget.reserve::<T>(parts.iter().map(|part| (part.len() + separator.len()) as u64).sum())?;
    Ok(T::wrap(&parts.join(separator)))
}

fn join_items<T: TextUnit>(vm: &mut Interpreter, separator: &Value, items: &[Value]) -> Result {
    let parts: Vec<Rc<[T]>> = items.iter().map(|item| vm.text(item)).collect::<Result<_>>()?;
    let separator = vm.text(separator)?;
    joined(vm, &parts.iter().map(|part| &**part).collect::<Vec<_>>(), &separator)
}

fn join<T: TextUnit>(vm: &mut Interpreter, args: &[Value]) -> Result {
    let items = vm.collect(&args[1])?;
    let join = if items.iter().any(is_unicode) { join_items::<u32> } else { join_items::<T> };
    join(vm, &args[0], &items)
}

fn strip<T: TextUnit>(vm: &mut Interpreter, args: &[Value], left: bool, right: bool) -> Result {
    let text = vm.text::<T>(&args[0])?;
    let listed = optional(args, 1).map(|listed| vm.text::<T>(listed)).transpose()?;
    let stays = |unit: &T| !listed.as_ref().map_or(unit.is_space(), |listed| listed.contains(unit));
    let end =
        if right { text.iter().rposition(stays).map_or(0, |last| last + 1) } else { text.len() };
    let start = if left { text[..end].iter().position(stays).unwrap_or(end) } else { 0 };
    Ok(T::wrap(&text[start..end]))
}

/// Pads a string. `share(padding, width)` says how much of the padding goes on the left.
fn justify<T: TextUnit>(
    vm: &mut Interpreter,
    args: &[Value],
    share: fn(i64, i64) -> i64,
) -> Result {
    let (text, width) = (vm.text::<T>(&args[0])?, vm.int(&args[1])?.max(0));
    let fill = args.get(2).map_or(Ok([b' '.into()].into()), |fill| vm.text::<T>(fill))?;
    if fill.len() != 1 {
        raise!(vm, TypeError, "the fill must be one character");
    }
    let padding = (width - text.len() as i64).max(0);
    let left = share(padding, width);
    joined(
        vm,
        &[&vm.budget.repeated(&fill, left)?, &text, &vm.budget.repeated(&fill, padding - left)?],
        &[],
    )
}

fn zero_fill<T: TextUnit>(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (text, width) = (vm.text::<T>(&args[0])?, vm.int(&args[1])?.max(0));
    let (sign, digits) =
        text.split_at(text.first().is_some_and(|u| u.is(b'-') || u.is(b'+')).into());
    joined(
        vm,
        &[sign, &vm.budget.repeated(&[b'0'.into()], width - text.len() as i64)?, digits],
        &[],
    )
}

fn expand_tabs<T: TextUnit>(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (text, size) = (vm.text::<T>(&args[0])?, vm.int_or(args.get(1), 8)?);
    let (mut expanded, mut line) = (Vec::new(), 0);
    for &unit in text.iter() {
        if !unit.is(b'\t') {
            expanded.push(unit);
        } else if size > 0 {
            expanded.extend(
                vm.budget
                    .repeated(&[T::from(b' ')], size - (expanded.len() - line) as i64 % size)?,
            );
        }
        if unit.is(b'\n') || unit.is(b'\r') {
            line = expanded.len();
        }
    }
    Ok(T::wrap(&expanded))
}

fn is_cased(character: char) -> bool {
    character.is_lowercase() || character.is_uppercase()
}

/// Changes the case of each character. `upper(previous, character)` says whether it becomes upper
/// case.
fn recase<T: TextUnit>(
    vm: &mut Interpreter,
    args: &[Value],
    upper: fn(Option<char>, char) -> bool,
) -> Result {
    let mut previous = None;
    let convert = |&unit: &T| {
        let character = unit.character();
        let mapped = match upper(previous.replace(character), character) {
            true if character.is_ascii() => Some(character.to_ascii_uppercase()),
            false if character.is_ascii() => Some(character.to_ascii_lowercase()),
            true => {
                Some(character.to_uppercase()).filter(|m| m.len() == 1).and_then(|mut m| m.next())
            }
            false => character.to_lowercase().next(),
        };
        mapped
            .filter(|&mapped| mapped != character)
            .and_then(|m| T::from_code(m.into()))
            .unwrap_or(unit)
    };
    Ok(T::wrap(&vm.text::<T>(&args[0])?.iter().map(convert).collect::<Vec<T>>()))
}

/// Whether some character is `wanted` and all are `allowed`.
fn classify<T: TextUnit>(
    vm: &mut Interpreter,
    args: &[Value],
    wanted: fn(char) -> bool,
    allowed: fn(char) -> bool,
) -> Result {
    let text = vm.text::<T>(&args[0])?;
    let characters = || text.iter().map(|unit| unit.character());
    Ok((characters().any(wanted) && characters().all(allowed)).into())
}

fn title<T: TextUnit>(vm: &mut Interpreter, args: &[Value]) -> Result {
    recase::<T>(vm, args, |previous, _| !previous.is_some_and(is_cased))
}

fn methods<T: TextUnit>() -> [(&'static str, StringMethod); 35] {
    [
        ("find(self, sub, start?, end?)", |vm, args| search::<T>(vm, args, find)),
        ("rfind(self, sub, start?, end?)", |vm, args| search::<T>(vm, args, find_last)),
        ("index(self, sub, start?, end?)", |vm, args| index::<T>(vm, args, find)),
        ("rindex(self, sub, start?, end?)", |vm, args| index::<T>(vm, args, find_last)),
        ("startswith(self, prefix, start?, end?)", |vm, args| {
            has_affix(vm, args, <[T]>::starts_with)
        }),
        ("endswith(self, suffix, start?, end?)", |vm, args| has_affix(vm, args, <[T]>::ends_with)),
        ("count(self, sub, start?, end?)", |vm, args| {
            let part = vm.text::<T>(&args[1])?;
            let count = |window: &[T], _| pieces(window, &part, usize::MAX).len() - 1;
            Ok(read_window(vm, args, count)?.unwrap_or(0).into())
        }),
        ("replace(self, old, new, count?)", |vm, args| {
            let (text, old, new) =
                (vm.text::<T>(&args[0])?, vm.text(&args[1])?, vm.text(&args[2])?);
            let limit = limit(vm, args.get(3))?;
            joined(vm, &pieces(&text, &old, limit), &new)
        }),
        ("split(self, sep?, maxsplit?)", |vm, args| split::<T>(vm, args, false)),
        ("rsplit(self, sep?, maxsplit?)", |vm, args| split::<T>(vm, args, true)),
        ("splitlines(self, keepends?)", split_lines::<T>),
        ("partition(self, sep)", |vm, args| partition::<T>(vm, args, false)),
        ("rpartition(self, sep)", |vm, args| partition::<T>(vm, args, true)),
        ("join(self, iterable)", join::<T>),
        ("strip(self, chars?)", |vm, args| strip::<T>(vm, args, true, true)),
        ("lstrip(self, chars?)", |vm, args| strip::<T>(vm, args, true, false)),
        ("rstrip(self, chars?)", |vm, args| strip::<T>(vm, args, false, true)),
        ("ljust(self, width, fill?)", |vm, args| justify::<T>(vm, args, |_, _| 0)),
        ("rjust(self, width, fill?)", |vm, args| justify::<T>(vm, args, |padding, _| padding)),
        ("center(self, width, fill?)", |vm, args| {
            justify::<T>(vm, args, |padding, width| padding / 2 + (padding & width & 1))
        }),
        ("zfill(self, width)", zero_fill::<T>),
        ("expandtabs(self, tabsize?)", expand_tabs::<T>),
        ("lower(self)", |vm, args| recase::<T>(vm, args, |_, _| false)),
        ("upper(self)", |vm, args| recase::<T>(vm, args, |_, _| true)),
        ("swapcase(self)", |vm, args| recase::<T>(vm, args, |_, own| own.is_lowercase())),
        ("capitalize(self)", |vm, args| recase::<T>(vm, args, |previous, _| previous.is_none())),
        ("title(self)", title::<T>),
        ("isalpha(self)", |vm, args| classify::<T>(vm, args, |_| true, char::is_alphabetic)),
        ("isalnum(self)", |vm, args| classify::<T>(vm, args, |_| true, char::is_alphanumeric)),
        ("isdigit(self)", |vm, args| classify::<T>(vm, args, |_| true, char::is_numeric)),
        ("isspace(self)", |vm, args| classify::<T>(vm, args, |_| true, char::is_whitespace)),
        ("islower(self)", |vm, args| classify::<T>(vm, args, is_cased, |c| !c.is_uppercase())),
        ("isupper(self)", |vm, args| classify::<T>(vm, args, is_cased, |c| !c.is_lowercase())),
        ("istitle(self)", |vm, args| {
            let unchanged = title::<T>(vm, args)?.is(&T::wrap(&vm.text(&args[0])?));
            if unchanged { classify::<T>(vm, args, is_cased, |_| true) } else { Ok(false.into()) }
        }),
        ("translate(self, table, deletechars?)", |vm, args| {
            vm.call_library("_codecs", "translate", args)
        }),
    ]
}

/// Converts the result of a `str` method to the result of the same `bytearray` method.
fn as_bytearrays(value: Value) -> Value {
    match &value {
        Value::Str(bytes) => Value::bytearray(bytes.to_vec()),
        Value::Tuple(parts) => Value::tuple(parts.iter().cloned().map(as_bytearrays)),
        Value::List(parts) => Value::list(parts.to_vec().into_iter().map(as_bytearrays)),
        _ => value,
    }
}

pub(super) fn install(vm: &Interpreter) {
    let [str, unicode, bytearray] =
        [Type::Str, Type::Unicode, Type::ByteArray].map(|t| Definitions::of_class(vm, t));
    for ((signature, narrow), (_, wide)) in methods::<u8>().into_iter().zip(methods::<u32>()) {
        str.def(signature, move |vm, args| {
            (if args.iter().any(is_unicode) { wide } else { narrow })(vm, args)
        });
        unicode.def(signature, wide);
        bytearray.def(signature, move |vm, args| narrow(vm, args).map(as_bytearrays));
    }
    for table in [&str, &unicode, &bytearray] {
        table.def("decode(self, encoding?, errors?)", |vm, args| vm.decode(args));
    }
    for table in [&str, &unicode] {
        table.def("encode(self, encoding?, errors?)", |vm, args| vm.encode(args));
        table.def_with_keywords("format(self, *, **)", |vm, args, keywords| {
            vm.format_template(&args[0], &args[1..], keywords)
        });
    }
    for signature in ["isdecimal(self)", "isnumeric(self)"] {
        unicode.def(signature, |vm, args| classify::<u32>(vm, args, |_| true, char::is_numeric));
    }
    str.def_new("__new__(cls, object?)", |vm, args| {
        args.first().map_or(Ok(Vec::new()), |value| vm.str(value)).map(Value::str)
    });
    unicode.def_new("__new__(cls, string?, encoding?, errors?)", |vm, args| match args {
        [] => Ok(u32::wrap(&[])),
        [value] => vm.unicode(value).map(Value::Unicode),
        _ => vm.decode(args),
    });
    bytearray.def_new("__new__(cls, source?, encoding?, errors?)", |vm, args| {
        Ok(Value::bytearray(match args {
            [] => Vec::new(),
            [count] if let Some(count) = count.as_int() => vm.budget.repeated(&[0], count)?,
            [source] => vm.collect_bytes(source)?,
            _ => vm.encode(args).and_then(|bytes| vm.collect_bytes(&bytes))?,
        }))
    });
}
