//! Inference starts over when it finds that it has assumed too much. It makes three assumptions:
//!
//! - A prebuilt table whose items `flow` takes as constants is never written.
//! - A class's attribute hooks are RPython. Many are meant for import time only, and RPython ignores them.
//! - Merging large sets of functions or classes into [families](crate::types::sets) causes no error, and
//!   turns no int into a float.
//!
//! **Each attempt assumes less than the one before**, and most programs need only one.

use std::rc::Rc;

use kindling_load::{Function, Identity, ObjectId};
use rustc_hash::FxHashSet;

use crate::errors::ErrorLog;
use crate::program::hooks::AttributeHooks;
use crate::typed::Bodies;
use crate::types::{TypeKind, Types};

/// The size of the largest exact set: at first, and after families may have done harm. An
/// exact set can cost the square of its size.
const LARGEST_EXACT_SET: [usize; 2] = [64, 1024];

/// The exceptions to the assumptions that earlier attempts have found.
pub(crate) struct Assumptions {
    pub written_tables: FxHashSet<Identity>,
    pub import_time_hooks: FxHashSet<ObjectId>,
    pub largest_exact_set: usize,
}

impl Default for Assumptions {
    fn default() -> Assumptions {
        let (written_tables, import_time_hooks) = Default::default();
        Assumptions { written_tables, import_time_hooks, largest_exact_set: LARGEST_EXACT_SET[0] }
    }
}

/// Each method tells whether it has changed anything.
impl Assumptions {
    pub fn withdraw_written_tables(&mut self, types: &Types, bodies: &Bodies) -> bool {
        let is_written = |table: &&Identity| match types.prebuilt.get(table).map(|ty| ty.kind) {
            Some(TypeKind::List(list)) => types.list(list).mutated,
            Some(TypeKind::Dict(dict)) => types.dict(dict).mutated,
            _ => false,
        };
        let folded = bodies.values().flat_map(|body| &body.graph.folded_tables);
        let known = self.written_tables.len();
        self.written_tables.extend(folded.filter(is_written).cloned());
        self.written_tables.len() > known
    }

    /// If there are errors, blames the hooks that contain one, or else all that were called on trial.
    pub fn withdraw_hooks(&mut self, hooks: &AttributeHooks, errors: &ErrorLog) -> bool {
        let mut suspects: Vec<_> = hooks.on_trial().filter(|_| !errors.is_empty()).collect();
        let has_error = |hook: &&Rc<Function>| errors.has_one_within(hook.code.extent());
        if suspects.iter().any(has_error) {
            suspects.retain(has_error);
        }
        self.import_time_hooks.extend(suspects.iter().map(|hook| hook.id));
        !suspects.is_empty()
    }

    /// Also pardons the hooks, which may have been blamed for a family's errors.
    pub fn keep_more_sets_exact(&mut self) -> bool {
        self.import_time_hooks.clear();
        let [_, larger] = LARGEST_EXACT_SET;
        std::mem::replace(&mut self.largest_exact_set, larger) < larger
    }
}
