//! The JIT's share of translation.
//!
//! In: the lowered program. Out: [`JitCodes`], the functions that the JIT may interpret, and a
//! program with no JIT op left in it, which counts at its merge points and enters compiled code.

mod assertions;
mod calls;
mod glue;
mod greens;
mod lookup;
mod portal;
mod virtualizable;

use kindling_ir::Program;
use kindling_jitcodes::JitCodes;
use kindling_passes::lower_jit_ops;
pub use portal::split_portals;

/// Takes the jitcodes, if the JIT is enabled and the program has a portal, and then gives each JIT
/// op its meaning for the compiled program.
pub fn link(program: &mut Program, enabled: bool) -> Option<JitCodes> {
    let portals = portal::find_portals(program);
    if !enabled || portals.is_empty() {
        // With no JIT to take over, the interpreter is where the time goes.
        portals.values().for_each(|portal| program.functions[portal.function].hints.hot = true);
        lower_jit_ops(program, false);
        return None;
    }
    let calls = calls::classify_from(program, &portals);
    // A call that leads back to a portal keeps the interpreter at work under the traces.
    for &callee in &calls.residual {
        program.functions[callee].hints.hot |= calls.table.effects[callee].enters_portal;
    }
    for portal in portals.values() {
        virtualizable::force_at_header(program, portal);
    }
    lower_jit_ops(program, true);
    let glue = glue::build(program, &portals, &calls);
    Some(JitCodes { calls: calls.table, portals, glue })
}
