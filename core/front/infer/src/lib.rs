//! Whole-program type inference.
//!
//! In goes the live entry point. Out comes [`Inferred`]: a typed copy of every function that it can
//! reach, in which each operation is resolved into simple [steps](typed::Action) with their checks.
//!
//! Blocks are typed from a worklist. A block notes what it read (a result, an attribute, a list's
//! items, which classes have instances) and is typed afresh when that grows. **Types only grow**, so
//! the last visit of a block leaves the steps that count. Constants are part of types: a branch that
//! they rule out is never typed.
//!
//! Most operations on strings, lists and dicts become calls of `core/lib/kindling`, whose README
//! has the conventions. **This stage knows no layout**, only how a single value is stored.
//!
//! | folder    | job                                                                              |
//! |-----------|----------------------------------------------------------------------------------|
//! | `solver`  | what to type next, when to stop, and when to start over                          |
//! | `rules`   | what each operation of RPython means: from operands' types to steps and a result |
//! | `block`   | the state of the one block that the rules are typing, and its simplest steps     |
//! | `types`   | the types, and how two of them meet                                              |
//! | `classes` | the class tree, its fields and its methods                                       |
//! | `program` | other facts of the whole program: copies, shared dispatches, hooks, the library  |
//! | `errors`  | messages and warnings                                                            |
//! | `typed`   | the result                                                                       |
//!
//! Only `solver` calls the rules. Every other part keeps its own data and never calls back: it
//! reports a change by waking blocks on the worklist.

mod block;
pub mod classes;
mod errors;
mod program;
mod rules;
mod solver;
#[cfg(test)]
mod tests;
pub mod typed;
pub mod types;

pub use program::attributes::PrebuiltAttribute;
pub use program::prebuilt::dict_entries;
pub use solver::infer;
pub use typed::{Inferred, Namer};
