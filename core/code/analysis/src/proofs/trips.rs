//! What the trip counts of a function's loops depend on.

use kindling_ir::{FuncId, Op, Terminator};
use rustc_hash::FxHashSet;

use super::{Proofs, ValueSource};
use crate::construction::At;

impl Proofs<'_> {
    /// The positions of the parameters that the tests in the function's loop headers are computed
    /// from. A trace can unroll the loops only if it knows those. None if a test also reads a field
    /// or a list that changes.
    pub fn loop_bounds(&self, id: FuncId) -> Option<Vec<usize>> {
        let index = &self.index;
        let headers =
            index.terminators(id).filter(|(at, _)| index.cfg(id).is_loop_header(at.block));
        let tests = headers.filter(|(_, end)| matches!(end, Terminator::Branch { .. }));
        let mut pending: Vec<_> = tests.flat_map(|(_, end)| end.operands()).copied().collect();
        let (mut seen, mut params) = (FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            for (source, _) in index.sources(id, value).into_iter().filter(|it| seen.insert(it.1)) {
                match source {
                    ValueSource::Param(position) => params.push(position),
                    ValueSource::Result(at) if self.is_changing_load(at) => return None,
                    ValueSource::Result(at) => pending.extend(&index.inst(at).args),
                    ValueSource::Constant(_) | ValueSource::Caught => {}
                }
            }
        }
        Some(params)
    }

    fn is_changing_load(&self, at: At) -> bool {
        let Op::GetField(field) = self.index.inst(at).op else { return false };
        let is_resized = self.writes_through(field).any(|write| self.resizes(write));
        self.is_users_field(field) && (is_resized || !self.never_changes(field))
    }

    /// An item is stored by an op, and all else that writes to a list is a call of the library.
    fn resizes(&self, write: At) -> bool {
        !matches!(self.index.inst(write).op, Op::SetItem(_))
    }
}
