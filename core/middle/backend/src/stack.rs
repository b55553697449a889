//! Makes each recursive function raise `StackOverflow` when the shadow stack is full. The `roots`
//! pass makes its frame there large enough to stand for its frame on the engine's stack.

use kindling_abi::cell;
use kindling_ir::sequences::ask_for_more_stack;
use kindling_ir::{Builder, Const, Function, Prim, Storage, Terminator};

use crate::Backend;

pub fn run(context: &mut Backend) {
    context.each_function(|context, id, function| {
        if !context.effects.functions[id].recursive || only_jumps_back(context, function) {
            return;
        }
        let rest = function.split_block(function.entry, 0);
        let builder = &mut Builder::new(function);
        let top = builder.load_cell(Storage::Word, cell::SHADOW_TOP);
        let limit = builder.load_cell(Storage::Word, cell::SHADOW_LIMIT);
        let is_full = builder.prim(Prim::WordLt, &[limit, top]);
        let overflow = builder.add_cold_block(&[]);
        builder.branch(is_full, overflow, rest);
        builder.switch_to(overflow);
        ask_for_more_stack(builder, context.program, rest);
        let exception = builder.constant(Const::object(context.program.stack_overflow));
        builder.terminate(Terminator::Raise(exception));
    });
}

/// Whether the function has left the stack before any call that may lead back to it.
fn only_jumps_back(context: &Backend, function: &Function) -> bool {
    let may_return_here =
        |op| context.effects.of_op(op).is_some_and(|it| it.recursive || it.enters_portal);
    let order = &function.cfg().order;
    let mut insts = order.iter().flat_map(|&block| &function.blocks[block].insts);
    function.hints.untraced && !insts.any(|&inst| may_return_here(function.insts[inst].op))
}
