//! Inference starts over when it finds that it has assumed too much. It makes two assumptions:
//!
//! - A prebuilt table whose items `flow` takes as constants is never written.
//! - A class's attribute hooks are RPython. Many are meant for import time only, and RPython ignores them.
//!
//! **Each attempt assumes less than the one before**, and most programs need only one.

use kindling_load::{Identity, ObjectId};
use rustc_hash::FxHashSet;

use crate::Inference;
use crate::types::Kind;

/// What earlier attempts have found out.
#[derive(Default)]
pub(crate) struct Findings {
    pub written_tables: FxHashSet<Identity>,
    pub import_time_hooks: FxHashSet<ObjectId>,
}

impl Inference<'_> {
    /// Notes the assumptions of this attempt that turned out wrong, and tells if there were any.
    pub(crate) fn withdraw_assumptions(&mut self) -> bool {
        self.exceeded.is_none() && (self.find_written_tables() || self.find_import_time_hooks())
    }

    fn find_written_tables(&mut self) -> bool {
        let types = &self.types;
        let is_written = |table: &&Identity| match types.prebuilt.get(table).map(|ty| ty.kind) {
            Some(Kind::List(list)) => types.list(list).mutated,
            Some(Kind::Dict(dict)) => types.dict(dict).mutated,
            _ => false,
        };
        let folded = self.bodies.values().flat_map(|body| &body.graph.folded_tables);
        let known = self.findings.written_tables.len();
        self.findings.written_tables.extend(folded.filter(is_written).cloned());
        self.findings.written_tables.len() > known
    }

    /// Blames the hooks that have an error in them, or else all that were called on trial.
    fn find_import_time_hooks(&mut self) -> bool {
        if self.errors.is_empty() {
            return false;
        }
        let mut suspects: Vec<_> = self.hooks.on_trial.values().collect();
        let has_error = |hook: &&std::rc::Rc<kindling_load::Function>| {
            self.errors.iter().any(|error| hook.code.extent().contains(error.span))
        };
        if suspects.iter().any(has_error) {
            suspects.retain(has_error);
        }
        self.findings.import_time_hooks.extend(suspects.iter().map(|hook| hook.id));
        !suspects.is_empty()
    }
}
