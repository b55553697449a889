//! Hands pieces to the engine as modules, and links those in once they are compiled.

use kindling_runtime::{Stop, Ticket};

use crate::compile::{self, TooLarge};
use crate::guest::Guest;
use crate::log::{AbortReason, EventKind};
use crate::report::Reporter;
use crate::state::{JitState, Module, Plan};
use crate::trace::{ModuleId, PieceId};

/// With the engine further behind, the interpreter would only record what is about to be compiled.
const MAX_BACKLOG: usize = 6;
/// What a module takes in Wasmtime: its pages, its instance and its machine code.
const LEAST_WEIGHT: u64 = 20 << 10;
const WEIGHT_PER_BYTE: u64 = 6;

pub fn start(jit: &JitState, guest: &mut Guest, plan: &Plan) {
    let (started, reporter) = (jit.system.now_ms(), Reporter::new(jit));
    let id = jit.registry.borrow().modules.next_key();
    let mut module = Module { pieces: plan.concat(), ..Module::default() };
    let (registry, is_profiled) = (jit.registry.borrow(), guest.engine.is_profiled());
    let emitted = jit.isolated(guest.engine.isolation(), || {
        let lowered = compile::lower(jit, &registry, plan, id, is_profiled)?;
        Ok((kindling_emit::trace_module(&jit.program, &lowered.functions, id.as_u32()), lowered))
    });
    drop(registry);
    let ticket = match emitted {
        Some(Ok(((bytes, origins), lowered))) => {
            reporter.module(id, plan, &lowered, &bytes, started);
            jit.count(|stats| stats.wasm_bytes += bytes.len() as u64);
            module.weight = LEAST_WEIGHT + WEIGHT_PER_BYTE * bytes.len() as u64;
            (module.origins, module.suspended_calls) = (origins, lowered.suspended_calls);
            Ok(guest.engine.compile(bytes, jit.is_timed()))
        }
        Some(Err(TooLarge)) => Err("its code is too large".to_owned()),
        None => Err(AbortReason::Defect.to_string()),
    };
    jit.registry.borrow_mut().modules.push(module);
    jit.compiling.borrow_mut().push_back((ticket, id));
    let modules = jit.registry.borrow().modules.len() as u64;
    jit.count(|stats| {
        stats.modules += 1;
        (stats.live_modules, stats.live_keys) = (modules, jit.keys.len() as u64);
        stats.compile_ms += jit.system.now_ms() - started;
    });
    if !jit.may_add_module() && !jit.was_crowded.replace(true) {
        reporter.report(|| EventKind::BudgetSpent { modules });
    }
}

/// Installs the modules that are ready, and waits until the `needed` piece has one.
///
/// Modules are installed in order, and a piece comes after the one that it jumps to. So code that
/// runs never jumps to a piece that has failed.
pub fn install(jit: &JitState, guest: &mut Guest, needed: Option<PieceId>) {
    loop {
        let Some((ticket, module)) = jit.compiling.borrow().front().cloned() else { return };
        let must_wait = jit.compiling.borrow().len() > MAX_BACKLOG
            || needed.is_some_and(|needed| jit.registry.borrow().pieces[needed].slot == 0);
        if !must_wait && ticket.as_ref().is_ok_and(|&ticket| !guest.engine.is_compiled(ticket)) {
            return;
        }
        let (started, reporter) = (jit.system.now_ms(), Reporter::new(jit));
        let piece = entry_of(jit, module);
        let slot = ticket.and_then(|ticket| link(jit, guest, ticket, piece));
        jit.compiling.borrow_mut().pop_front();
        match slot {
            Ok(slot) => {
                jit.registry.borrow_mut().install(guest, module, slot);
                reporter.installed(module, started);
            }
            Err(reason) => {
                reporter.failed(module, reason);
                give_up(jit, guest, piece);
            }
        }
        jit.count(|stats| stats.compile_ms += jit.system.now_ms() - started);
    }
}

/// Gives the module's slot in the table, or why it is not to be used.
fn link(jit: &JitState, guest: &mut Guest, ticket: Ticket, piece: PieceId) -> Result<u32, String> {
    let mut registry = jit.registry.borrow_mut();
    let slot = guest.engine.install(ticket, registry.free_slots.last().copied());
    let slot = slot.map_err(|stop| match stop {
        Stop::Engine(reason) => reason,
        other => format!("{other:?}"),
    })?;
    let objection = if jit.has_mishap() {
        "the parameter `stress` has made it fail"
    } else if registry.is_stranded(piece) {
        "the code that it jumps to has failed"
    } else {
        registry.free_slots.pop();
        return Ok(slot);
    };
    guest.engine.free(slot);
    if registry.free_slots.is_empty() {
        registry.free_slots.push(slot);
    }
    Err(objection.to_owned())
}

fn entry_of(jit: &JitState, module: ModuleId) -> PieceId {
    jit.registry.borrow().modules[module].pieces[0]
}

/// A piece keeps the code that it had before a fused module failed. One with none is dropped.
fn give_up(jit: &JitState, guest: &mut Guest, piece: PieceId) {
    if jit.registry.borrow().pieces[piece].slot == 0 {
        let start = jit.registry.borrow_mut().fail(guest, piece);
        start.into_iter().for_each(|start| jit.back_off(start));
    }
}

/// The account of a head has run out: starts a fused module, if the crossings have paid for one.
pub fn fuse(jit: &JitState, guest: &mut Guest, head: PieceId) -> Result<(), Stop> {
    guest.call(jit.codes.glue.poll, &[])?;
    install(jit, guest, None);
    let may_compile = jit.may_add_module() && jit.with_budget(guest, |budget| budget.has_room());
    let threshold = if may_compile { jit.fuse_threshold() } else { u32::MAX.into() };
    let compiling: Vec<_> = jit.compiling.borrow().iter().map(|job| entry_of(jit, job.1)).collect();
    let plan = jit.registry.borrow_mut().settle_account(guest, head, threshold, &compiling);
    if let Some(plan) = plan {
        jit.count(|stats| stats.fusions += 1);
        start(jit, guest, &plan);
    }
    Ok(())
}
