//! When a guest function is inlined.
//!
//! A bridge out of an inlined function copies the rest of every caller, so inlining multiplies the
//! code that must warm up, while it saves only a few nanoseconds a call. Short functions are inlined
//! at once. Long and recursive ones are called, and those calls are counted. Once they have cost
//! about what warming up again will, the hot callers are dropped and recorded with them inlined.

use kindling_jitcodes::{HOT, record};
use rustc_hash::FxHashSet;

use crate::guest::Guest;
use crate::log::DropReason;
use crate::record::Recorder;
use crate::state::{Backoff, ExitKind, Inlining, JitState, Registry};
use crate::sweep;
use crate::trace::{KeyId, PieceId, TraceStart};

/// The guards of a long function, and of a trace whose bridges are too long to inline such a one.
const LONG_FUNCTION: usize = 16;
const LONG_TRACE: usize = 48;
/// Heads that have made this share of another's calls are recorded again along with it.
const PEERS: u64 = 4;
/// The most by which inlining is expected to multiply code. Junctions set in at about that.
const MAX_GROWTH: usize = 12;

/// Makes traces call a function of so many ops for now. Says whether that is new.
pub fn defer(jit: &JitState, key: KeyId, ops: usize) -> bool {
    let is_new =
        jit.settings.get().inline_threshold > 0 && jit.keys.inlining(key) == Inlining::Tentative;
    if is_new {
        jit.keys.set_inlining(key, Inlining::Deferred(ops));
    }
    is_new
}

/// Defers the long functions in a long recording. Says whether that is to be given up, in which case
/// the next arrival at its start records again.
pub fn starts_over(jit: &JitState, guest: &mut Guest, recorder: &Recorder) -> bool {
    if recorder.extent().guards <= LONG_TRACE {
        return false;
    }
    let mut is_shorter = false;
    for &(key, extent) in recorder.inlined.iter().filter(|it| it.1.guards > LONG_FUNCTION) {
        // A bridge can't help going through the functions that it starts in.
        is_shorter |= defer(jit, key, extent.size) && !recorder.resumed.contains(&key);
    }
    if !is_shorter || !jit.with_backoff(recorder.source, Backoff::allows_retry) {
        return false;
    }
    match recorder.source {
        TraceStart::Key(key) => {
            guest.set_word(jit.keys.get(key).bucket() + record::BUCKET_COUNT, HOT - 1);
        }
        TraceStart::Exit(exit) => {
            jit.registry.borrow_mut().exits[exit].failures = jit.settings.get().trace_eagerness;
        }
    }
    true
}

/// The calls that pay for recording so many ops again.
pub fn price(jit: &JitState, ops: usize) -> u64 {
    (jit.settings.get().inline_threshold.max(0) as u64).saturating_mul(ops as u64)
}

/// Lets a head and its bridges count so many more calls before Rust hears of them.
pub fn allow_calls(registry: &mut Registry, guest: &mut Guest, head: PieceId, calls: u64) {
    let (head, calls) = (&mut registry.pieces[head], calls.clamp(1, u32::MAX.into()));
    head.calls += calls;
    guest.set_word(head.account + record::ACCOUNT_CALLS_LEFT, calls as u32);
}

/// The countdown of a piece's calls has run out.
pub fn reconsider(jit: &JitState, guest: &mut Guest, piece: PieceId) {
    let has_time = jit.with_budget(guest, |budget| budget.has_room());
    let mut registry = jit.registry.borrow_mut();
    let head = registry.pieces[piece].head;
    if registry.traces[registry.pieces[head].trace].invalid {
        return allow_calls(&mut registry, guest, head, 1);
    }
    let own = registry.pieces[head].calls;
    let hot = callers(&registry, guest, own / PEERS);
    let traces: Vec<_> = hot.iter().map(|&(head, _)| registry.pieces[head].trace).collect();
    let doomed = registry.doom(traces.iter().map(|&it| (it, DropReason::HotCalls)).collect());
    let lost = doomed.keys().map(|&it| &registry.traces[it]).filter(|trace| !trace.invalid);
    let lost: Vec<PieceId> = lost.flat_map(|trace| &trace.pieces).copied().collect();
    let callees = deferred_callees(jit, &registry, &lost);

    let lost_ops = lost.iter().map(|&it| registry.pieces[it].piece.ops.len());
    let ops: usize = lost_ops.chain(callees.iter().map(|callee| callee.ops)).sum();
    let heads: FxHashSet<_> = callees.iter().filter_map(|callee| callee.head).collect();
    let bridges =
        registry.pieces.iter().filter(|&(id, it)| it.head != id && heads.contains(&it.head));
    let price = price(jit, ops * (1 + bridges.count() / 2).min(MAX_GROWTH));
    let paid: u64 = hot.iter().map(|it| it.1).sum();
    if paid < price || !has_time {
        let share = price.saturating_sub(paid) as f64 * own as f64 / paid as f64;
        return allow_calls(&mut registry, guest, head, (share as u64).max(own / 8));
    }
    callees.iter().for_each(|callee| jit.keys.set_inlining(callee.key, Inlining::Earned));
    // A loop that is running leaves at its next call.
    hot.iter().for_each(|&(head, _)| allow_calls(&mut registry, guest, head, 1));
    drop(registry);
    sweep::drop_now(jit, guest, traces, DropReason::HotCalls);
}

/// The valid heads that have counted over so many calls, each with how many.
fn callers(registry: &Registry, guest: &mut Guest, least: u64) -> Vec<(PieceId, u64)> {
    let heads = registry.pieces.iter().filter(|(_, it)| it.calls > least);
    let valid = heads.filter(|(_, it)| !registry.traces[it.trace].invalid);
    let mut left = |account| u64::from(guest.word(account + record::ACCOUNT_CALLS_LEFT));
    valid.map(|(id, it)| (id, it.calls - left(it.account))).filter(|it| it.1 > least).collect()
}

#[derive(PartialEq, Eq, Hash)]
struct Callee {
    key: KeyId,
    ops: usize,
    /// Its code for one shape of arguments.
    head: Option<PieceId>,
}

/// The deferred functions that these pieces call.
fn deferred_callees(jit: &JitState, registry: &Registry, pieces: &[PieceId]) -> FxHashSet<Callee> {
    let exits = pieces.iter().flat_map(|&piece| registry.exits_of(piece));
    let deferred = |(exit, _)| match registry.exits[exit].kind {
        ExitKind::Call(key) if let Inlining::Deferred(ops) = jit.keys.inlining(key) => {
            Some(Callee { key, ops, head: registry.exits[exit].target })
        }
        _ => None,
    };
    exits.filter_map(deferred).collect()
}
