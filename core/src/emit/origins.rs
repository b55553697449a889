//! Finds the source of the code at an offset in a module, for a traceback.

use super::body::{Site, Sites};
use crate::ir::{Function, Origin};

/// Rising offsets, each with the origin of the code from there on.
#[derive(Default)]
pub struct OriginMap(Vec<(u32, Option<Origin>)>);

impl OriginMap {
    /// Takes the functions of a module in their order.
    pub(super) fn new<'f>(functions: impl IntoIterator<Item = (&'f Function, Sites)>) -> OriginMap {
        let mut entries = Vec::new();
        for (function, sites) in functions {
            let origin = |site| match site {
                Site::Inst(inst) => function.insts[inst].origin,
                Site::End(block) => function.blocks[block].origin,
            };
            entries.extend(sites.into_iter().map(|(offset, site)| (offset, site.map(origin))));
        }
        entries.dedup_by_key(|entry| entry.1);
        entries.shrink_to_fit();
        OriginMap(entries)
    }

    pub fn at(&self, offset: u32) -> Option<Origin> {
        self.0[..self.0.partition_point(|entry| entry.0 <= offset)].last()?.1
    }
}
