//! Which fields are written only while their objects are built.

use kindling_ir::{FieldId, Mutability};

use crate::facts::{At, Facts};

impl Facts<'_> {
    /// Whether every read of the field of one object gives the same value.
    pub fn is_settled(&self, field: FieldId) -> bool {
        if let Some(&known) = self.settled_fields.borrow().get(&field) {
            return known;
        }
        let is_settled = self.stores[field].iter().all(|&store| self.initializes(store));
        self.settled_fields.borrow_mut().insert(field, is_settled);
        is_settled
    }

    /// The same, or declared to be so.
    pub fn never_changes(&self, field: FieldId) -> bool {
        self.program.fields[field].mutability == Mutability::Immutable || self.is_settled(field)
    }

    pub fn initializes(&self, store: At) -> bool {
        self.construction.borrow_mut().initializes(store)
    }
}
