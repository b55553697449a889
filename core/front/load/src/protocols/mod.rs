//! What Python's operations do to objects: attribute access, calls, operators, iteration, printing.
//!
//! Any of them may call a special method that the program wrote, so they need the whole
//! [`Interpreter`](crate::Interpreter). They have no state of their own.

pub mod arithmetic;
pub mod attributes;
pub mod call;
pub mod compare;
pub mod format;
pub mod introspection;
pub mod items;
pub mod iteration;
pub mod metaclass;
pub mod numbers;
pub mod operators;
pub mod percent;
pub mod print;
pub mod repr;
pub mod search;
pub mod text;
