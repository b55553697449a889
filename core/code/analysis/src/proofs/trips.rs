//! What the trip counts of a function's loops depend on.

use kindling_ir::{FuncId, Terminator};
use rustc_hash::FxHashSet;

use super::{Proofs, ValueSource};

impl Proofs<'_> {
    /// The positions of the parameters that the tests in the function's loop headers are computed
    /// from. A trace can unroll the loops only if it knows those.
    pub fn loop_bounds(&self, id: FuncId) -> Vec<usize> {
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
                    ValueSource::Result(at) => pending.extend(&index.inst(at).args),
                    ValueSource::Constant(_) | ValueSource::Caught => {}
                }
            }
        }
        params
    }
}
