//! Runs the finalizers that are due, which the run time itself only queues. Under the collector that
//! is after each explicit collection, and before each allocation of an object that has one, so that
//! their queue stays short. Under reference counting it is at each `finalize`.

use super::Policy;
use crate::abi::cell;
use crate::analysis::Effects;
use crate::backend::Context;
use crate::ir::{Builder, Cfg, FuncId, Gc, InstData, Op, Prim, Routine, Storage, Terminator, Type};

pub fn run<P: Policy>(context: &mut Context) {
    if context.program.layouts.values().all(|layout| layout.finalizer.is_none()) {
        return;
    }
    let finalize = helper::<P>(context);
    context.each_function(|context, _, function| {
        let program = &*context.program;
        for block in Cfg::reachable(function) {
            for index in (0..function.blocks[block].insts.len()).rev() {
                let InstData { op, origin, .. } =
                    function.insts[function.blocks[block].insts[index]];
                let index = match op {
                    Op::Finalize => {
                        function.blocks[block].insts.remove(index);
                        let builder = &mut Builder::at(function, block, index, origin);
                        let is_due = builder.load_cell(Storage::Word, cell::FINALIZERS_DUE);
                        builder.rarely(is_due, |builder| builder.effect(Op::Call(finalize), &[]));
                        continue;
                    }
                    _ if context.gc == Gc::Refcount => continue,
                    Op::New(layout) if program.layouts[layout].finalizer.is_some() => index,
                    Op::Call(callee) if program.functions[callee].hints.collects => index + 1,
                    _ => continue,
                };
                Builder::at(function, block, index, origin).effect(Op::Call(finalize), &[]);
            }
        }
    });
}

/// Finalizers don't nest, and what one raises is dropped.
fn helper<P: Policy>(context: &mut Context) -> FuncId {
    let effects = Effects { collects: true, ..Effects::default() };
    context.helper("finalize", (&[], None), effects, |context, builder, _| {
        let [begin, next, dispatch, finish, done] = [(); 5].map(|()| builder.add_block(&[]));
        let (zero, one) = (builder.word(0), builder.word(1));
        let is_nested = builder.load_cell(Storage::Word, cell::FINALIZING);
        builder.branch(is_nested, done, begin);
        builder.switch_to(begin);
        builder.store_cell(Storage::Word, cell::FINALIZING, one);
        builder.jump(next, &[]);

        builder.switch_to(next);
        builder.store_cell(Storage::Word, cell::EXCEPTION, zero);
        let address = context.call_routine(builder, Routine::NextToFinalize, &[]);
        let is_empty = builder.prim_with(Prim::IntEq, address, 0);
        builder.branch(is_empty, finish, dispatch);

        builder.switch_to(dispatch);
        let object = builder.decode_bits(address, Type::Ref);
        let class = builder.value(Op::ClassOf, &[object], Type::Word);
        let value = builder.encode_bits(class);
        let mut cases = Vec::new();
        for id in context.program.layouts.keys() {
            let Some(finalizer) = context.program.layouts[id].finalizer else { continue };
            let case = builder.add_block(&[]);
            builder.switch_to(case);
            builder.effect(Op::Call(finalizer), &[object]);
            P::after_finalizer(context, builder, object);
            builder.jump(next, &[]);
            cases.push((id.as_u32().into(), case.into()));
        }
        builder.switch_to(dispatch);
        builder.terminate(Terminator::Switch { value, cases, default: next.into() });

        builder.switch_to(finish);
        builder.store_cell(Storage::Word, cell::FINALIZING, zero);
        builder.jump(done, &[]);
        builder.switch_to(done);
        builder.terminate(Terminator::Return(None));
    })
}
