//! Hands pieces to the engine as modules, and links those in once they are compiled.

use kindling_runtime::Stop;

use crate::compile;
use crate::guest::Guest;
use crate::log::EventKind;
use crate::report::Reporter;
use crate::state::{JitState, Plan};
use crate::trace::PieceId;

/// With the engine further behind, the interpreter would only record what is about to be compiled.
const MAX_BACKLOG: usize = 6;

pub fn start(jit: &JitState, guest: &mut Guest, plan: &Plan) {
    let (started, reporter) = (jit.system.now_ms(), Reporter::new(jit));
    let lowered = compile::lower(jit, plan);
    let number = jit.stats.get().modules + 1;
    let (module, origins) =
        kindling_emit::trace_module(&jit.program, &lowered.functions, number as u32);
    jit.tracebacks.borrow_mut().modules.push(origins);
    let bytes = module.len() as u64;
    reporter.module(plan, &lowered, &module, started);
    // What the coach sees must not depend on how soon the engine is done.
    let in_background = jit.settings.get().background != 0 && !jit.watch().findings;
    let ticket = guest.engine.compile(module, in_background);
    jit.compiling.borrow_mut().push_back((ticket, plan[0][0]));
    jit.count(|stats| {
        (stats.modules, stats.wasm_bytes) = (number, stats.wasm_bytes + bytes);
        stats.compile_ms += jit.system.now_ms() - started;
    });
    if number as i64 == jit.settings.get().max_modules {
        reporter.report(|| EventKind::BudgetSpent { modules: number });
    }
}

/// Installs the modules that are ready, and waits until the `needed` piece has one.
pub fn install(jit: &JitState, guest: &mut Guest, needed: Option<PieceId>) -> Result<(), Stop> {
    loop {
        let Some(&(ticket, piece)) = jit.compiling.borrow().front() else { return Ok(()) };
        let must_wait = jit.compiling.borrow().len() > MAX_BACKLOG
            || needed.is_some_and(|needed| jit.registry.borrow().pieces[needed].slot == 0);
        if !must_wait && !guest.engine.is_compiled(ticket) {
            return Ok(());
        }
        let started = jit.system.now_ms();
        let slot = guest.engine.install(ticket)?;
        jit.compiling.borrow_mut().pop_front();
        jit.registry.borrow_mut().set_slot(guest, piece, slot);
        Reporter::new(jit).installed(started);
        jit.count(|stats| stats.compile_ms += jit.system.now_ms() - started);
    }
}

/// The account of a head has run out: starts a fused module, if the crossings have paid for one.
pub fn fuse(jit: &JitState, guest: &mut Guest, head: PieceId) -> Result<(), Stop> {
    guest.call(jit.codes.glue.poll, &[])?;
    install(jit, guest, None)?;
    let threshold = if jit.has_budget() { jit.fuse_threshold() } else { u32::MAX.into() };
    let compiling: Vec<_> = jit.compiling.borrow().iter().map(|&(_, piece)| piece).collect();
    let plan = jit.registry.borrow_mut().settle_account(guest, head, threshold, &compiling);
    if let Some(plan) = plan {
        jit.count(|stats| stats.fusions += 1);
        start(jit, guest, &plan);
    }
    Ok(())
}
