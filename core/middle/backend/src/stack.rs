//! Makes each recursive function raise `StackOverflow` when the shadow stack is full. The `roots`
//! pass makes its frame there large enough to stand for its frame on the engine's stack.

use kindling_abi::cell;
use kindling_ir::sequences::ask_for_more_stack;
use kindling_ir::{Builder, Const, Prim, Storage, Terminator};

use crate::Backend;

pub fn run(context: &mut Backend) {
    context.each_function(|context, id, function| {
        if !context.effects.functions[id].recursive {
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
