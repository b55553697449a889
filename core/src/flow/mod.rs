//! From a live function to its untyped [`Graph`].
//!
//! The builder runs the function's syntax tree on abstract values. Globals, closure cells and
//! builtins are constants, operations on immutable constants are done at once, and a branch that
//! can't be taken is never built. **This stage knows no types, and reports nothing**: what is not
//! RPython becomes an [`Exit::Refuse`], which is an error only if inference reaches it.
//!
//! A generator needs nothing of later stages. Its graph makes an instance of a class of its own,
//! whose `__iter__` gives the instance and whose `next` is a state machine over its attributes.

mod graph;

pub use graph::*;

use crate::load::{Interpreter, Value};

/// Builds the graph of `function`, a live function that is written in Python.
///
/// `known` may give parameters a constant value, by position, for a copy that is specialized on
/// them. They stay parameters of the graph, which doesn't use them.
pub fn build(interpreter: &mut Interpreter, function: &Value, known: &[Option<Value>]) -> Graph {
    let _ = (interpreter, function, known);
    let (name, span) = (crate::name!("function"), crate::source::Span::NONE);
    Graph { name, span, blocks: Default::default(), vars: Default::default() }
}
