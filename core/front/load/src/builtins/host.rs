//! The module `_host`: the [process](super::process), the C math library, and what the standard
//! modules need of the interpreter.
//!
//! The math functions never raise: they give what C gives.

use std::rc::Rc;

use kindling_system::float_text;
use kindling_system::math::{BINARY, UNARY};

use super::{Definitions, process};
use crate::objects::cycles;
use crate::protocols::iteration::IterationSource;
use crate::{Cell, Interpreter, Module, Result, Type, Value};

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
        table.def_named(name, "x", move |vm, args| Ok(function(vm.float(&args[0])?, 0.0).into()));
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

fn iterators(table: &Definitions) {
    table.def("reversed_keys(dict)", |vm, args| match args[0].plain() {
        Value::Dict(dict) => {
            Ok(IterationSource::KeysBackwards(dict.clone(), dict.len()).iterate(i64::MAX))
        }
        other => raise!(vm, TypeError, "expected a dict, not {}", vm.classes.type_name(other)),
    });
    table.def("izip(*)", IterationSource::zip);
    table.def("chain(iterables)", |vm, args| {
        Ok(IterationSource::Chain(vm.iter(&args[0])?, Cell::new(None)).iterate(0))
    });
    table.def("product(pools)", |vm, args| {
        Ok(IterationSource::Product(vm.collect(&args[0])?.into_iter().collect()).iterate(0))
    });
}

pub(super) fn bits(vm: &mut Interpreter, value: &Value) -> Result<u64> {
    Ok(value.as_wrapped_int().map_or_else(|| vm.int(value), Ok)? as u64)
}

pub(super) fn module(vm: &Interpreter) -> Rc<Module> {
    let module = Module::new("_host");
    let table = Definitions::of_module(&module);
    process::install(&table);
    math(&table);
    iterators(&table);
    table.def("collect_cycles()", |_, _| Ok(cycles::collect().into()));
    table.def("shortcut(function, builtin)", |vm, args| match args {
        [Value::Function(function), Value::Builtin(builtin)] => {
            function.shortcut.get_or_init(|| builtin.clone());
            Ok(Value::None)
        }
        _ => raise!(vm, TypeError, "expected a function and a builtin"),
    });
    table.dict.set_name("weak_reference", Value::Class(vm.class(Type::WeakRef)));
    module
}
