//! What a call of each function can do.

use cranelift_entity::{EntityRef, PrimaryMap};
use fixedbitset::FixedBitSet;

use crate::ir::{CalleesId, FieldId, FuncId, LayoutId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Raises {
    #[default]
    Never,
    /// Only `MemoryError` or `StackOverflow`.
    OnExhaustion,
    Anything,
}

/// Stores that fill an object which the function has just allocated are not among its writes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub fields_read: FixedBitSet,
    pub fields_written: FixedBitSet,
    /// By array layout.
    pub items_read: FixedBitSet,
    pub items_written: FixedBitSet,
    pub raises: Raises,
    pub collects: bool,
    /// Touches a virtualizable's fields.
    pub forces: bool,
    /// Writes a quasi-immutable field.
    pub invalidates: bool,
    /// Calls the host or writes raw memory, the collector's own work aside.
    pub external: bool,
    /// Reaches a merge point, and so the JIT, which allocates and compiles.
    pub enters_portal: bool,
    /// The function itself lies on a cycle of the call graph.
    pub recursive: bool,
}

impl Effects {
    pub fn reads_field(&self, field: FieldId) -> bool {
        self.fields_read.contains(field.index())
    }

    pub fn writes_field(&self, field: FieldId) -> bool {
        self.fields_written.contains(field.index())
    }

    pub fn reads_items(&self, array: LayoutId) -> bool {
        self.items_read.contains(array.index())
    }

    pub fn writes_items(&self, array: LayoutId) -> bool {
        self.items_written.contains(array.index())
    }
}

#[derive(Clone, Default)]
pub struct ProgramEffects {
    pub functions: PrimaryMap<FuncId, Effects>,
    pub indirect: PrimaryMap<CalleesId, Effects>,
}
