//! Import time: a Python 2.7 interpreter that runs the program's modules.
//!
//! In go source files, read through the [`System`](crate::System) or built in from `core/lib`. Out
//! come live objects: the functions that `flow` turns into graphs, and the classes, instances and
//! containers that become the prebuilt heap. Later stages keep the [`Interpreter`], to fold
//! operations on constants and to import the parts of the library that they need.
//!
//! **This stage knows nothing of RPython.** Hints and intrinsics are ordinary Python objects with
//! marks on them. Nothing that it produces depends on an address, so two runs give the same objects
//! in the same order.

mod api;
mod class;
mod dict;
mod object;
mod types;
mod value;

pub use api::{Builtin, Config, Exception, Interpreter, closest_name};
use api::{frame, generator, iteration};
pub use class::Class;
pub use dict::Dict;
pub use object::{
    ByteArray, Cell, Code, CodeBody, Function, Instance, List, Method, Module, ObjectId, Property,
    Range, Super, Tuple, WeakRef, Wrapper,
};
pub use types::Type;
pub use value::{Identity, Value};

/// The outcome of running Python code.
pub type Result<T = Value> = std::result::Result<T, Exception>;
