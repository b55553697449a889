//! Drops the code that is no longer worth keeping, with all that it holds.
//!
//! A sweep comes before a recording now and then, and drops what has gone cold or been invalidated.
//! One more is a part of each major collection. There **a trace is an ephemeron**: it keeps its
//! constants alive only while something else keeps its anchors alive, and is dropped otherwise.

use kindling_abi::{cell, header, shadow};
use kindling_ir::{Origin, Routine};
use kindling_runtime::Stop;
use rustc_hash::FxHashSet;

use crate::guest::Guest;
use crate::log::DropReason;
use crate::report::Reporter;
use crate::state::{Doomed, ExitKind, InUse, JitState, Pin};
use crate::trace::{ExitId, KeyId, TraceId, TraceStart};

/// Sweeps within the time that a trace may go unused, if there are few traces.
const SWEEPS_PER_LIFE: u64 = 4;
/// A sweep looks at all the code, so it waits for so large a share of it to be new.
const GROWTH_PER_SWEEP: u64 = 8;
/// Reclaiming costs in step with the live code, so it waits for this many bytes and half as much as that.
const LEAST_RECLAIMED: u64 = 12 << 20;

/// Makes room for a recording. Says whether there is any.
pub fn before_recording(jit: &JitState, guest: &mut Guest) -> bool {
    let longevity = jit.longevity();
    let (clock, count) = {
        let registry = jit.registry.borrow();
        (registry.clock, registry.traces.len() as u64)
    };
    let period = (longevity.min(1000) / SWEEPS_PER_LIFE).max(count / GROWTH_PER_SWEEP);
    let is_crowded = || !jit.may_add_module() && count > 0;
    if clock - jit.swept_at.get() > period || is_crowded() {
        let started = jit.system.now_ms();
        let in_use = in_use(jit, guest);
        let mut registry = jit.registry.borrow_mut();
        registry.note_uses(guest, &in_use);
        let cold = registry.traces.iter().filter(|(_, trace)| clock - trace.used_at > longevity);
        let doomed = registry.doom(cold.map(|(id, _)| (id, DropReason::Cold)).collect());
        drop(registry);
        jit.swept_at.set(clock);
        drop_traces(jit, guest, &in_use, doomed);
        if is_crowded() {
            evict(jit, guest, &in_use);
        }
        let registry = jit.registry.borrow();
        let live_weight: u64 = registry.modules.iter().map(|(_, module)| module.weight).sum();
        let is_due = registry.dead_weight > LEAST_RECLAIMED.max(live_weight / 2);
        drop(registry);
        if is_due {
            reclaim(jit, guest);
        }
        jit.count(|stats| stats.compile_ms += jit.system.now_ms() - started);
    }
    jit.may_add_module()
}

/// If the engine fails at this, it keeps what it has, and is asked again after the next sweep.
fn reclaim(jit: &JitState, guest: &mut Guest) {
    if guest.engine.reclaim().is_ok() {
        jit.registry.borrow_mut().dead_weight = 0;
    }
}

/// The evicted traces wait longer each time, so that code which does not fit settles down.
fn evict(jit: &JitState, guest: &mut Guest, in_use: &InUse) {
    let registry = jit.registry.borrow();
    let traces = registry.least_used();
    let starts = traces.iter().filter_map(|&it| registry.start_of(registry.traces[it].pieces[0]));
    let starts: Vec<TraceStart> = starts.collect();
    let doomed = registry.doom(traces.into_iter().map(|id| (id, DropReason::Crowded)).collect());
    drop(registry);
    starts.into_iter().for_each(|start| jit.back_off(start));
    drop_traces(jit, guest, in_use, doomed);
}

pub fn drop_now(
    jit: &JitState,
    guest: &mut Guest,
    traces: impl IntoIterator<Item = TraceId>,
    reason: DropReason,
) {
    let doomed = jit.registry.borrow().doom(traces.into_iter().map(|id| (id, reason)).collect());
    let in_use = in_use(jit, guest);
    drop_traces(jit, guest, &in_use, doomed);
}

/// Drops one trace at random, for the parameter `stress`.
pub fn drop_any(jit: &JitState, guest: &mut Guest) {
    let count = jit.registry.borrow().traces.len();
    let chosen = jit.registry.borrow().traces.all().get(jit.pick(count + 1)).map(|it| it.0);
    drop_now(jit, guest, chosen, DropReason::Stress);
    if jit.has_mishap() {
        reclaim(jit, guest);
    }
}

