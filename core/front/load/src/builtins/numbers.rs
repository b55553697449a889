//! The constructors and methods of `bool`, `int`, `long` and `float`, and the builtins on numbers.

use kindling_syntax::ast::{BinaryOp, UnaryOp};
use kindling_system::float_text;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Definitions, optional};
use crate::protocols::numbers::{Number, narrowed};
use crate::{BuiltinFunction, Interpreter, Result, SpecialMethod, Type, Value};

fn is_text(value: &Value) -> bool {
    matches!(value.plain(), Value::Str(_) | Value::Unicode(_) | Value::ByteArray(_))
}

fn parse_integer(text: &str, base: u32, allows_suffix: bool) -> Option<BigInt> {
    let text = text.trim().to_ascii_lowercase();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text).trim_start();
    let digits = digits.strip_suffix('l').filter(|_| allows_suffix && base < 22).unwrap_or(digits);
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(|(prefix, radix)| {
        Some((digits.strip_prefix(prefix).filter(|_| base == 0 || base == radix)?, radix))
    });
    let (digits, radix) = prefixed.unwrap_or(match base {
        0 => (digits, if digits.starts_with('0') { 8 } else { 10 }),
        _ => (digits, base),
    });
    let valid = digits.bytes().all(|digit| digit.is_ascii_alphanumeric());
    let size = BigInt::parse_bytes(digits.as_bytes(), radix).filter(|_| valid)?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// `int(...)` or `long(...)`
fn integer(vm: &mut Interpreter, args: &[Value], class: Type) -> Result<BigInt> {
    let Some(value) = args.first() else { return Ok(BigInt::zero()) };
    let (name, base) = (class.name(), vm.int_or(args.get(1), 10)?);
    if !is_text(value) {
        if args.len() > 1 {
            raise!(vm, TypeError, "{name}() can't convert non-string with explicit base");
        }
        let method = if class == Type::Long { SpecialMethod::Long } else { SpecialMethod::Int };
        let converted =
            if value.is_overloadable() { vm.call_special(value, method, &[])? } else { None };
        return vm.truncate(converted.as_ref().unwrap_or(value));
    }
    if !matches!(base, 0 | 2..=36) {
        raise!(vm, ValueError, "{name}() base must be >= 2 and <= 36");
    }
    match parse_integer(&vm.string(value)?, base as u32, class == Type::Long) {
        Some(number) => Ok(number),
        None => {
            let shown = Value::str(vm.repr(value)?);
            let shown = vm.string(&shown)?;
            raise!(vm, ValueError, "invalid literal for {name}() with base {base}: {shown}")
        }
    }
}

fn new_float(vm: &mut Interpreter, args: &[Value]) -> Result {
    Ok(Value::Float(match args.first() {
        None => 0.0,
        Some(text) if is_text(text) => match vm.string(text)? {
            text if let Some(number) = float_text::parse(text.as_bytes()) => number,
            text => raise!(vm, ValueError, "could not convert string to float: {text}"),
        },
        Some(value) => vm.float(value)?,
    }))
}

/// `hex`, `oct` or `bin`, without the suffix of a long.
fn in_radix(number: &BigInt, prefix: &str, radix: u32) -> String {
    let sign = if number.is_negative() { "-" } else { "" };
    let prefix = if radix == 8 && number.is_zero() { "" } else { prefix };
    format!("{sign}{prefix}{}", number.magnitude().to_str_radix(radix))
}

fn builtin_divmod(vm: &mut Interpreter, a: &Value, b: &Value) -> Result<Option<Value>> {
    let (a, b) = (a.plain(), b.plain());
    if Number::of(a).is_none() || Number::of(b).is_none() {
        return Ok(None);
    }
    let parts = [vm.binary(BinaryOp::FloorDiv, a, b)?, vm.binary(BinaryOp::Mod, a, b)?];
    Ok(Some(Value::Tuple(parts.into())))
}

fn modular_power(vm: &mut Interpreter, args: &[Value]) -> Result {
    let [Some(base), Some(exponent), Some(modulus)] =
        [0, 1, 2].map(|i| Number::of(&args[i])?.integer())
    else {
        raise!(vm, TypeError, "pow() with three arguments takes only integers");
    };
    if exponent.is_negative() || modulus.is_zero() {
        raise!(vm, ValueError, "pow() takes no negative exponent and no zero modulus");
    }
    let power = base.modpow(&exponent, &modulus).mod_floor(&modulus);
    let is_long = args.iter().any(|arg| matches!(arg.plain(), Value::Long(_)));
    Ok(if is_long { Value::long(power) } else { narrowed(power) })
}

