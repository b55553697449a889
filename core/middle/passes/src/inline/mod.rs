//! Inlines calls, callees first, so that each is judged and copied in its final form.

mod cost;
mod splice;

use cost::Profile;
use cranelift_entity::SecondaryMap;
use kindling_ir::{CallGraph, Program};
pub use splice::inline_all;

use crate::{Phase, WholeProgram, edit, simplify};

pub fn run(program: &mut Program, context: &mut WholeProgram) {
    if context.phase == Phase::Program {
        // Folding has removed the calls that only the JIT makes.
        context.graph = CallGraph::new(program);
    }
    // A function has no profile until it is done, so a cycle of calls is never followed round.
    let mut profiles = SecondaryMap::with_capacity(program.functions.len());
    for id in context.graph.direct_callees_first() {
        let calls = cost::choose(program, id, &profiles, context);
        if !calls.is_empty() || !program.functions[id].is_settled {
            edit(program, id, |function, program| {
                inline_all(function, program, &context.effects, &calls);
                simplify(function, program, context);
            });
        }
        profiles[id] = Profile::of(&program.functions[id], context.phase);
    }
    context.graph = CallGraph::new(program);
}
