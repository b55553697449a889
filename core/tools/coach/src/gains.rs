//! The hints that a program lacks, and what each would gain.

use indexmap::IndexMap;
use kindling_ir::FieldId;
use kindling_source::Span;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::OpCost;

/// A red, by the span of its merge point and its index.
pub type Red = (Span, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MissingHint {
    Immutable(FieldId),
    Quasi(FieldId),
    /// `field[*]`: the items of the field's list never change.
    Frozen(FieldId),
    /// `field[*]`, which first needs the field to hold a copy that is never resized.
    Copied(FieldId),
    /// `field[*]`, which first needs the writes to the list to move before it is stored. No trace
    /// does them.
    Unsettled(FieldId),
    /// `promote` around the read of an attribute at this span.
    Promote(Span, FieldId),
    /// `promote` of a red, or of its field, after the merge point.
    PromoteRed(Red, Option<FieldId>),
    /// `@elidable` on the `def` at this span. `UnrollSafe` names its function in the same way.
    Elidable(Span),
    UnrollSafe(Span),
    /// A call with constant arguments, which only its author can know to be elidable.
    Unproved(Span),
}

#[derive(Default)]
pub struct Gain {
    pub cost: OpCost,
    /// For a promotion: how often ops ran that it would fold, and how often ops ran whose values
    /// vary.
    pub pro: u64,
    pub contra: u64,
    /// Other promotions that would make this one needless.
    pub implied_by: Vec<MissingHint>,
}

/// How traces use one field of a red.
#[derive(Default)]
pub struct FieldTraffic {
    pub cost: OpCost,
    pub is_stored: bool,
    pub has_item_stores: bool,
    pub has_varying_index: bool,
    /// The hints that would make the indexes constant.
    pub index_needs: HintChain,
}

#[derive(Default)]
pub struct Gains {
    pub hints: IndexMap<MissingHint, Gain, FxBuildHasher>,
    /// The ops that would fold, by all the hints that this takes, in the order of their use.
    pub chains: IndexMap<HintChain, u64, FxBuildHasher>,
    pub reds: IndexMap<Red, IndexMap<FieldId, FieldTraffic, FxBuildHasher>, FxBuildHasher>,
}

impl Gains {
    /// Whether a promotion would do much, and no other would do the same.
    pub fn favour(&self, promotion: MissingHint) -> bool {
        let pays =
            |hint: &MissingHint| self.hints.get(hint).is_some_and(|it| it.pro > 20 * it.contra);
        let covers = |other: &&MissingHint| match (promotion, **other) {
            (MissingHint::Promote(_, field), MissingHint::PromoteRed(_, of_red)) => {
                of_red == Some(field)
            }
            _ => *other != &promotion && self.hints[&promotion].implied_by.contains(other),
        };
        pays(&promotion) && !self.hints.keys().filter(covers).any(pays)
    }
}

pub type HintChain = SmallVec<[MissingHint; 4]>;
