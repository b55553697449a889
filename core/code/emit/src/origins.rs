//! Finds the source of the code at an offset in a module, for a traceback.

use kindling_ir::Origin;

use crate::body::{Emitted, EmittedAt};

/// Rising offsets, each with the origin of the code from there on.
#[derive(Default)]
pub struct OriginMap(pub Vec<(u32, Option<Origin>)>);

impl OriginMap {
    /// Takes the functions of a module in their order.
    pub(crate) fn new<F>(functions: Vec<(F, EmittedAt)>) -> OriginMap {
        let origin = |(Emitted::Inst(_, origin) | Emitted::End(_, origin))| origin;
        let sites = functions.into_iter().flat_map(|(_, sites)| sites);
        let mut entries: Vec<_> = sites.map(|(offset, site)| (offset, site.map(origin))).collect();
        entries.dedup_by_key(|entry| entry.1);
        entries.shrink_to_fit();
        OriginMap(entries)
    }

    pub fn at(&self, offset: u32) -> Option<Origin> {
        self.0[..self.0.partition_point(|entry| entry.0 <= offset)].last()?.1
    }
}
