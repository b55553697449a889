//! How the JIT treats a call of each function that a portal reaches.

use cranelift_entity::SecondaryMap;
use kindling_analysis::Effects;
use kindling_ir::{DriverId, FuncId, LayoutId};
use rustc_hash::FxHashMap;

use crate::JitCode;

#[derive(Default)]
pub struct CallTable {
    pub codes: FxHashMap<FuncId, JitCode>,
    pub classes: FxHashMap<FuncId, CallClass>,
    /// Filled in for the functions that have a class.
    pub effects: SecondaryMap<FuncId, Effects>,
    /// The kind of string that each builtin makes.
    pub texts: FxHashMap<FuncId, LayoutId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallClass {
    /// Recorded through.
    Regular,
    /// A portal: recorded through, or a call of compiled code.
    Recursive(DriverId),
    /// Stays a call, for this reason.
    Residual(Residual),
    /// Folded when its arguments are constants, and reused when they repeat.
    Elidable,
    /// Called once for each run of a loop.
    LoopInvariant,
    /// Called while recording, and left out of the trace.
    NotInTrace,
}

/// Why the JIT does not record through a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Residual {
    DontLookInside,
    CallsHost,
    RawMemory,
    /// It has a loop, and is not `unroll_safe`.
    Loop,
}
