//! Inlines calls, callees first, so that each is judged and copied in its final form.

mod cost;
mod splice;

use cost::Profile;
use cranelift_entity::SecondaryMap;
use kindling_ir::{CallGraph, Function, Program};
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
            let insts = &program.functions[id].insts;
            let callees = calls.iter().filter_map(|&call| insts[call].op.callee());
            let moved: Vec<_> =
                callees.filter(|&callee| context.graph.call_sites(callee) == 1).collect();
            edit(program, id, |function, program| {
                inline_all(function, program, &context.effects, &calls);
                simplify(function, program, context);
            });
            moved.into_iter().for_each(|callee| discard_body(&mut program.functions[callee]));
        }
        profiles[id] = Profile::of(&program.functions[id], context.phase);
    }
    context.graph = CallGraph::new(program);
}

/// Frees a function whose only call has been inlined. Along a chain of calls, each would otherwise
/// keep a copy of all that follow it.
fn discard_body(function: &mut Function) {
    *function = Function::new(function.name.clone(), function.signature.clone(), function.origin);
}
