//! What the profiler needs of the JIT: where in the guest program a trace's op is, and where the
//! interpreter is.

use std::rc::Rc;

use kindling_ir::Origin;
use rustc_hash::FxHashMap;

/// Locations in the guest program, each in the function that the one before has called.
pub type GuestStack = Rc<[Rc<str>]>;

#[derive(Clone)]
pub struct TracePlace {
    pub trace: u32,
    pub guest: GuestStack,
}

#[derive(Default)]
pub struct Sampling {
    /// By the origin of each op, which in a profiled run is the op's alone.
    pub places: FxHashMap<Origin, TracePlace>,
    /// Set while the interpreter is to report at its next merge point: its count of arrivals until then.
    pub arrivals_left: Option<u32>,
    /// What it has reported.
    pub location: Option<String>,
}
