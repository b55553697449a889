//! Makes each recursive function raise `StackOverflow` when the shadow stack is full. The `roots`
//! pass makes its frame there large enough to stand for its frame on the engine's stack.

use super::Context;
use crate::abi::cell;
use crate::ir::{Block, Builder, Const, Op, Prim, Program, Service, Storage, Terminator, Type};

pub fn run(context: &mut Context) {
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
        ask_for_more(builder, context.program, rest);
        let exception = builder.constant(Const::object(context.program.stack_overflow));
        builder.terminate(Terminator::Raise(exception));
    });
}

/// Goes to `granted` if the host raises the limit. Only the hosts that poll have small stacks, and
/// for the others this call would cost registers.
pub fn ask_for_more(builder: &mut Builder, program: &Program, granted: Block) {
    if program.polls {
        let answer = builder.value(Op::Host(Service::MoreStack), &[], Type::Int);
        let (is_granted, refused) =
            (builder.prim(Prim::IntToWord, &[answer]), builder.add_cold_block(&[]));
        builder.branch(is_granted, granted, refused);
        builder.switch_to(refused);
    }
}
