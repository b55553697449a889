//! Which fields are written only while their objects are constructed.

use kindling_ir::{FieldId, Mutability};

use super::Proofs;
use crate::construction::At;

impl Proofs<'_> {
    /// Whether only construction writes the field, so that all reads of it from one object agree.
    pub fn is_settled(&self, field: FieldId) -> bool {
        if let Some(&known) = self.settled_fields.borrow().get(&field) {
            return known;
        }
        let is_settled = self.index.stores[field].iter().all(|&store| self.initializes(store));
        self.settled_fields.borrow_mut().insert(field, is_settled);
        is_settled
    }

    /// Whether the field is settled, or declared immutable.
    pub fn never_changes(&self, field: FieldId) -> bool {
        self.is_declared_immutable(field) || self.is_settled(field)
    }

    pub(super) fn is_declared_immutable(&self, field: FieldId) -> bool {
        self.program.fields[field].mutability == Mutability::Immutable
    }

    /// Whether a store comes before any read of what it overwrites.
    pub fn initializes(&self, store: At) -> bool {
        self.construction.borrow_mut().initializes(store)
    }
}
