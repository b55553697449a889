//! Proofs that a hint for the JIT would be safe. The coach explains them.
//!
//! In go the program before inlining, and the [`SourceFacts`] that lowering does not keep.
//!
//! | module    | proves                                                              | for                       |
//! | --------- | ------------------------------------------------------------------- | ------------------------- |
//! | `fields`  | that only construction writes a field                               | `_immutable_fields_`      |
//! | `sharing` | that one field alone holds a list or a dict, and whether it changes | `[*]`, `_virtualizable_`  |
//! | `purity`  | that a function's result depends on its arguments alone             | `elidable`                |
//! | `trips`   | which parameters decide how often a function's loops run            | `unroll_safe`             |
//!
//! **A proof that gives up says "no"**, and none reads a name.

mod fields;
mod index;
mod purity;
mod sharing;
#[cfg(test)]
mod tests;
mod trips;

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::{EntitySet, SecondaryMap};
use kindling_ir::{CallGraph, FieldId, FuncId, Program};
use rustc_hash::FxHashMap;

pub use self::index::{ProgramIndex, ValueSource};
pub use self::purity::{MutableState, Verdict};
use crate::ProgramEffects;
use crate::construction::Construction;

/// How many calls deep a proof goes before it gives up.
const MAX_CALLS: u32 = 6;

/// What the front end knows of a program, and the IR does not say.
#[derive(Default)]
pub struct SourceFacts {
    pub functions: SecondaryMap<FuncId, FunctionRole>,
    /// The fields of the user's classes.
    pub user_fields: EntitySet<FieldId>,
}

#[derive(Clone, Default)]
pub enum FunctionRole {
    /// A function of the library. It is assumed to keep its arguments.
    #[default]
    Library,
    /// An operation of the library on lists or dicts. The proofs take its word for what it does,
    /// since they could not follow its code: a dict builds its index at the first lookup.
    Container(Rc<ContainerOperation>),
    /// A function of the user's, which the proofs look into.
    User,
}

/// The numbers are positions among the arguments.
#[derive(Default)]
pub struct ContainerOperation {
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
    /// The result is a container that nothing else holds.
    pub gives_new: bool,
    /// It is `==` on lists, which another operation reaches if its list holds lists.
    pub is_equality: bool,
    /// The length of the new list that it fills.
    pub length: Option<usize>,
}

pub struct Proofs<'a> {
    pub program: &'a Program,
    pub index: ProgramIndex<'a>,
    pub effects: Rc<ProgramEffects>,
    facts: SourceFacts,
    construction: RefCell<Construction<'a>>,
    /// The answers of [`Proofs::is_settled`] and [`Proofs::is_frozen`] so far.
    settled_fields: RefCell<FxHashMap<FieldId, bool>>,
    frozen_fields: RefCell<FxHashMap<FieldId, bool>>,
}

impl<'a> Proofs<'a> {
    pub fn new(program: &'a Program, facts: SourceFacts) -> Proofs<'a> {
        let graph = CallGraph::new(program);
        let effects = Rc::new(ProgramEffects::within(program, &graph));
        Proofs {
            program,
            index: ProgramIndex::new(program, &graph),
            construction: Construction::new(program, &graph, effects.clone()).into(),
            effects,
            facts,
            settled_fields: RefCell::default(),
            frozen_fields: RefCell::default(),
        }
    }

    pub fn is_users(&self, function: FuncId) -> bool {
        matches!(self.facts.functions[function], FunctionRole::User)
    }

    pub fn container_operation(&self, function: FuncId) -> Option<&ContainerOperation> {
        match &self.facts.functions[function] {
            FunctionRole::Container(operation) => Some(operation),
            _ => None,
        }
    }

    fn is_users_field(&self, field: FieldId) -> bool {
        self.facts.user_fields.contains(field)
    }
}
