//! How the JIT treats a call of each function that a portal reaches.

use std::collections::BTreeSet;

use kindling_analysis::ProgramEffects;
use kindling_ir::{DriverId, FuncId, LayoutId};
use rustc_hash::FxHashMap;

use crate::JitCode;

pub struct CallTable {
    pub codes: FxHashMap<FuncId, JitCode>,
    pub classes: FxHashMap<FuncId, CallClass>,
    pub effects: ProgramEffects,
    /// What a trace may call.
    pub residual: BTreeSet<FuncId>,
    /// Jitcodes that can run for long, which the blackhole had better call than interpret.
    pub lengthy: BTreeSet<FuncId>,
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
