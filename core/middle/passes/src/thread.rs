//! Jump threading: an edge whose arguments decide its target's branch gets a copy of that block,
//! which jumps straight on.
//!
//! This is what makes an inlined predicate, a returned `None` or -1, and an exception that is
//! raised and caught in one function cost nothing.

use kindling_analysis::{ProgramEffects, Raises};
use kindling_ir::{
    Block, Cfg, Function, InstData, LayoutId, Op, Prim, Program, Purity, Storage, Target,
    Terminator, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::{Definitions, is_merge_point};
use crate::ssa::Variables;

/// The most instructions that are copied for one edge.
const MAX_COPIED: usize = 8;

#[derive(Clone, Copy)]
enum Known {
    Bits(u64),
    /// An object of exactly this class.
    Instance(LayoutId),
}

/// A block, its copy, and each of its values with the copy of that.
struct Duplicate {
    original: Block,
    copy: Block,
    values: Vec<(Value, Value)>,
}

/// Threads the jumps that it can, and says whether there were any.
pub fn jumps(function: &mut Function, program: &Program, effects: &ProgramEffects) -> bool {
    if !Cfg::reachable(function).into_iter().any(|block| is_candidate(function, block)) {
        return false;
    }
    let cfg = function.cfg();
    let definitions = Definitions::new(function, &cfg.order);
    let mut duplicates = Vec::new();
    for &from in &cfg.order {
        let data = &function.blocks[from];
        if !data.terminator.targets().any(|edge| is_candidate(function, edge.block)) {
            continue;
        }
        let last = data.insts.last().map(|&inst| function.insts[inst].op);
        let thrown = last.and_then(|op| only_exceptions(op, program, effects));
        let mut terminator = data.terminator.clone();
        let before = duplicates.len();
        for edge in terminator.targets_mut() {
            // A copy of a loop's header would be a second way into the loop.
            if is_candidate(function, edge.block)
                && !cfg.is_loop_header(edge.block)
                && let Some(exit) = decide(function, &definitions, edge, thrown)
            {
                let duplicate = duplicate(function, edge.block, exit);
                edge.block = duplicate.copy;
                duplicates.push(duplicate);
            }
        }
        if duplicates.len() > before {
            function.blocks[from].terminator = terminator;
        }
    }
    if !duplicates.is_empty() {
        repair(function, &duplicates);
    }
    !duplicates.is_empty()
}

fn is_candidate(function: &Function, block: Block) -> bool {
    let data = &function.blocks[block];
    let is_cheap = |op: Op| op.purity() == Purity::Pure || matches!(op, Op::Check(_));
    !data.params.is_empty()
        && block != function.entry
        && matches!(data.terminator, Terminator::Branch { .. } | Terminator::Switch { .. })
        && data.insts.len() <= MAX_COPIED
        && data.insts.iter().all(|&inst| is_cheap(function.insts[inst].op))
        && !is_merge_point(function, block)
}

/// The classes that an op can raise, if it raises only when memory or the stack runs out.
fn only_exceptions(op: Op, program: &Program, effects: &ProgramEffects) -> Option<[LayoutId; 2]> {
    if effects.raises(op) != Raises::OnExhaustion {
        return None;
    }
    let class =
        |object| program.image.read(object, Storage::Half).map(|id| LayoutId::from_u32(id as u32));
    let other = if matches!(op, Op::New(_) | Op::NewArray(_)) {
        program.memory_error
    } else {
        program.stack_overflow
    };
    Some([class(program.memory_error)?, class(other)?])
}

/// The way out of the edge's target, if what the edge passes settles it.
fn decide(
    function: &Function,
    definitions: &Definitions,
    edge: &Target,
    thrown: Option<[LayoutId; 2]>,
) -> Option<Target> {
    if edge.args.len() == function.blocks[edge.block].params.len() {
        return way_out(function, definitions, edge, None).cloned();
    }
    let [first, second] = thrown?.map(|class| way_out(function, definitions, edge, Some(class)));
    first.filter(|_| first == second).cloned()
}

fn way_out<'f>(
    function: &'f Function,
    definitions: &Definitions,
    edge: &Target,
    exception: Option<LayoutId>,
) -> Option<&'f Target> {
    let data = &function.blocks[edge.block];
    let outside = |value| match definitions.of(function, value) {
        Some(&InstData { op: Op::New(layout) | Op::NewArray(layout), .. }) => {
            Some(Known::Instance(layout))
        }
        _ => function.as_const(value).map(|constant| Known::Bits(constant.bits)),
    };
    let given = data.params.iter().rev().zip(edge.args.iter().rev());
    let mut known: SmallVec<[(Value, Known); 8]> =
        given.filter_map(|(&param, &arg)| Some((param, outside(arg)?))).collect();
    known.extend(exception.map(|class| (data.params[0], Known::Instance(class))));
    if known.is_empty() {
        return None;
    }
    let find = |known: &[(Value, Known)], value| {
        known.iter().find(|it| it.0 == value).map(|it| it.1).or_else(|| outside(value))
    };
    for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
        let args: Option<SmallVec<[_; 2]>> = inst.args.iter().map(|&it| find(&known, it)).collect();
        let bits = args.and_then(|args| evaluate(inst.op, &args));
        known.extend(inst.result.zip(bits.map(Known::Bits)));
    }
    let Known::Bits(bits) = find(&known, data.terminator.operands()[0])? else { return None };
    data.terminator.target_for(bits)
}

