//! Finds the ops whose results nothing needs.

use kindling_analysis::Raises;
use kindling_ir::{Op, Purity};
use kindling_jitcodes::CallClass;
use rustc_hash::FxHashSet;

use crate::program::JitProgram;
use crate::trace::{Optimized, TraceOp, Var};

pub(super) struct Marks {
    /// Whether each op is needed.
    pub needed: Vec<bool>,
    pub live_at_entry: FxHashSet<Var>,
}

pub(super) fn mark(
    context: JitProgram,
    ops: &[Optimized],
    roots: impl Iterator<Item = Var>,
) -> Marks {
    let mut live: FxHashSet<Var> = roots.collect();
    let mut needed = vec![false; ops.len()];
    let mut end = ops.len();
    while end > 0 {
        let is_dead = |op: &Optimized| {
            is_removable(context, op) && op.step.result.is_none_or(|var| !live.contains(&var))
        };
        // The test for running out of memory goes with the call that it follows.
        if let [.., call, raised, guard] = &ops[..end]
            && (raised.step.kind, guard.step.kind) == (TraceOp::Raised, TraceOp::Guard(false))
            && matches!(call.step.kind, TraceOp::Ir(Op::Call(_) | Op::NewArray(_)))
            && is_dead(call)
            && !guard.uses().any(|var| Some(var) == call.step.result)
        {
            end -= 3;
            continue;
        }
        end -= 1;
        let op = &ops[end];
        if !is_dead(op) {
            needed[end] = true;
            op.step.result.map(|var| live.remove(&var));
            live.extend(op.uses());
        }
    }
    Marks { needed, live_at_entry: live }
}

fn is_removable(context: JitProgram, op: &Optimized) -> bool {
    match op.step.kind {
        TraceOp::Ir(Op::Call(callee)) => {
            context.codes.class(callee) == CallClass::Elidable
                && context.codes.effects(callee).raises < Raises::Anything
                && op.suspension.is_none()
        }
        TraceOp::Ir(Op::New(layout)) => !context.program.layouts[layout].needs_registration(),
        TraceOp::Ir(op) => op.purity() != Purity::Effectful,
        kind => matches!(kind, TraceOp::Invalidated(_)),
    }
}
