//! Flow graphs. In goes a live function from `load`, and out comes its untyped [`Graph`].
//!
//! The builder runs the function's syntax tree on abstract values. Globals, closure cells and
//! builtins are constants, operations on immutable constants are done at once, and a branch that
//! can't be taken is never built. **This stage knows no types, and reports nothing**: what is not
//! RPython becomes an [`Exit::Refuse`], which is an error only if inference reaches it.
//!
//! A generator needs nothing of later stages. Its graph makes an instance of a class of its own,
//! whose `__iter__` gives the instance and whose `next` is a state machine over its attributes.

mod builder;
mod finish;
mod generator;
mod graph;
#[cfg(test)]
mod tests;
mod text;

pub use graph::*;
use kindling_load::rpython::Mark;
use kindling_load::{Identity, Interpreter, Value};
use rustc_hash::FxHashSet;

use self::builder::RawGraph;

/// Builds the graph of `function`, a live function that is written in Python.
///
/// `known` may give parameters a constant value, by position, for a copy that is specialized on
/// them. They stay parameters of the graph, which doesn't use them. No item of the `written_tables`
/// is taken as a constant. A function with [`Mark::Spreads`] gets a parameter for each item of `known`.
///
/// # Panics
///
/// If `function` is any other kind of value.
pub fn build(
    vm: &mut Interpreter,
    function: &Value,
    known: &[Option<Value>],
    written_tables: &FxHashSet<Identity>,
) -> Graph {
    let Value::Function(live) = function else {
        panic!("{function:?} has no source to build a graph from")
    };
    let resumed = Mark::Resumes.get(&live.dict);
    let RawGraph { mut graph, yields } = match &resumed {
        Some(Value::Function(generator)) => {
            builder::run(vm, generator, written_tables, |builder| builder.generator_body())
        }
        _ if live.code.scope.is_generator => builder::run(vm, live, written_tables, |builder| {
            builder.generator_constructor(function)
        }),
        _ => builder::run(vm, live, written_tables, |builder| builder.ordinary_function(known)),
    };
    finish::remove_unused_params(&mut graph);
    finish::skip_empty_blocks(&mut graph);
    finish::close(&mut graph);
    if let Some(finished) = resumed.and_then(|_| live.globals.get_name("FINISHED")) {
        generator::split(&mut graph, &yields, finished);
        finish::skip_empty_blocks(&mut graph);
        finish::close(&mut graph);
    }
    finish::renumber(&mut graph);
    finish::skip_repeated_tests(&mut graph);
    finish::renumber(&mut graph);
    graph
}
