//! Import time: a Python 2.7 interpreter that runs the program's modules.
//!
//! In go source files, read through a [`System`](kindling_system::System) or taken from a built-in
//! [`Library`]. Out come live objects: the functions that `flow` turns into graphs, and the classes,
//! instances and containers that become the prebuilt heap. Later stages keep the [`Interpreter`], to
//! fold operations on constants and to import the parts of the library that they need.
//!
//! | module        | job                                                                          |
//! | ------------- | ---------------------------------------------------------------------------- |
//! | `objects`     | values, classes, dicts and frames, and the collector of their cycles         |
//! | `interpreter` | the state: built-in classes, the call stack, the budget and the diagnostics  |
//! | `eval`        | walks the syntax tree                                                        |
//! | `protocols`   | attribute access, calls, operators, iteration and printing                   |
//! | `builtins`    | the functions and methods that are written in Rust                           |
//! | `import`      | finds, runs and remembers modules                                            |
//! | `names`       | the tables of builtins and special methods                                   |
//! | [`rpython`]   | the built-in library, its marks and intrinsics, and the target's conventions |
//!
//! **Only [`rpython`] knows RPython.** To the rest, hints and intrinsics are ordinary Python objects.
//! **Nothing depends on an address**, so two runs give the same objects in the same order.

/// Returns from the function with a built-in exception whose message is formatted.
macro_rules! raise {
    ($vm:expr, $class:ident, $($message:tt)*) => {
        return Err($vm.classes.error($crate::Type::$class, format!($($message)*)).into())
    };
}

mod builtins;
mod eval;
mod import;
mod interpreter;
mod names;
mod objects;
mod protocols;
pub mod rpython;
pub mod testing;
#[cfg(test)]
mod tests;

pub use builtins::Builtin;
pub use import::{ImportRequest, Importer, Library, LibraryFile};
pub use interpreter::{BuiltinClasses, ImportLimits, ImportOptions, ImportWarnings, Interpreter};
pub use names::{BuiltinFunction, BuiltinMethod, OperatorMethods, SpecialMethod};
pub use objects::class::Class;
pub use objects::dict::Dict;
pub use objects::exception::{Exception, closest_name};
pub use objects::object::{
    Cell, Code, CodeBody, Function, Instance, Method, Module, ObjectId, Property, Range, Super,
    Tuple, WeakRef, Wrapper,
};
pub use objects::types::Type;
pub use objects::value::{Identity, Value};

/// The outcome of running Python code.
pub type Result<T = Value> = std::result::Result<T, Exception>;
