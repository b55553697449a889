//! Decides which calls to inline.
//!
//! The engine's time to compile grows with every op, and faster in a large function. So a call is
//! inlined if that adds nothing, or little where it is likely to pay, and within a budget.

use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;
use kindling_ir::{
    Block, Callee, Cfg, FuncId, Function, Inst, InstData, Op, Program, Service, Terminator, Type,
};

use crate::graph::Definitions;
use crate::heat::{self, Heat};
use crate::{Phase, WholeProgram};

/// The ops that one call may add: anywhere but on a cold path, and in a loop.
const GROWTH: u32 = 4;
const GROWTH_IN_LOOP: u32 = 24;
/// A call may add this much more for each constant number that it passes, and next for an object or
/// an exception that may vanish.
const CONSTANT_BONUS: u32 = 2;
const OBJECT_BONUS: u32 = 10;
/// What a caller may grow by, besides half its own size.
const BUDGET: u32 = 120;
/// The growth for one call, and next the budget, in a hot function, which may also grow by three
/// times its size.
const HOT_GROWTH: u32 = 100;
const HOT_BUDGET: u32 = 300;
/// A function that is called from one place moves there while the caller stays below this size.
const MAX_MERGED_SIZE: u32 = 600;
/// Nothing is inlined into a function of this size, so that nested `always_inline`s stay bounded.
const MAX_SIZE: u32 = 20_000;

/// What matters of a function that may be inlined.
#[derive(Clone, Copy)]
pub struct Profile {
    size: u32,
    has_loop: bool,
    /// It calls something on a path that is not cold.
    calls_on: bool,
    returns_new: bool,
    raises: bool,
}

impl Profile {
    pub fn of(function: &Function, phase: Phase) -> Option<Profile> {
        let hints = &function.hints;
        if hints.dont_inline || hints.collects || (phase == Phase::Shared && hints.matter_to_jit())
        {
            return None;
        }
        let order = Cfg::reverse_postorder(function);
        let mut seen = FixedBitSet::with_capacity(function.blocks.len());
        let mut profile = Profile {
            size: 0,
            has_loop: false,
            calls_on: false,
            returns_new: false,
            raises: false,
        };
        for &block in &order {
            let data = &function.blocks[block];
            let mut insts = data.insts.iter().map(|&inst| &function.insts[inst]);
            if Callee::of_terminator(&data.terminator).is_some() || insts.clone().any(enters_jit) {
                return None;
            }
            if phase == Phase::Shared && insts.clone().any(|inst| inst.op.is_untraceable()) {
                return None;
            }
            seen.insert(block.index());
            profile.size += size(function, block);
            profile.has_loop |= data.terminator.targets().any(|it| seen.contains(it.block.index()));
            profile.calls_on |= !data.cold && insts.clone().any(|inst| inst.op.is_call());
            profile.raises |= matches!(data.terminator, Terminator::Raise(_));
            if let Terminator::Return(result @ Some(_)) = data.terminator {
                profile.returns_new |= insts.any(|inst| inst.result == result && is_new(inst));
            }
        }
        // The JIT does not look into a function with a loop, so it must not hide its caller too.
        (phase == Phase::Program || !profile.has_loop).then_some(profile)
    }
}

fn enters_jit(inst: &InstData) -> bool {
    matches!(inst.op, Op::MergePoint(_) | Op::Host(Service::JitHot))
}

fn is_new(inst: &InstData) -> bool {
    matches!(inst.op, Op::New(_))
}

/// Roughly the ops that the engine will see.
fn size(function: &Function, block: Block) -> u32 {
    let data = &function.blocks[block];
    let insts = data.insts.iter().map(|&inst| op_size(&function.insts[inst]));
    insts.sum::<u32>() + data.terminator.targets().count().saturating_sub(1) as u32
}

fn op_size(inst: &InstData) -> u32 {
    match inst.op {
        Op::New(_) | Op::NewArray(_) | Op::CopyItems(_) => 4,
        op if op.is_call() || matches!(op, Op::Host(_)) => 3 + inst.args.len() as u32 / 2,
        Op::Raising => 0,
        _ => 1,
    }
}

struct Candidate {
    block: Block,
    call: Inst,
    callee: FuncId,
    profile: Profile,
}

/// The calls to inline into a function, sorted.
pub fn choose(
    program: &Program,
    caller: FuncId,
    profiles: &SecondaryMap<FuncId, Option<Profile>>,
    context: &WholeProgram,
) -> Vec<Inst> {
    let function = &program.functions[caller];
    let hints = &function.hints;
    let is_opaque = hints.elidable || hints.dont_look_inside || hints.raw;
    let mut callees = context.graph.callees(Callee::Direct(caller)).iter();
    if (context.phase == Phase::Shared && is_opaque)
        || !callees.any(|callee| callee.function().is_some_and(|id| profiles[id].is_some()))
    {
        return Vec::new();
    }
    let cfg = function.cfg();
    let mut sites = Vec::new();
    for &block in &cfg.order {
        for &call in &function.blocks[block].insts {
            if let Op::Call(callee) = function.insts[call].op
                && let Some(profile) = profiles[callee]
                && (hints.raw || !program.functions[callee].hints.raw)
            {
                sites.push(Candidate { block, call, callee, profile });
            }
        }
    }
    let heats = heat::of_blocks(function, &cfg);
    sites.sort_by_key(|site| (heats[site.block.index()], site.profile.size));
    let definitions = Definitions::new(function, &cfg.order);
    let mut total: u32 = cfg.order.iter().map(|&block| size(function, block)).sum();
    let mut budget = if hints.hot { HOT_BUDGET + total * 3 } else { BUDGET + total / 2 };
    sites.retain(|site| {
        let heat = heats[site.block.index()];
        let growth = site.profile.size.saturating_sub(op_size(&function.insts[site.call]));
        // V8 optimizes a function for its next call, so a long loop is better off in its own.
        let moves = context.graph.call_sites(site.callee) == 1 && !site.profile.has_loop;
        let is_chosen = if growth == 0 || program.functions[site.callee].hints.always_inline {
            total + growth <= MAX_SIZE
        } else if heat == Heat::Cold {
            false
        } else if moves && total + growth <= MAX_MERGED_SIZE {
            true
        } else if growth <= budget && growth <= allowance(function, &definitions, site, heat) {
            budget -= growth;
            true
        } else {
            false
        };
        total += if is_chosen { growth } else { 0 };
        is_chosen
    });
    let mut calls: Vec<Inst> = sites.iter().map(|site| site.call).collect();
    calls.sort();
    calls
}

fn allowance(function: &Function, definitions: &Definitions, site: &Candidate, heat: Heat) -> u32 {
    let (block, args) = (&function.blocks[site.block], &function.insts[site.call].args);
    let constants = args.iter().filter_map(|&arg| function.as_const(arg));
    let constants = constants.filter(|constant| constant.ty != Type::Ref).count() as u32;
    let takes_new = args.iter().any(|&arg| definitions.of(function, arg).is_some_and(is_new));
    let is_tried = matches!(block.terminator, Terminator::Try { .. })
        && block.insts.last() == Some(&site.call);
    let may_vanish = takes_new || site.profile.returns_new || (is_tried && site.profile.raises);
    // Beside a loop or another call, one call more costs little.
    let is_leaf = !site.profile.has_loop && !site.profile.calls_on;
    let base = match heat {
        _ if function.hints.hot => HOT_GROWTH,
        Heat::InLoop if is_leaf => GROWTH_IN_LOOP,
        _ => GROWTH,
    };
    base + constants * CONSTANT_BONUS + if may_vanish { OBJECT_BONUS } else { 0 }
}
