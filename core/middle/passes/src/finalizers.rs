//! Under the collector, puts the calls that run the finalizers which are due. They are ordinary
//! calls, so every later stage knows what a finalizer can change.
//!
//! They stand after an explicit collection, before the allocation of an object that has a finalizer,
//! and at each *safepoint*: the head of a loop or a recursion of the user's that allocates. **A
//! finalizer runs between two operations of the source, never inside one.** A trace has no
//! safepoints: it leaves for the interpreter when finalizers are due.

use kindling_abi::cell;
use kindling_ir::{
    Block, Builder, Cfg, FuncId, Function, Gc, InstData, Op, Prim, Program, Routine, Signature,
    Storage, Terminator, Type, Value,
};

use crate::graph::{LoopWalker, is_merge_point};
use crate::{WholeProgram, edit};

pub fn place_calls(program: &mut Program, context: &mut WholeProgram) {
    if program.gc() != Gc::Generational || !program.has_finalizers() {
        return;
    }
    let runner = add_runner(program);
    for id in context.graph.bottom_up() {
        if !program.functions[id].hints.raw {
            edit(program, id, |function, program| {
                let safepoints = safepoints(function, id, program, context);
                call_at_collections(function, program, runner);
                safepoints.into_iter().for_each(|block| call_if_due(function, block, runner));
            });
        }
    }
    *context = WholeProgram::new(program, context.phase);
}

fn safepoints(
    function: &Function,
    id: FuncId,
    program: &Program,
    context: &WholeProgram,
) -> Vec<Block> {
    let is_users = program.is_users(function.origin);
    let (cfg, mut loops) = (function.cfg(), LoopWalker::default());
    let collects = |block: Block| {
        let mut insts = function.blocks[block].insts.iter();
        insts.any(|&inst| context.effects.collects(function.insts[inst].op))
    };
    let effects = &context.effects.functions[id];
    let is_safepoint = |&block: &Block| match block {
        _ if is_merge_point(function, block) => true,
        _ if !is_users => false,
        _ if block == function.entry => effects.recursive && effects.collects,
        _ => {
            cfg.is_loop_header(block) && loops.body(function, &cfg, block).into_iter().any(collects)
        }
    };
    cfg.order.iter().copied().filter(is_safepoint).collect()
}

fn call_at_collections(function: &mut Function, program: &Program, runner: FuncId) {
    for block in Cfg::reachable(function) {
        for index in (0..function.blocks[block].insts.len()).rev() {
            let InstData { op, origin, .. } = function.insts[function.blocks[block].insts[index]];
            let index = match op {
                Op::New(layout) if program.layouts[layout].finalizer.is_some() => index,
                Op::Call(callee) if program.functions[callee].hints.collects => index + 1,
                _ => continue,
            };
            Builder::at(function, block, index, origin).effect(Op::Call(runner), &[]);
        }
    }
}

fn call_if_due(function: &mut Function, block: Block, runner: FuncId) {
    let (index, origin) = (is_merge_point(function, block).into(), function.blocks[block].origin);
    let builder = &mut Builder::at(function, block, index, origin);
    let is_jitted = builder.value(Op::WeAreJitted, &[], Type::Word);
    let [test, call] = [builder.add_block(&[]), builder.add_cold_block(&[])];
    let rest = builder.function.split_block(block, builder.index());
    builder.branch(is_jitted, rest, test);
    builder.switch_to(test);
    let is_due = builder.load_cell(Storage::Word, cell::FINALIZERS_DUE);
    builder.branch(is_due, call, rest);
    builder.switch_to(call);
    builder.effect(Op::Call(runner), &[]);
    builder.jump(rest, &[]);
}

fn add_runner(program: &mut Program) -> FuncId {
    let origin = program.synthetic_origin("finalize");
    let mut function = Function::new("<finalize>", Signature::default(), origin);
    (function.hints.dont_inline, function.hints.dont_look_inside) = (true, true);
    let builder = &mut Builder::new(&mut function);
    write_runner(
        builder,
        &finalizers_of(program),
        program.routine(Routine::NextToFinalize),
        |builder, _, next| {
            let dropped = builder.add_cold_block(&[Type::Ref]);
            builder.terminate(Terminator::Try { normal: next.into(), handler: dropped.into() });
            builder.switch_to(dropped);
        },
    );
    program.functions.push(function)
}

/// Each class that has a finalizer, by its number.
pub fn finalizers_of(program: &Program) -> Vec<(i64, FuncId)> {
    let layouts = program.layouts.iter();
    layouts.filter_map(|(id, layout)| Some((id.as_u32().into(), layout.finalizer?))).collect()
}

/// Writes the function that empties the queue, under either policy. Finalizers don't nest.
/// `drop_exception` follows the call for an object, and is given the block that takes the next one.
pub fn write_runner(
    builder: &mut Builder,
    finalizers: &[(i64, FuncId)],
    next_to_finalize: FuncId,
    mut drop_exception: impl FnMut(&mut Builder, Value, Block),
) {
    let [begin, next, dispatch, finish, done] = [(); 5].map(|()| builder.add_block(&[]));
    let (zero, one) = (builder.word(0), builder.word(1));
    let is_nested = builder.load_cell(Storage::Word, cell::FINALIZING);
    builder.branch(is_nested, done, begin);
    builder.switch_to(begin);
    builder.store_cell(Storage::Word, cell::FINALIZING, one);
    builder.jump(next, &[]);

    builder.switch_to(next);
    let address = builder.value(Op::Call(next_to_finalize), &[], Type::Int);
    let is_empty = builder.prim_with(Prim::IntEq, address, 0);
    builder.branch(is_empty, finish, dispatch);

    builder.switch_to(dispatch);
    let object = builder.decode_bits(address, Type::Ref);
    let class = builder.value(Op::ClassOf, &[object], Type::Word);
    let value = builder.encode_bits(class);
    let mut cases = Vec::new();
    for &(class, finalizer) in finalizers {
        let case = builder.add_block(&[]);
        builder.switch_to(case);
        builder.effect(Op::Call(finalizer), &[object]);
        drop_exception(builder, object, next);
        builder.jump(next, &[]);
        cases.push((class, case.into()));
    }
    builder.switch_to(dispatch);
    builder.terminate(Terminator::Switch { value, cases, default: next.into() });

    builder.switch_to(finish);
    builder.store_cell(Storage::Word, cell::FINALIZING, zero);
    builder.jump(done, &[]);
    builder.switch_to(done);
    builder.terminate(Terminator::Return(None));
}
