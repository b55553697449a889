//! The module `_host`: the [process](super::process), the C math library, and what the standard
//! modules need of the interpreter.
//!
//! The math functions never raise: they give what C gives.

use std::rc::Rc;

use kindling_syntax::format::spec::FormatSpec;
use kindling_system::float_text;
use kindling_system::math::{BINARY, UNARY};

use super::{Definitions, process};
use crate::objects::cycles;
use crate::protocols::iteration::IterationSource;
use crate::protocols::text::TextUnit;
use crate::{Interpreter, Module, Result, Type, Value};

fn math(table: &Definitions) {
    macro_rules! libm {
        ($params:literal $args:tt: $($name:ident)*) => {$(libm!(@one $params $name $args);)*};
        (@one $params:literal $name:ident [$($index:literal)*]) => {
            table.def_named(stringify!($name), $params, |vm, args| {
                Ok(libm::$name($(vm.float(&args[$index])?),*).into())
            })
        };
    }
    libm!("x" [0]: sqrt floor ceil trunc fabs);
    libm!("x, y" [0 1]: copysign nextafter);
    for &(name, function) in UNARY {
        table.def_named(name, "x", move |vm, args| Ok(function(vm.float(&args[0])?).into()));
    }
    for &(name, function) in BINARY {
        table.def_named(name, "x, y", move |vm, args| {
            Ok(function(vm.float(&args[0])?, vm.float(&args[1])?).into())
        });
    }
    table.def("frexp(x)", |vm, args| {
        let (mantissa, exponent) = libm::frexp(vm.float(&args[0])?);
        Ok(Value::tuple([mantissa.into(), Value::Int(exponent.into())]))
    });
    table.def("modf(x)", |vm, args| {
        Ok(Value::tuple(<[f64; 2]>::from(libm::modf(vm.float(&args[0])?)).map(Value::Float)))
    });
    table.def("format_float(x, code, precision, flags)", |vm, args| {
        let (code, precision, flags) = (vm.byte(&args[1])?, vm.int(&args[2])?, bits(vm, &args[3])?);
        Ok(Value::str(float_text::format(vm.float(&args[0])?, code, precision, flags)))
    });
    table.def("round_float(x, places, half_even)", |vm, args| {
        Ok(float_text::round(vm.float(&args[0])?, vm.int(&args[1])?, vm.truth(&args[2])?).into())
    });
    table.def("float_to_bits(x)", |vm, args| Ok(Value::Int(vm.float(&args[0])?.to_bits() as i64)));
    table.def("bits_to_float(bits)", |vm, args| Ok(f64::from_bits(bits(vm, &args[0])?).into()));
    table.def("float_to_single_bits(x)", |vm, args| {
        Ok(Value::Int((vm.float(&args[0])? as f32).to_bits().into()))
    });
    table.def("single_bits_to_float(bits)", |vm, args| {
        Ok(f64::from(f32::from_bits(bits(vm, &args[0])? as u32)).into())
    });
}

/// The fields of a [`FormatSpec`] in order. A missing character is '', and a missing number None.
fn parse_format_spec<T: TextUnit>(vm: &mut Interpreter, text: &Value) -> Result {
    let Some(spec) = FormatSpec::parse(&vm.text::<T>(text)?) else {
        raise!(vm, ValueError, "Invalid conversion specification");
    };
    let character = |code: Option<u32>| T::wrap(code.and_then(T::from_code).as_slice());
    let ascii = |byte: Option<u8>| Value::str(byte.as_slice());
    let number = |number: Option<i64>| number.map_or(Value::None, Value::Int);
    Ok(Value::tuple([
        character(spec.fill),
        ascii(spec.align.map(|align| align as u8)),
        ascii(spec.sign),
        spec.alternate.into(),
        number(spec.width),
        spec.groups_thousands.into(),
        number(spec.precision),
        character(spec.code),
    ]))
}

pub(super) fn bits(vm: &mut Interpreter, value: &Value) -> Result<u64> {
    Ok(value.as_wrapped_int().map_or_else(|| vm.int(value), Ok)? as u64)
}

pub(super) fn module(vm: &Interpreter) -> Rc<Module> {
    let module = Module::new("_host");
    let table = Definitions::of_module(&module);
    process::install(&table);
    math(&table);
    table.def("parse_format_spec(text)", |vm, args| match args[0].plain() {
        Value::Unicode(_) => parse_format_spec::<u32>(vm, &args[0]),
        _ => parse_format_spec::<u8>(vm, &args[0]),
    });
    table.def("collect_cycles()", |_, _| Ok(cycles::collect().into()));
    table.def("reversed_keys(dict)", |vm, args| match args[0].plain() {
        Value::Dict(dict) => {
            Ok(IterationSource::KeysBackwards(dict.clone(), dict.len()).iterate(i64::MAX))
        }
        other => raise!(vm, TypeError, "expected a dict, not {}", vm.classes.type_name(other)),
    });
    table.dict.set_name("weak_reference", Value::Class(vm.class(Type::WeakRef)));
    module
}
