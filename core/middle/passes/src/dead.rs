//! Removes the instructions and block parameters that nothing with an effect depends on.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use kindling_ir::{Block, Function, Inst, InstData, Op, Program, Purity, Terminator, Value};

use crate::graph::{Incoming, argument, drop_handler, is_merge_point};

#[derive(Clone, Copy)]
enum Producer {
    /// A constant, a parameter of the function, or a value whose inputs are already marked.
    Settled,
    Inst(Inst),
    Param(Block, u32),
}

pub fn remove(function: &mut Function, program: &Program, order: &[Block]) {
    let live = live_values(function, program, order);
    let is_live = |value: &Value| live.contains(value.index());
    for &block in order {
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        for target in terminator.targets_mut().filter(|target| !target.args.is_empty()) {
            let params = &function.blocks[target.block].params;
            let mut params = params[params.len() - target.args.len()..].iter();
            target.args.retain(|_| params.next().is_some_and(is_live));
        }
        let data = &mut function.blocks[block];
        let last = data.insts.last().copied();
        data.insts.retain(|&inst| {
            let inst = &function.insts[inst];
            inst.result.as_ref().map_or_else(|| has_effect(inst, program), is_live)
        });
        if data.insts.last().copied() != last {
            drop_handler(&mut terminator);
        }
        data.terminator = terminator;
    }
    for &block in &order[1..] {
        function.blocks[block].params.retain(is_live);
    }
}

fn has_effect(inst: &InstData, program: &Program) -> bool {
    match inst.op {
        Op::New(layout) => program.layouts[layout].needs_registration(),
        Op::Host(service) => !service.is_pure(),
        op => program.purity(op) == Purity::Effectful,
    }
}

fn live_values(function: &Function, program: &Program, order: &[Block]) -> FixedBitSet {
    let mut sources = vec![Producer::Settled; function.value_count()];
    let mut needed: Vec<Value> = Vec::with_capacity(64);
    for &block in order {
        let data = &function.blocks[block];
        for (position, param) in data.params.iter().enumerate() {
            sources[param.index()] = Producer::Param(block, position as u32);
        }
        if is_merge_point(function, block) {
            needed.extend(&data.params);
        }
        for &id in &data.insts {
            let inst = &function.insts[id];
            if has_effect(inst, program) {
                needed.extend(inst.args.iter().chain(&inst.result));
            } else if let Some(result) = inst.result {
                sources[result.index()] = Producer::Inst(id);
            }
        }
        needed.extend(data.terminator.operands());
        if let Terminator::Try { handler, .. } = &data.terminator {
            needed.push(function.blocks[handler.block].params[0]);
            // A program may ask for a huge array only to see whether it gets one.
            let tried = data.insts.last().map(|&inst| &function.insts[inst]);
            needed.extend(
                tried.filter(|it| matches!(it.op, Op::NewArray(_))).and_then(|it| it.result),
            );
        }
    }
    let incoming = Incoming::new(function, order);
    let mut live = FixedBitSet::with_capacity(sources.len());
    while let Some(value) = needed.pop() {
        live.insert(value.index());
        match std::mem::replace(&mut sources[value.index()], Producer::Settled) {
            Producer::Settled => {}
            Producer::Inst(inst) => needed.extend(&function.insts[inst].args),
            Producer::Param(block, position) => needed.extend(
                incoming.of(block).filter_map(|edge| argument(function, edge, position as usize)),
            ),
        }
    }
    live
}
