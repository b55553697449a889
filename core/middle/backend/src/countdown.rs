//! Counts loop iterations and recursive calls down, so that no program runs long without the host
//! getting a turn.

use kindling_abi::cell;
use kindling_analysis::Effects;
use kindling_ir::{Builder, FuncId, Op, Prim, Service, Storage, Terminator};

use crate::{Backend, Helper};

pub fn run(context: &mut Backend) {
    if !context.options.poll {
        return;
    }
    context.each_function(|context, id, function| {
        let cfg = function.cfg();
        let recursive = context.effects.functions[id].recursive.then_some(function.entry);
        let headers = cfg.order.iter().copied().filter(|&block| cfg.is_loop_header(block));
        for block in headers.chain(recursive) {
            let origin = function.blocks[block].origin;
            let builder = &mut Builder::at(function, block, 0, origin);
            let count = builder.load_cell(Storage::Word, cell::COUNTDOWN);
            let count = builder.prim_with(Prim::WordSub, count, 1);
            builder.store_cell(Storage::Word, cell::COUNTDOWN, count);
            let is_due = builder.prim(Prim::Not, &[count]);
            builder.rarely(is_due, |builder| builder.effect(Op::Call(poll(context)), &[]));
        }
    });
}

/// The helper that visits the host, which rewinds the countdown.
pub fn poll(context: &mut Backend) -> FuncId {
    context.helper(Helper::Poll, (&[], None), Effects::default(), |_, builder, _| {
        builder.effect(Op::Host(Service::Poll), &[]);
        builder.terminate(Terminator::Return(None));
    })
}
