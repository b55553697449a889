//! The hints that a program lacks, and what each would gain.

use indexmap::IndexMap;
use kindling_ir::FieldId;
use kindling_source::Span;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::Cost;

/// A red, by the span of its merge point and its index.
pub type Red = (Span, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hint {
    Immutable(FieldId),
    Quasi(FieldId),
    /// `field[*]`.
    Frozen(FieldId),
    /// The same, once the field holds a copy that is never resized.
    Copied(FieldId),
    /// The same, but the list is written where the field holds it, though by no trace.
    Unsettled(FieldId),
    /// Of what the attribute at a span gives.
    Promote(Span, FieldId),
    /// Of a red, or of its field, after the merge point.
    PromoteRed(Red, Option<FieldId>),
    /// Each by the span of a `def`.
    Elidable(Span),
    UnrollSafe(Span),
    /// A call with constant arguments, which only its author can know to be elidable.
    Unproved(Span),
}

#[derive(Default)]
pub struct Gain {
    pub cost: Cost,
    /// For a promotion: the runs of ops that it would do much for, and of those that speak against.
    pub pro: u64,
    pub contra: u64,
    /// Other promotions that would make this one needless.
    pub implied_by: Vec<Hint>,
}

/// How traces use one field of a red.
#[derive(Default)]
pub struct Traffic {
    pub cost: Cost,
    pub is_stored: bool,
    pub has_item_stores: bool,
    pub has_varying_index: bool,
    /// The hints that would make the indexes constant.
    pub index_needs: Hints,
}

#[derive(Default)]
pub struct Gains {
    pub hints: IndexMap<Hint, Gain, FxBuildHasher>,
    /// The ops that would fold, by all the hints that this takes, in the order of their use.
    pub chains: IndexMap<Hints, u64, FxBuildHasher>,
    pub reds: IndexMap<Red, IndexMap<FieldId, Traffic, FxBuildHasher>, FxBuildHasher>,
}

impl Gains {
    /// Whether a promotion would do much, and no other would do the same.
    pub fn favour(&self, promotion: Hint) -> bool {
        let pays = |hint: &Hint| self.hints.get(hint).is_some_and(|it| it.pro > 20 * it.contra);
        let covers = |other: &&Hint| match (promotion, **other) {
            (Hint::Promote(_, field), Hint::PromoteRed(_, of_red)) => of_red == Some(field),
            _ => *other != &promotion && self.hints[&promotion].implied_by.contains(other),
        };
        pays(&promotion) && !self.hints.keys().filter(covers).any(pays)
    }
}

pub type Hints = SmallVec<[Hint; 4]>;
