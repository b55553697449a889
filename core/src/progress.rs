//! What a host can learn of a run while it goes on.

use crate::{GcStats, StageTime};

/// A program after lowering, which a host may keep to spare a later run the front end.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// A built file.
    pub file: Vec<u8>,
    /// The texts of the sources that it names, in its order. Tracebacks quote them.
    pub texts: Vec<Vec<u8>>,
}

#[derive(Clone, Copy)]
pub enum Progress<'p> {
    /// A stage of translation is over.
    Stage(&'p StageTime),
    /// Import time is over, and has left no file open. The function encodes the program.
    Lowered(&'p dyn Fn() -> Lowered),
    /// The program's first instruction is next.
    Started { wasm_bytes: usize },
    /// The JIT has had a turn.
    Jit(kindling_jit::Stats),
    /// A collection is about to start.
    Gc(GcStats),
}

/// Follows a run, on its thread.
pub trait Follower {
    fn progress(&self, progress: Progress);
    /// The program that translating the target would give, if an earlier run has left it.
    fn recall(&self) -> Option<Lowered>;
}