pub(super) fn install(vm: &Interpreter) {
    let [bool, int, long, float] = [Type::Bool, Type::Int, Type::Long, Type::Float]
        .map(|owner| Definitions::of_class(vm, owner));
    bool.def_new("__new__(cls, x?)", |vm, args| {
        vm.truth(args.first().unwrap_or(&Value::None)).map(Value::Bool)
    });
    int.def_new("__new__(cls, x?, base?)", |vm, args| match *args {
        [Value::Int(number)] => Ok(Value::Int(number)),
        [Value::Float(number)] if number.abs() < i64::MAX as f64 => Ok(Value::Int(number as i64)),
        _ => integer(vm, args, Type::Int).map(narrowed),
    });
    long.def_new("__new__(cls, x?, base?)", |vm, args| {
        integer(vm, args, Type::Long).map(Value::long)
    });
    float.def_new("__new__(cls, x?)", new_float);
    float.def("is_integer(self)", |vm, args| Ok((vm.float(&args[0])?.fract() == 0.0).into()));
    for name in ["hex", "as_integer_ratio"] {
        float.def_named(name, "self", move |vm, args| vm.call_library("_floats", name, args));
    }
    float.def_static("fromhex(text)", |vm, args, _| vm.call_library("_floats", "fromhex", args));
    for table in [&int, &long, &float] {
        for signature in ["__int__(self)", "__trunc__(self)"] {
            table.def(signature, |vm, args| vm.truncate(&args[0]).map(narrowed));
        }
        table.def("__long__(self)", |vm, args| vm.truncate(&args[0]).map(Value::long));
        table.def("__float__(self)", |vm, args| vm.float(&args[0]).map(Value::Float));
        table.def("__abs__(self)", |vm, args| match &args[0] {
            Value::Float(number) => Ok(Value::Float(number.abs())),
            number if vm.clamped_int(number)? < 0 => vm.unary(UnaryOp::Neg, number),
            number => vm.unary(UnaryOp::Pos, number),
        });
        for (signature, left) in [("__divmod__(self, other)", 0), ("__rdivmod__(self, other)", 1)] {
            table.def(signature, move |vm, args| {
                Ok(builtin_divmod(vm, &args[left], &args[1 - left])?
                    .unwrap_or(Value::NotImplemented))
            });
        }
    }
    for (table, suffix) in [(&int, ""), (&long, "L")] {
        table.def("__index__(self)", |vm, args| vm.unary(UnaryOp::Pos, &args[0]));
        table.def("__cmp__(self, other)", |vm, args| match Number::of(&args[1]) {
            Some(_) => vm.three_way(&args[0], args[1].plain()).map(Value::Int),
            None => Ok(Value::NotImplemented),
        });
        table.def("bit_length(self)", |vm, args| {
            Ok(Value::Int(vm.truncate(&args[0])?.bits() as i64))
        });
        for (signature, prefix, radix) in [("__hex__(self)", "0x", 16), ("__oct__(self)", "0", 8)] {
            table.def(signature, move |vm, args| {
                Ok(Value::str(in_radix(&vm.truncate(&args[0])?, prefix, radix) + suffix))
            });
        }
    }
    functions(&Definitions::of_module(&vm.modules.builtins));
}

fn functions(table: &Definitions) {
    for (function, method) in [
        (BuiltinFunction::Abs, SpecialMethod::Abs),
        (BuiltinFunction::Hex, SpecialMethod::Hex),
        (BuiltinFunction::Oct, SpecialMethod::Oct),
    ] {
        table.def_function(function, "number", move |vm, args| {
            match vm.call_special(&args[0], method, &[])? {
                Some(result) => Ok(result),
                None => {
                    let found = vm.classes.type_name(&args[0]);
                    raise!(vm, TypeError, "bad operand type for {function}(): '{found}'")
                }
            }
        });
    }
    table.def_function(BuiltinFunction::Bin, "number", |vm, args| match vm.as_index(&args[0])? {
        Some(number) => Ok(Value::str(in_radix(&number, "0b", 2))),
        None => {
            raise!(vm, TypeError, "bin() takes an integer, not {}", vm.classes.type_name(&args[0]))
        }
    });
    table.def_function(BuiltinFunction::DivMod, "a, b", |vm, args| {
        let (a, b) = (&args[0], &args[1]);
        let result = match a.is_overloadable() || b.is_overloadable() {
            true => vm.overloaded(SpecialMethod::DivMod, SpecialMethod::RDivMod, a, b)?,
            false => builtin_divmod(vm, a, b)?,
        };
        result.ok_or_else(|| {
            vm.classes.error(Type::TypeError, "unsupported operand type(s) for divmod()")
        })
    });
    table.def_function(BuiltinFunction::Pow, "x, y, z?", |vm, args| match optional(args, 2) {
        None => vm.binary(BinaryOp::Pow, &args[0], &args[1]),
        Some(_) if Number::of(&args[0]).is_some() => modular_power(vm, args),
        Some(_) => vm.call_method(&args[0], "__pow__", &args[1..]),
    });
    table.def_function(BuiltinFunction::Round, "number, ndigits?", |vm, args| {
        Ok(float_text::round(vm.float(&args[0])?, vm.int_or(args.get(1), 0)?, false).into())
    });
}
