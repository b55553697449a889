//! The nodes of the [registry](super::Registry): traces, their pieces, the exits between those, the
//! modules that hold them, and the keys that lead in.

use std::rc::Rc;

use kindling_emit::OriginMap;
use kindling_ir::Origin;
use rustc_hash::FxHashSet;

use super::SuspendedCall;
use super::backoff::Backoff;
use super::junctions::GuestPosition;
use crate::trace::{ExitId, KeyId, Loop, ModuleId, Piece, PieceId, Resume, TraceId};

/// The code that a key has.
#[derive(Clone, Default)]
pub struct KeyCode {
    /// Where the interpreter enters.
    pub entry: Option<PieceId>,
    /// Where traces jump to.
    pub target: Option<Loop>,
    /// The newest piece whose recording passed this loop header.
    pub(super) passed_by: Option<PieceId>,
    /// The address of the key's cell in the guest's table, or 0.
    pub(super) cell: u32,
}

/// The part of a head that `fuse` keeps.
#[derive(Default)]
pub struct Fusion {
    /// The pieces of its latest fused module, by function.
    pub plan: Vec<Vec<PieceId>>,
    /// The crossings since that plan was made.
    pub paid: u64,
    /// What the account was last set to.
    pub period: u64,
}

/// What a trace keeps for as long as it is there.
#[derive(Default)]
pub struct Holdings {
    /// The objects that it was recorded for: its greens, and what it has promoted. It does not keep
    /// them alive, and is dropped once one has died.
    pub anchors: FxHashSet<u32>,
    /// The objects that it names. It keeps them alive while its anchors are.
    pub objects: FxHashSet<u32>,
    pub keys: FxHashSet<KeyId>,
    /// The keys of the guest functions that it was recorded through.
    pub inlined: FxHashSet<KeyId>,
    /// The traces that it can't run without: its parent, and the loop that it jumps to.
    pub traces: Vec<TraceId>,
    /// The positions of the guest program at which it counts toward a junction.
    pub positions: FxHashSet<GuestPosition>,
    pub origins: Vec<Origin>,
}

#[derive(Default)]
pub struct Trace {
    pub invalid: bool,
    /// The address of a word that compiled code tests, and that is 1 once the trace is invalid.
    pub flag: u32,
    pub holdings: Holdings,
    /// When it was last seen to have run, on the registry's clock.
    pub used_at: u64,
    pub pieces: Vec<PieceId>,
    /// The trace of what a loop's recording passed on its way to the loop. It is invalidated along with this one.
    pub(super) lead_in: Option<TraceId>,
}

pub struct Compiled {
    pub piece: Rc<Piece>,
    pub trace: TraceId,
    /// The piece that starts the loop or function which this one is a bridge of, or else itself.
    pub head: PieceId,
    /// The exit that it was recorded from.
    pub from: Option<ExitId>,
    /// Entered by a call, so it must check the stack.
    pub is_callee: bool,
    /// The exit of the jump or the join that the piece ends with, if it does.
    pub end_exit: Option<ExitId>,
    /// The installed modules that start with it: its own, and the latest fused one.
    pub(super) modules: [Option<ModuleId>; 2],
    /// The table slot of the better of those, or 0.
    pub slot: u32,
    /// The sum of the counts of the exits that lead to it, when the last sweep looked.
    pub(super) arrivals: u32,
    /// The address of its head's account: a countdown of crossings, at whose end fusing is considered.
    pub account: u32,
    pub fusion: Fusion,
    /// For a head: the calls that it and its bridges will have counted when its account next reaches zero.
    pub calls: u64,
    /// Whether a piece of its trace could not be compiled.
    pub(super) has_failed: bool,
    pub(super) key: Option<KeyId>,
    pub(super) incoming: Vec<ExitId>,
}

#[derive(Default)]
pub struct Module {
    /// The first is its entry.
    pub pieces: Vec<PieceId>,
    /// Its slot in the guest's table, or 0 while it is not installed.
    pub slot: u32,
    /// About the bytes that it takes in the engine.
    pub weight: u64,
    pub origins: OriginMap,
    /// Its code names each by its index.
    pub suspended_calls: Vec<Rc<SuspendedCall>>,
}

#[derive(Clone, Copy)]
pub enum ExitKind {
    /// The guard at this index of a piece.
    Guard(PieceId, usize),
    Jump,
    /// A call of the portal at a key, or a jump to a junction there.
    Call(KeyId),
}

pub struct Exit {
    pub kind: ExitKind,
    pub resume: Option<Rc<Resume>>,
    pub target: Option<PieceId>,
    /// Its address in the records, or 0 while no compiled code names it.
    pub record: u32,
    /// The failures since recording was last considered.
    pub failures: i64,
    pub backoff: Backoff,
    /// Whether its instruction has promoted so many values that its bridge must serve for any.
    pub is_general: bool,
    /// Whether its guard tests a [`TraceOp::CountCall`](crate::trace::TraceOp::CountCall), and so gets no bridge.
    pub counts_calls: bool,
}
