//! Import time: a Python 2.7 interpreter that runs the program's modules.
//!
//! In go source files, read through the [`System`](kindling_system::System) or built in from `core/lib`. Out
//! come live objects: the functions that `flow` turns into graphs, and the classes, instances and
//! containers that become the prebuilt heap. Later stages keep the [`Interpreter`], to fold
//! operations on constants and to import the parts of the library that they need.
//!
//! **This stage knows nothing of RPython.** Hints and intrinsics are ordinary Python objects with
//! marks on them. Nothing that it produces depends on an address, so two runs give the same objects
//! in the same order.

/// Returns from the function with a built-in exception whose message is formatted.
macro_rules! raise {
    ($vm:expr, $class:ident, $($message:tt)*) => {
        return Err($vm.error($crate::Type::$class, format!($($message)*)).into())
    };
}

mod absent;
mod attributes;
mod builtins;
mod call;
mod class;
mod compare;
mod dict;
mod eval;
mod exception;
mod frame;
mod generator;
mod import;
mod interpreter;
mod introspection;
mod items;
mod iteration;
mod metaclass;
mod names;
mod numbers;
mod object;
mod operators;
mod percent;
mod repr;
pub mod rpython;
mod target;
pub mod testing;
#[cfg(test)]
mod tests;
mod text;
mod types;
mod value;

pub use absent::absent_name;
pub use builtins::Builtin;
pub use class::Class;
pub use dict::Dict;
pub use exception::{Exception, closest_name};
pub use interpreter::{Config, Interpreter};
pub use names::{BuiltinFunction, BuiltinMethod, OperatorMethods, SpecialMethod};
pub use object::{
    Cell, Code, CodeBody, Function, Instance, Method, Module, ObjectId, Property, Range, Super,
    Tuple, WeakRef, Wrapper,
};
pub use target::is_only_a_shader;
pub use types::Type;
pub use value::{Identity, Value};

/// The outcome of running Python code.
pub type Result<T = Value> = std::result::Result<T, Exception>;