fn evaluate(op: Op, args: &[Known]) -> Option<u64> {
    use Known::{Bits, Instance};
    match (op, args) {
        (Op::Prim(prim), &[Bits(a)]) => Some(prim.eval(&[a])),
        (Op::Prim(prim), &[Bits(a), Bits(b)]) => Some(prim.eval(&[a, b])),
        (Op::Prim(Prim::RefEq), [Instance(_), Bits(0)]) => Some(0),
        (Op::Prim(Prim::RefNe), [Instance(_), Bits(0)]) => Some(1),
        (Op::ClassOf, [Instance(layout)]) => Some(layout.as_u32().into()),
        _ => None,
    }
}

fn duplicate(function: &mut Function, original: Block, mut exit: Target) -> Duplicate {
    let data = function.blocks[original].clone();
    let copy = function.add_block(&[]);
    let mut values: Vec<(Value, Value)> = Vec::new();
    for param in data.params {
        values.push((param, function.add_param(copy, function.ty(param))));
    }
    let rename = |values: &[(Value, Value)], args: &mut [Value]| {
        for arg in args {
            *arg = values.iter().find(|it| it.0 == *arg).map_or(*arg, |it| it.1);
        }
    };
    for inst in data.insts {
        let mut inst = function.insts[inst].clone();
        rename(&values, &mut inst.args);
        if let Some(result) = &mut inst.result {
            let fresh = function.add_variable(function.ty(*result));
            values.push((std::mem::replace(result, fresh), fresh));
        }
        let inst = function.insts.push(inst);
        function.blocks[copy].insts.push(inst);
    }
    rename(&values, &mut exit.args);
    let block = &mut function.blocks[copy];
    (block.terminator, block.origin, block.cold) = (Terminator::Jump(exit), data.origin, data.cold);
    Duplicate { original, copy, values }
}

/// Makes each later use of a copied value see the definition that was run.
fn repair(function: &mut Function, duplicates: &[Duplicate]) {
    let cfg = function.cfg();
    let mut variables = Variables::new(&cfg);
    let mut homes = FxHashMap::default();
    for Duplicate { original, copy, values } in duplicates {
        for &(value, copied) in values {
            variables.assign(value, *original, value);
            variables.assign(value, *copy, copied);
            homes.insert(value, *original);
        }
    }
    let mut replacements = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        let args = data.insts.iter().flat_map(|&inst| function.insts[inst].args.iter().copied());
        let is_copied = |value: &Value| homes.get(value).is_some_and(|&home| home != block);
        replacements.clear();
        replacements
            .extend(args.chain(data.terminator.uses()).filter(is_copied).map(|it| (it, it)));
        if replacements.is_empty() {
            continue;
        }
        for (value, replacement) in &mut replacements {
            *replacement = variables.read(function, *value, block, function.ty(*value));
        }
        let replace = |value| replacements.iter().find(|it| it.0 == value).map_or(value, |it| it.1);
        let data = &mut function.blocks[block];
        for &inst in &data.insts {
            function.insts[inst].args.iter_mut().for_each(|arg| *arg = replace(*arg));
        }
        data.terminator.map_uses(replace);
    }
    variables.finish(function);
}
