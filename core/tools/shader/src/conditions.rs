//! Shapes the control flow as a person would write it. Every op is pure by now, so any may move.

use cranelift_entity::SecondaryMap;
use kindling_ir::loops::{self, Loops};
use kindling_ir::{
    Block, Builder, Cfg, Function, Inst, Op, Prim, Program, Target, Terminator, Value,
};
use kindling_passes::{Aliases, tidy};
use rustc_hash::FxHashMap;

use crate::forms::Form;
use crate::marks;

/// The most ops in the second half of an `&&`, and in an arm of `?:`.
const MAX_OPERAND: usize = 6;
const MAX_ARM: usize = 2;

pub fn run(function: &mut Function, program: &Program) {
    loops::make_reducible(function);
    Cfg::reachable(function).into_iter().for_each(|block| spell_out_switch(function, block));
    while merge_twins(function) || merge_branches(function) {
        tidy(function, program);
    }
    repeat_swizzles(function, program);
    tidy(function, program);
    let (cfg, loops) = loops::make_reducible(function);
    sink(function, &cfg, &loops);
}

fn spell_out_switch(function: &mut Function, block: Block) {
    let data = &function.blocks[block];
    let Terminator::Switch { value, cases, default } = data.terminator.clone() else { return };
    let (end, origin) = (data.insts.len(), data.origin);
    let builder = &mut Builder::at(function, block, end, origin);
    for (case, target) in cases {
        let (is_it, next) =
            (builder.prim_with(Prim::IntEq, value, case as u64), builder.add_block(&[]));
        builder.branch(is_it, target, next);
        builder.switch_to(next);
    }
    builder.terminate(Terminator::Jump(default));
}

/// Leaves one of the parameters of a block that are always given the same.
fn merge_twins(function: &mut Function) -> bool {
    let cfg = function.cfg();
    let (mut aliases, mut changed) = (Aliases::default(), false);
    for &block in &cfg.order[1..] {
        let sources = cfg.predecessors(block).iter().map(|&from| &function.blocks[from].terminator);
        let edges: Vec<_> =
            sources.flat_map(Terminator::targets).filter(|it| it.block == block).collect();
        let mut firsts = FxHashMap::default();
        for (at, &param) in function.blocks[block].params.iter().enumerate() {
            let args: Vec<_> =
                edges.iter().map(|it| Some(it.args[at]).filter(|&it| it != param)).collect();
            let first = *firsts.entry(args).or_insert(param);
            if first != param {
                aliases.set(param, first);
                changed = true;
            }
        }
    }
    aliases.apply(function, &cfg.order);
    changed
}

