//! What a host can learn of a run while it goes on.

use kindling_vm::{Activity, GcStats};

use crate::StageTime;

/// A program after lowering, which a host may keep to spare a later run the front end.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// A built file.
    pub file: Vec<u8>,
    /// The texts of the sources that it names, in its order. Tracebacks quote them.
    pub texts: Vec<Vec<u8>>,
}

/// What decides the executable that is made of a built file.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub has_jit: bool,
    /// Whether loops and recursion count down to visits of the host.
    pub polls: bool,
    /// Whether it counts its work for the profiler.
    pub samples: bool,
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

impl From<Activity> for Progress<'_> {
    fn from(activity: Activity) -> Self {
        match activity {
            Activity::Jit(stats) => Progress::Jit(stats),
            Activity::Gc(stats) => Progress::Gc(stats),
        }
    }
}

/// Follows a run, on its thread.
pub trait Follower {
    fn progress(&self, progress: Progress);
    /// The program that translating the target would give, if an earlier run has left it.
    fn recall(&self) -> Option<Lowered>;
    /// Offers the executable that was made of a built file. `encode` gives bytes that only this
    /// build of Kindling may read.
    fn offer_executable(&self, _file: &[u8], _variant: Variant, _encode: &dyn Fn() -> Vec<u8>) {}
    /// What an earlier run has offered for this file and variant.
    fn recall_executable(&self, _file: &[u8], _variant: Variant) -> Option<Vec<u8>> {
        None
    }
}