/// The collector has marked all that it can reach. Retains the unmarked objects of the traces that
/// are alive by that, and says whether there were any. If not, the other traces are dropped.
pub fn in_collection(jit: &JitState, guest: &mut Guest) -> Result<bool, Stop> {
    let (in_use, registry) = (in_use(jit, guest), jit.registry.borrow());
    let orphans = registry.traces.iter().filter(|(id, trace)| {
        let mut anchors = trace.holdings.anchors.iter();
        !in_use.traces.contains(id) && !anchors.all(|&anchor| is_marked(jit, guest, anchor))
    });
    let doomed = registry.doom(orphans.map(|(id, _)| (id, DropReason::LostObject)).collect());

    let mut needed = FxHashSet::default();
    for (id, trace) in registry.traces.iter() {
        if in_use.traces.contains(&id) || !doomed.contains_key(&id) {
            needed.extend(trace.holdings.objects.iter().chain(&trace.holdings.anchors));
        }
    }
    for &exit in &in_use.exits {
        needed.extend(registry.exits[exit].resume.iter().flat_map(|resume| resume.objects()));
    }
    drop(registry);
    needed.retain(|&object| !is_marked(jit, guest, object));
    for &object in &needed {
        guest.run(Routine::Retain, &[object.into()])?;
    }
    if !needed.is_empty() {
        return Ok(true);
    }
    // The program is paused, and dropping looks at every exit.
    if !doomed.is_empty() {
        drop_traces(jit, guest, &in_use, doomed);
    }
    forget(jit, guest, &in_use, true);
    Ok(false)
}

fn is_marked(jit: &JitState, guest: &mut Guest, object: u32) -> bool {
    jit.constants.is_immortal(object) || guest.flags(object) & header::MARKED != 0
}

fn in_use(jit: &JitState, guest: &mut Guest) -> InUse {
    let (registry, mut in_use) = (jit.registry.borrow(), InUse::default());
    let roots = if registry.modules.len() > 0 { guest.stack_roots() } else { Vec::new() };
    let tokens: FxHashSet<u32> = roots.into_iter().filter(|&word| shadow::is_token(word)).collect();
    let modules = registry.modules.iter().map(|(id, _)| id);
    in_use.modules.extend(modules.filter(|id| tokens.contains(&shadow::token(id.as_u32()))));
    in_use.modules.extend(jit.compiling.borrow().iter().map(|job| job.1));
    for &pin in jit.pins.borrow().iter() {
        match pin {
            Pin::Exit(exit) => in_use.exits.insert(exit),
            Pin::Recording(trace) => in_use.traces.insert(trace),
        };
    }
    registry.complete(in_use)
}

fn drop_traces(jit: &JitState, guest: &mut Guest, in_use: &InUse, doomed: Doomed) {
    let mut registry = jit.registry.borrow_mut();
    registry.disconnect(guest, &doomed, jit.fuse_threshold());
    let mut gone: Vec<TraceId> = doomed.keys().copied().collect();
    gone.retain(|trace| !in_use.traces.contains(trace));
    gone.sort_unstable();
    drop(registry);
    for &trace in &gone {
        if !jit.registry.borrow().traces[trace].pieces.is_empty() {
            Reporter::new(jit).dropped(guest, trace, doomed[&trace]);
            jit.count(|stats| stats.dropped += 1);
        }
    }

    let mut registry = jit.registry.borrow_mut();
    let remains = registry.remove(guest, &gone, in_use);
    remains.slots.iter().for_each(|&slot| guest.engine.free(slot));
    let passed = (0..guest.word(cell::TRACEBACK_LENGTH).min(kindling_abi::TRACEBACK_LIMIT))
        .map(|index| Origin::from_u32(guest.word(cell::TRACEBACK + 4 * index)));
    let passed: Vec<Origin> = passed.collect();
    jit.tracebacks.borrow_mut().release(remains.origins.into_iter(), &passed);
    jit.count(|stats| stats.live_modules = registry.modules.len() as u64);
    drop(registry);
    forget(jit, guest, in_use, false);
}

/// Forgets the keys that nothing needs. `has_marks` says that the unmarked objects are dead.
fn forget(jit: &JitState, guest: &mut Guest, in_use: &InUse, has_marks: bool) {
    let mut registry = jit.registry.borrow_mut();
    let called = |&exit: &ExitId| match registry.exits[exit].kind {
        ExitKind::Call(key) => Some(key),
        _ => None,
    };
    let held = registry.traces.iter().flat_map(|(_, trace)| &trace.holdings.keys).copied();
    let held: FxHashSet<KeyId> = held.chain(in_use.exits.iter().filter_map(called)).collect();
    let (clock, longevity) = (registry.clock, jit.longevity());
    let mut is_alive = |object| !has_marks || is_marked(jit, guest, object);
    let keys = jit.keys.forget(
        |id, key, met_at| {
            held.contains(&id) || clock - met_at <= longevity && key.objects().all(&mut is_alive)
        },
        |exit| registry.exits.contains(exit),
    );
    jit.watches.forget(&mut is_alive, |trace| registry.traces.contains(trace));
    if has_marks {
        jit.constants.forget_dead(&mut is_alive);
    }
    keys.iter().for_each(|(id, key)| registry.remove_key(guest, *id, key));
    jit.count(|stats| stats.live_keys = jit.keys.len() as u64);
}
