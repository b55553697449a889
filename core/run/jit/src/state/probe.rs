//! What the JIT notes only for a listener.
//!
//! Compiled code counts only when it is asked to. A piece then has a record in the guest: its
//! runs, and for each op a 64-bit set of the hashes of the values that it met.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_ir::{Op, OriginData, Storage, Type};
use kindling_runtime::Engine;

use super::Registry;
use crate::log::{AbortReason, Watch};
use crate::trace::{Callers, ExitId, Piece, PieceId, Step, TraceOp, TraceStart, Var};

#[derive(Default)]
pub struct Probe {
    /// The address of each piece's record.
    pub records: SecondaryMap<PieceId, u32>,
    /// The index of each piece's label among the optimized ops of its event.
    pub labels: SecondaryMap<PieceId, u32>,
    /// How often each exit went back to the interpreter.
    pub resumed: SecondaryMap<ExitId, u64>,
    pub recordings: Vec<(Rc<Recording>, Vec<PieceId>)>,
    pub aborts: Vec<Abort>,
}

impl Probe {
    /// The bytes of a piece's record, if the listener wants it to have one.
    pub fn record_size(watch: Watch, piece: &Piece) -> Option<u32> {
        let sets = if watch.findings { piece.ops.len() } else { 0 };
        watch.counts_runs().then(|| value_set_offset(sets))
    }

    pub fn runs(&self, engine: &mut dyn Engine, piece: PieceId) -> u64 {
        engine.load(self.records[piece], Storage::I64)
    }

    /// An exit leads to the interpreter or to a piece that nothing else leads to, so this counts
    /// the failures within a fused module too.
    pub fn failures(
        &self,
        engine: &mut dyn Engine,
        registry: &Registry,
    ) -> SecondaryMap<ExitId, u64> {
        let mut failures = self.resumed.clone();
        for (id, piece) in registry.pieces.all() {
            if let Some(exit) = piece.from {
                failures[exit] += self.runs(engine, id);
            }
        }
        failures
    }
}

pub fn value_set_offset(index: usize) -> u32 {
    8 + 8 * index as u32
}

/// The value of an op that a `promote` might be for: an object that it loads, or its index.
pub fn sampled(step: &Step) -> Option<Var> {
    match step.kind {
        TraceOp::Ir(Op::GetField(_)) => step.result.filter(|result| result.ty == Type::Ref),
        TraceOp::Ir(Op::GetItem(_) | Op::GetFrozenItem(_) | Op::SetItem(_)) => step.args[1].var(),
        _ => None,
    }
}

pub struct Recording {
    pub trace: u32,
    pub steps: Vec<Step>,
    pub callers: Callers,
    /// At each loop header: the index of its first op, and the driver's reds.
    pub headers: Vec<(usize, Vec<Var>)>,
}

#[derive(Clone)]
pub struct Abort {
    pub trace: u32,
    pub reason: AbortReason,
    /// Where it started in the guest program.
    pub location: String,
    /// Where it got to in the interpreter, innermost first.
    pub chain: Vec<OriginData>,
    pub ops: usize,
    pub(crate) source: TraceStart,
}
