//! What is known of each variable. Every op asks several times, so this indexes and does not hash.

use crate::trace::{Expr, Operand, ValueInfo, Var};

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub info: ValueInfo,
    /// A constant, or an older variable, that it is known to equal.
    pub same: Option<Operand>,
    pub def: Option<Expr>,
    /// Allocated by this piece, and so unlike every older value.
    pub allocated: bool,
    /// Computed by an earlier piece that did not pass it on: known of, but not at hand.
    pub absent: bool,
}

#[derive(Clone, Default)]
pub(super) struct Entries {
    /// By id: one more than the position of its entry, or 0. Most of a parent's ids have none.
    positions: Vec<u32>,
    entries: Vec<Entry>,
}

impl Entries {
    #[inline(always)]
    pub fn get(&self, operand: Operand) -> Option<&Entry> {
        let Operand::Var(var) = operand else { return None };
        self.entries.get(self.positions.get(var.id as usize)?.wrapping_sub(1) as usize)
    }

    pub fn of(&mut self, var: Var) -> &mut Entry {
        let id = var.id as usize;
        if id >= self.positions.len() {
            self.positions.resize(id + 256, 0);
        }
        if self.positions[id] == 0 {
            self.entries.push(Entry::default());
            self.positions[id] = self.entries.len() as u32;
        }
        &mut self.entries[self.positions[id] as usize - 1]
    }
}
