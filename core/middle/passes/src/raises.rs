//! Marks where each exception starts, since inlining turns a `raise` under a handler into a jump.
//! From then on a `raise` with no mark before it passes an exception on.

use cranelift_entity::EntitySet;
use kindling_ir::{Builder, CallGraph, Cfg, Function, Op, Program, Terminator, Type};

/// Marks where each exception starts. It runs before the first phase, for a program that is to show
/// tracebacks.
pub fn mark_raises(program: &mut Program) {
    CallGraph::new(program).bottom_up().for_each(|id| mark(&mut program.functions[id]));
}

fn mark(function: &mut Function) {
    let mut caught = EntitySet::new();
    for block in Cfg::reverse_postorder(function) {
        let data = &function.blocks[block];
        if let Terminator::Try { handler, .. } = &data.terminator {
            caught.insert(function.blocks[handler.block].params[0]);
        }
        for target in data.terminator.targets() {
            let params = function.blocks[target.block].params.iter().rev();
            for (&param, &arg) in params.zip(target.args.iter().rev()) {
                if caught.contains(arg) {
                    caught.insert(param);
                }
            }
        }
        if let Terminator::Raise(exception) = data.terminator
            && !caught.contains(exception)
        {
            let (index, origin) = (data.insts.len(), data.origin);
            let builder = &mut Builder::at(function, block, index, origin);
            let class = builder.value(Op::ClassOf, &[exception], Type::Word);
            builder.effect(Op::Raising, &[class]);
        }
    }
}
