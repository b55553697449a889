//! Builds the two functions that a host calls: `start`, which sets up the heap, and `invoke`, which
//! then runs `main` as often as the host likes.

use kindling_abi::{cell, link};
use kindling_analysis::Effects;
use kindling_ir::{Const, FuncId, Op, Prim, Routine, Storage, Terminator, Type};

use crate::{Backend, Helper, countdown, gc};

pub fn run(context: &mut Backend) {
    let Some(main) = context.program.main else { return };
    context.program.start = Some(start(context));
    context.program.invoke = Some(invoke(context, main));
}

fn invoke(context: &mut Backend, main: FuncId) -> FuncId {
    let signature = (&[Type::Int][..], Some(Type::Int));
    context.helper(Helper::Invoke, signature, Effects::default(), |context, builder, params| {
        if let Some(for_jit) = context.program.invoke {
            let is_main = builder.prim_with(Prim::IntEq, params[0], link::MAIN_HANDLE);
            let (to_main, to_other) = (builder.add_cold_block(&[]), builder.add_block(&[]));
            builder.branch(is_main, to_main, to_other);
            builder.switch_to(to_other);
            builder.terminate(Terminator::TailCall { callee: for_jit, args: params.into() });
            builder.switch_to(to_main);
        }
        let status = builder.value(Op::Call(main), &[], Type::Int);
        builder.terminate(Terminator::Return(Some(status)));
    })
}

fn start(context: &mut Backend) -> FuncId {
    let cells = [
        (cell::TYPE_TABLE, gc::tables::types(context.program)),
        (cell::PREBUILT_ROOTS, gc::tables::prebuilt_roots(context.program)),
        (cell::IMAGE_END, context.program.image.end()),
    ];
    let signature = (&[][..], Some(Type::Int));
    context.helper(Helper::Start, signature, Effects::default(), |context, builder, _| {
        for (cell, value) in cells {
            let value = builder.word(value);
            builder.store_cell(Storage::Word, cell, value);
        }
        let no_length = builder.int(-1);
        builder.store_cell(Storage::I64, cell::DETAILS + 8, no_length);
        if context.options.poll {
            builder.effect(Op::Call(countdown::poll(context)), &[]);
        }
        let outcome = context.call_routine(builder, Routine::Setup, &[]);
        let has_failed = builder.prim_with(Prim::IntEq, outcome, 0);
        let (failure, success) = (builder.add_cold_block(&[]), builder.add_block(&[]));
        builder.branch(has_failed, failure, success);

        builder.switch_to(failure);
        let exception = builder.constant(Const::object(context.program.memory_error));
        builder.store_cell(Storage::Ref, cell::EXCEPTION, exception);
        builder.terminate(Terminator::Return(Some(outcome)));

        builder.switch_to(success);
        let [limit, withheld] = [cell::SHADOW_LIMIT, cell::STACK_WITHHELD]
            .map(|cell| builder.load_cell(Storage::Word, cell));
        let limit = builder.prim(Prim::WordSub, &[limit, withheld]);
        builder.store_cell(Storage::Word, cell::SHADOW_LIMIT, limit);
        builder.terminate(Terminator::Return(Some(outcome)));
    })
}
