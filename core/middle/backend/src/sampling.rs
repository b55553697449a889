//! Counts the program's instructions down for the profiler, which takes its samples where that count
//! runs out. So a sample falls on each stretch of code in proportion to its work.

use cranelift_entity::SecondaryMap;
use kindling_analysis::Effects;
use kindling_ir::sequences::count_work;
use kindling_ir::{Block, Builder, FuncId, Function, Op, Origin, Prim, Service, Terminator, Type};

use crate::{Backend, Helper};

/// The most instructions that one count stands for.
const LONGEST_STRETCH: usize = 12;
/// A copy of two to this power of items is the work of an instruction.
const COPIED_BITS: u64 = 3;

pub fn run(context: &mut Backend) {
    if !context.options.sample {
        return;
    }
    context.each_function(|context, _, function| {
        let sample = sample(context);
        // From the last to the first, since each splits its block.
        for (block, index, origins) in stretches(function).into_iter().rev() {
            let data = &function.blocks[block];
            let inst = data.insts.get(index).map(|&inst| function.insts[inst].clone());
            let origin = inst.as_ref().map_or(data.origin, |inst| inst.origin);
            let builder = &mut Builder::at(function, block, index, origin);
            let mut work = builder.word(origins.len() as u32);
            if let Some(copy) = inst.filter(|inst| matches!(inst.op, Op::CopyItems(_))) {
                let more = builder.prim_with(Prim::UintShr, copy.args[4], COPIED_BITS);
                let more = builder.prim(Prim::IntToWord, &[more]);
                work = builder.prim(Prim::WordAdd, &[work, more]);
            }
            let is_due = count_work(builder, work);
            builder.rarely(is_due, |builder| {
                let at = |eighth: usize| u64::from(origins[origins.len() * eighth / 8].as_u32());
                let pairs = [at(1) << 32 | at(3), at(5) << 32 | at(7)];
                let args = pairs.map(|pair| builder.int(pair as i64));
                builder.effect(Op::Call(sample), &args);
            });
        }
    });
}

/// The places at which to count, each with the origins of the instructions since the last. A stretch
/// goes on into a block that nothing else leads to.
fn stretches(function: &Function) -> Vec<(Block, usize, Vec<Origin>)> {
    let (cfg, mut places) = (function.cfg(), Vec::new());
    let mut carried = SecondaryMap::<Block, Vec<Origin>>::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        let successors = || data.terminator.targets().map(|target| target.block);
        let goes_on = successors().count() > 0
            && successors().all(|it| cfg.predecessors(it).len() == 1 && it != function.entry);
        // Nothing may come between a `try` and its instruction.
        let is_try = matches!(data.terminator, Terminator::Try { .. });
        let last = data.insts.len().saturating_sub(is_try.into());
        let mut work = std::mem::take(&mut carried[block]);
        for index in 0..=last {
            let inst = data.insts.get(index).map(|&inst| &function.insts[inst]);
            work.push(inst.map_or(data.origin, |inst| inst.origin));
            if work.len() >= LONGEST_STRETCH
                || inst.is_some_and(|inst| matches!(inst.op, Op::CopyItems(_)))
                || index == last && !goes_on
            {
                places.push((block, index, std::mem::take(&mut work)));
            }
        }
        successors().for_each(|successor| carried[successor] = work.clone());
    }
    places
}

fn sample(context: &mut Backend) -> FuncId {
    context.helper(
        Helper::Sample,
        (&[Type::Int; 2], None),
        Effects::default(),
        |_, builder, args| {
            let zero = builder.int(0);
            builder.effect(Op::Host(Service::Sample), &[zero, zero, args[0], args[1]]);
            builder.terminate(Terminator::Return(None));
        },
    )
}
