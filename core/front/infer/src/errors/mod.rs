//! Errors, and going on after one so that a single run finds them all.

pub(crate) mod attributes;
pub(crate) mod conflicts;
pub(crate) mod explainer;
pub(crate) mod warnings;

use std::collections::BTreeMap;

use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::FxHashSet;

use crate::typed::{BlockRef, Operand};
use crate::types::ClassId;

/// Why an operation gives no value.
#[derive(Clone)]
pub(crate) enum Stuck {
    /// The operation never finishes, as far as is known yet.
    Never,
    /// The operation is wrong for the types so far. That counts only if it still is at the end.
    Error(Box<Diagnostic>),
    /// Nothing assigns this attribute so far, which may be a symptom of another error.
    Missing(ClassId, Name),
}

impl From<Diagnostic> for Stuck {
    fn from(diagnostic: Diagnostic) -> Stuck {
        Stuck::Error(Box::new(diagnostic))
    }
}

pub(crate) type RuleResult<T = Operand> = Result<T, Stuck>;

/// Why a block could not be typed to its end.
#[derive(Clone)]
pub(crate) struct BlockFailure {
    /// The index of the instruction in its block.
    pub index: usize,
    pub span: Span,
    pub stuck: Stuck,
}

#[derive(Default)]
pub(crate) struct ErrorLog {
    /// One for each place.
    errors: BTreeMap<Span, Diagnostic>,
    /// The instructions whose error has been reported, by their index in the block.
    excused: FxHashSet<(BlockRef, usize)>,
}

impl ErrorLog {
    pub fn add(&mut self, error: Diagnostic) {
        self.errors.entry(error.span).or_insert(error);
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub fn has_one_within(&self, extent: Span) -> bool {
        self.errors.keys().any(|&span| extent.contains(span))
    }

    /// Lets an instruction give a value of unknown type from now on, so that its block goes on.
    pub fn excuse(&mut self, at: BlockRef, index: usize) {
        self.excused.insert((at, index));
    }

    pub fn is_excused(&self, at: BlockRef, index: usize) -> bool {
        self.excused.contains(&(at, index))
    }

    pub fn into_sorted(self) -> Vec<Diagnostic> {
        self.errors.into_values().collect()
    }
}
