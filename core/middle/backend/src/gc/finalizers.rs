//! Under reference counting, runs the finalizers that are due at each `finalize`. The run time
//! itself only queues them.

use kindling_abi::cell;
use kindling_analysis::Effects;
use kindling_ir::{Builder, Cfg, FuncId, Gc, InstData, Op, Routine, Storage};
use kindling_passes::{finalizers_of, write_finalizer_runner};

use super::refcount;
use crate::{Backend, Helper};

pub fn run(context: &mut Backend) {
    if context.gc != Gc::Refcount || !context.has_finalizers {
        return;
    }
    let finalize = helper(context);
    context.each_function(|_, _, function| {
        for block in Cfg::reachable(function) {
            for index in (0..function.blocks[block].insts.len()).rev() {
                let InstData { op, origin, .. } =
                    function.insts[function.blocks[block].insts[index]];
                if op == Op::Finalize {
                    function.blocks[block].insts.remove(index);
                    let builder = &mut Builder::at(function, block, index, origin);
                    let is_due = builder.load_cell(Storage::Word, cell::FINALIZERS_DUE);
                    builder.rarely(is_due, |builder| builder.effect(Op::Call(finalize), &[]));
                }
            }
        }
    });
}

/// The queue's reference to each object ends with its finalizer, and so does what that raises.
fn helper(context: &mut Backend) -> FuncId {
    let effects = Effects { collects: true, external: true, ..Effects::default() };
    context.helper(Helper::Finalize, (&[], None), effects, |context, builder, _| {
        let release = refcount::helpers(context).release;
        let next = context.program.routine(Routine::NextToFinalize);
        write_finalizer_runner(
            builder,
            &finalizers_of(context.program),
            next,
            |builder, object, _| {
                let (exception, null) =
                    (builder.load_cell(Storage::Ref, cell::EXCEPTION), builder.null());
                [exception, object]
                    .into_iter()
                    .for_each(|it| builder.effect(Op::Call(release), &[it]));
                builder.store_cell(Storage::Ref, cell::EXCEPTION, null);
            },
        );
    })
}
