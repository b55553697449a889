//! The JIT's share of translation.
//!
//! In: the lowered program. Out: [`JitCodes`], the functions that the JIT may interpret, and a
//! program with no JIT op left in it, which counts at its merge points and enters compiled code.

mod assertions;
mod codewriter;
mod glue;
mod greens;
mod hints;
mod jitcode;
mod portal;

pub use glue::{Glue, HOT, green_bucket, record};
pub use hints::invalidate_if_watched;
pub use jitcode::{CallClass, JitCode, JitCodes, Place, Portal};
pub use portal::split_portals;

use crate::ir::Program;

/// Takes the jitcodes, if the JIT is enabled and the program has a portal, and then gives each JIT
/// op its meaning for the compiled program.
pub fn link(program: &mut Program, enabled: bool) -> Option<JitCodes> {
    let portals = portal::find_portals(program);
    if !enabled || portals.is_empty() {
        // With no JIT to take over, the interpreter is where the time goes.
        portals.values().for_each(|portal| program.functions[portal.function].hints.hot = true);
        hints::lower_hints(program, false);
        return None;
    }
    let draft = codewriter::write(program, &portals);
    // A call that leads back to a portal keeps the interpreter at work under the traces.
    for &callee in &draft.residual {
        program.functions[callee].hints.hot |= draft.effects.functions[callee].enters_portal;
    }
    for portal in portals.values() {
        hints::force_at_header(program, portal);
    }
    hints::lower_hints(program, true);
    let glue = glue::build(program, &portals, &draft);
    Some(JitCodes::new(draft, portals, glue))
}
