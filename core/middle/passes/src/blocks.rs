//! Skips empty blocks and those that only fail, and joins a block to the only one that jumps to it.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use kindling_ir::{
    Block, Builder, Cfg, Const, Function, InstData, Op, Prim, Target, Terminator, Type, Value,
};

use crate::aliases::Aliases;
use crate::graph::{drop_handler, is_merge_point};

pub fn straighten(function: &mut Function, order: &[Block]) {
    if order.len() > 1 {
        skip_empty(function, order);
        join(function);
    }
}

fn skip_empty(function: &mut Function, order: &[Block]) {
    let skippable = skippable(function, order);
    // Successors first, so that one step passes a whole chain.
    for &block in order.iter().rev() {
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        for target in terminator.targets_mut().filter(|it| skippable.contains(it.block.index())) {
            skip(function, target);
        }
        match &mut terminator {
            Terminator::Branch { yes, no, .. } if yes == no => {
                terminator = Terminator::Jump(yes.clone());
            }
            Terminator::Branch { condition, yes, no } => {
                if let Some(onward) = branch_to_check(function, block, *condition, yes, no) {
                    terminator = Terminator::Jump(onward.clone());
                }
            }
            Terminator::Switch { cases, default, .. } => {
                cases.retain(|(_, target)| target != default);
                if cases.is_empty() {
                    terminator = Terminator::Jump(default.clone());
                }
            }
            Terminator::Try { handler, .. } if only_raises_again(function, handler.block) => {
                drop_handler(&mut terminator);
            }
            _ => {}
        }
        function.blocks[block].terminator = terminator;
    }
}

/// The empty blocks whose parameters no other block uses.
fn skippable(function: &Function, order: &[Block]) -> FixedBitSet {
    let mut skippable = FixedBitSet::with_capacity(function.blocks.len());
    let mut homes = Vec::new();
    for &block in order {
        let data = &function.blocks[block];
        if data.insts.is_empty() && block != function.entry {
            skippable.insert(block.index());
            if !data.params.is_empty() && matches!(data.terminator, Terminator::Jump(_)) {
                homes.resize(function.value_count(), None);
                data.params.iter().for_each(|param| homes[param.index()] = Some(block));
            } else if !data.params.is_empty() {
                skippable.remove(block.index());
            }
        }
        if homes.is_empty() {
            continue;
        }
        let args = data.insts.iter().flat_map(|&inst| function.insts[inst].args.iter().copied());
        args.chain(data.terminator.uses()).for_each(|value| {
            if let Some(home) = homes[value.index()].filter(|&home| home != block) {
                skippable.remove(home.index());
            }
        });
    }
    skippable
}

fn skip(function: &Function, target: &mut Target) {
    let empty = &function.blocks[target.block];
    let (Terminator::Jump(next), []) = (&empty.terminator, &empty.insts[..]) else { return };
    // The exception that a `try` gives can only be handed on as the first parameter again.
    let (exception, params) = empty.params.split_at(empty.params.len() - target.args.len());
    if let Some(rest) = next.args.strip_prefix(exception)
        && !rest.iter().any(|arg| exception.contains(arg))
    {
        let given = |arg| params.iter().position(|it| it == arg).map(|at| target.args[at]);
        let args = rest.iter().map(|arg| given(arg).unwrap_or(*arg)).collect();
        *target = Target { block: next.block, args };
    }
}

/// Makes a check of a branch whose one side only fails, as an `assert` does, and gives the other.
fn branch_to_check<'t>(
    function: &mut Function,
    block: Block,
    condition: Value,
    yes: &'t Target,
    no: &'t Target,
) -> Option<&'t Target> {
    let failure = |target: &Target| {
        let data = &function.blocks[target.block];
        let &[only] = &data.insts[..] else { return None };
        let InstData { op: Op::Check(fault), ref args, origin, .. } = function.insts[only] else {
            return None;
        };
        // A trace would have to build an object for a check to name it, where a guard need not.
        let is_cheap = |&detail: &Value| {
            (function.ty(detail) != Type::Ref || function.as_const(detail).is_some())
                && !data.params.contains(&detail)
        };
        let never_holds = function.as_const(args[0]) == Some(Const::bool(false));
        (never_holds && args.iter().all(is_cheap)).then(|| (fault, args[1..].to_vec(), origin))
    };
    let (if_true, if_false) = (failure(yes), failure(no));
    let fails_if_false = if_false.is_some();
    let (fault, details, origin) = if_false.or(if_true)?;
    let mut builder = Builder::at(function, block, function.blocks[block].insts.len(), origin);
    let holds = if fails_if_false { condition } else { builder.prim(Prim::Not, &[condition]) };
    builder.check_with(fault, holds, &details);
    Some(if fails_if_false { yes } else { no })
}

fn only_raises_again(function: &Function, handler: Block) -> bool {
    let handler = &function.blocks[handler];
    let last = match &handler.terminator {
        Terminator::Jump(next) if next.args.is_empty() => &function.blocks[next.block],
        _ => handler,
    };
    let is_empty = handler.insts.is_empty() && last.insts.is_empty();
    is_empty && last.terminator == Terminator::Raise(handler.params[0])
}

fn join(function: &mut Function) {
    let blocks = Cfg::reachable(function);
    let mut edges = vec![0u32; function.blocks.len()];
    for &block in &blocks {
        function.blocks[block].terminator.targets().for_each(|it| edges[it.block.index()] += 1);
    }
    let mut aliases = Aliases::default();
    for &block in &blocks {
        while let Terminator::Jump(target) = &function.blocks[block].terminator
            && edges[target.block.index()] == 1
            && !is_merge_point(function, target.block)
        {
            for (&param, &arg) in function.blocks[target.block].params.iter().zip(&target.args) {
                aliases.set(param, arg);
            }
            let next = target.block;
            let next = &mut function.blocks[next];
            let (insts, origin) = (std::mem::take(&mut next.insts), next.origin);
            let terminator = std::mem::take(&mut next.terminator);
            let data = &mut function.blocks[block];
            data.insts.extend(insts);
            (data.terminator, data.origin) = (terminator, origin);
        }
    }
    aliases.apply(function, &blocks);
}