/// Makes `&&` and `||` of nested tests, and `?:` of a branch that only chooses a value.
fn merge_branches(function: &mut Function) -> bool {
    let cfg = function.cfg();
    let mut changed = false;
    for &block in cfg.order.iter().rev() {
        let Terminator::Branch { condition, yes, no } = function.blocks[block].terminator.clone()
        else {
            continue;
        };
        // The terminator after an edge, if nothing else leads there and little comes before it.
        let after = |edge: &Target, most: usize| {
            let data = &function.blocks[edge.block];
            let mut results = data.insts.iter().filter_map(|&inst| function.insts[inst].result);
            let is_light = data.insts.len() <= most
                && !results.any(|it| function.variable_names.contains_key(&it));
            (is_light && cfg.predecessors(edge.block) == [block] && data.params.is_empty())
                .then(|| data.terminator.clone())
        };
        let chained = |first: &Target, other: &Target| match after(first, MAX_OPERAND)? {
            Terminator::Branch { condition, yes, no } if no == *other => {
                Some((condition, false, yes))
            }
            Terminator::Branch { condition, yes, no } if yes == *other => {
                Some((condition, true, no))
            }
            _ => None,
        };
        let arm = |edge: &Target| match after(edge, MAX_ARM) {
            Some(Terminator::Jump(onward)) => (Some(edge.block), onward),
            _ => (None, edge.clone()),
        };
        let (by_yes, by_no, arms) = (chained(&yes, &no), chained(&no, &yes), [arm(&yes), arm(&no)]);
        let [(_, left), (_, right)] = &arms;
        let differing: Vec<usize> =
            (0..left.args.len()).filter(|&at| right.args.get(at) != Some(&left.args[at])).collect();
        let chooses = left.block == right.block
            && differing.len() == 1
            && !cfg.is_back_edge(block, left.block);
        let absorbed = match (&by_yes, &by_no) {
            (Some(_), _) => vec![yes.block],
            (_, Some(_)) => vec![no.block],
            _ if chooses => arms.iter().filter_map(|arm| arm.0).collect(),
            _ => continue,
        };
        for other in absorbed {
            let insts = std::mem::take(&mut function.blocks[other].insts);
            function.blocks[block].insts.extend(insts);
        }
        let (end, origin) = (function.blocks[block].insts.len(), function.blocks[block].origin);
        let builder = &mut Builder::at(function, block, end, origin);
        let is_by_no = by_yes.is_none();
        if let Some((second, is_negated, onward)) = by_yes.or(by_no) {
            let second =
                if is_negated != is_by_no { builder.prim(Prim::Not, &[second]) } else { second };
            let both = builder
                .prim(if is_by_no { Prim::WordOr } else { Prim::WordAnd }, &[condition, second]);
            if is_by_no {
                builder.branch(both, yes, onward)
            } else {
                builder.branch(both, onward, no)
            }
        } else {
            let (mut edge, at) = (left.clone(), differing[0]);
            let ty = builder.function.ty(edge.args[at]);
            edge.args[at] =
                builder.value(Op::Select, &[condition, edge.args[at], right.args[at]], ty);
            builder.terminate(Terminator::Jump(edge));
        }
        changed = true;
    }
    changed
}

/// Gives each use of a `v.x` its own, which reads better than a variable for it.
fn repeat_swizzles(function: &mut Function, program: &Program) {
    let mut swizzles: SecondaryMap<Value, Option<Inst>> = SecondaryMap::new();
    for block in Cfg::reverse_postorder(function) {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            for at in 0..function.insts[inst].args.len() {
                if let Some(original) = swizzles[function.insts[inst].args[at]] {
                    let mut copy = function.insts[original].clone();
                    let result = function.add_variable(function.ty(function.insts[inst].args[at]));
                    (copy.result, function.insts[inst].args[at]) = (Some(result), result);
                    let copy = function.insts.push(copy);
                    function.blocks[block].insts.push(copy);
                }
            }
            let data = &function.insts[inst];
            if let Some(result) = data.result.filter(|it| !function.variable_names.contains_key(it))
                && matches!(marks::operation(program, data.op), Some((_, Form::Swizzle(_))))
            {
                swizzles[result] = Some(inst);
            }
            function.blocks[block].insts.push(inst);
        }
    }
}

/// Moves each value without a name to the only block that uses it, unless that is in another loop.
fn sink(function: &mut Function, cfg: &Cfg, loops: &Loops) {
    // The block that uses a value, once one does, unless there are several.
    let mut users: SecondaryMap<Value, Option<Option<Block>>> = SecondaryMap::new();
    let note = |user: &mut Option<Option<Block>>, block| {
        *user = Some(Some(block).filter(|_| user.is_none_or(|other| other == Some(block))));
    };
    for &block in cfg.order.iter().rev() {
        function.blocks[block].terminator.uses().for_each(|value| note(&mut users[value], block));
        for index in (0..function.blocks[block].insts.len()).rev() {
            let inst = function.blocks[block].insts[index];
            let unnamed =
                function.insts[inst].result.filter(|it| !function.variable_names.contains_key(it));
            let user = unnamed.and_then(|result| users[result]?);
            let home =
                user.filter(|&it| loops.innermost(it) == loops.innermost(block)).unwrap_or(block);
            if home != block {
                function.blocks[block].insts.remove(index);
                function.blocks[home].insts.insert(0, inst);
            }
            function.insts[inst].args.iter().for_each(|&arg| note(&mut users[arg], home));
        }
    }
}
