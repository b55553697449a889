//! Guesses what runs often: blocks by the shape of their function, and functions by their callers.

use cranelift_entity::EntityRef;
use kindling_ir::{BlockData, Callee, Cfg, FuncId, Function, Op, Prim, Program, Terminator};

use crate::WholeProgram;
use crate::graph::LoopWalker;

/// More calls than this away from a hot loop, most functions are for rare cases.
const MAX_DISTANCE: usize = 5;
/// The same from an interpreter that traces take over from. It must be about as fast as with no JIT,
/// which falls back on it, but each step further costs the start more than it gains.
const DISTANCE_UNDER_TRACES: usize = 2;
/// The most ops in hot functions, which grow by inlining and so cost the engine more.
const MAX_HOT_OPS: usize = 30_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heat {
    InLoop,
    Plain,
    Cold,
}

/// The heat of each block. One is cold if it is marked so, or if every way on from it raises or
/// stops.
pub fn of_blocks(function: &Function, cfg: &Cfg) -> Vec<Heat> {
    let mut heats = vec![Heat::Plain; function.blocks.len()];
    let mut loops = LoopWalker::default();
    for &header in &cfg.order {
        if heats[header.index()] == Heat::Plain && cfg.is_loop_header(header) {
            for block in loops.body(function, cfg, header) {
                heats[block.index()] = Heat::InLoop;
            }
        }
    }
    for &block in cfg.order.iter().rev() {
        let data = &function.blocks[block];
        let returns = matches!(data.terminator, Terminator::Return(_))
            || Callee::of_terminator(&data.terminator).is_some();
        let mut targets = data.terminator.targets();
        if data.cold || (!returns && targets.all(|it| heats[it.block.index()] == Heat::Cold)) {
            heats[block.index()] = Heat::Cold;
        }
    }
    heats
}

/// Marks the handlers of overflows as cold. The `raise` that was marked so is gone by now.
fn cool_overflows(function: &mut Function) {
    let cfg = function.cfg();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        let Terminator::Branch { condition, yes, .. } = &data.terminator else { continue };
        let last = data.insts.last().map(|&inst| &function.insts[inst]);
        let overflows = last.filter(|last| last.result == Some(*condition)).is_some_and(|last| {
            matches!(
                last.op,
                Op::Prim(Prim::AddOverflows | Prim::SubOverflows | Prim::MulOverflows)
            )
        });
        let handler = yes.block;
        function.blocks[handler].cold |= overflows && cfg.predecessors(handler).len() == 1;
    }
}

/// Marks what hot functions call as hot too, the nearest first.
pub fn spread(program: &mut Program, context: &mut WholeProgram) {
    context.graph.bottom_up().for_each(|id| cool_overflows(&mut program.functions[id]));
    let is_hot = |(id, function): (FuncId, &Function)| function.hints.hot.then_some(id);
    let hot = program.functions.iter().filter_map(is_hot).collect();
    let ops = spread_from(program, hot, MAX_DISTANCE, 0);
    let is_under_traces = |id: &FuncId| {
        let function = &program.functions[*id];
        let enters_trace = |block: &BlockData| match block.terminator {
            Terminator::TailCallIndirect { callees, .. } => program.callees[callees].reaches_traces,
            _ => false,
        };
        function.blocks.values().any(enters_trace) && function.cfg().has_loop()
    };
    let interpreters: Vec<FuncId> = program.functions.keys().filter(is_under_traces).collect();
    interpreters.iter().for_each(|&id| program.functions[id].hints.hot = true);
    spread_from(program, interpreters, DISTANCE_UNDER_TRACES, ops);
}

/// `ops` are those of the functions that spreading has made hot so far. Gives their new number.
fn spread_from(
    program: &mut Program,
    mut nearest: Vec<FuncId>,
    distance: usize,
    mut ops: usize,
) -> usize {
    for _ in 0..distance {
        let callees = nearest.iter().flat_map(|&id| usual_callees(program, id));
        nearest = callees.collect();
        nearest.retain(|&id| {
            let function = &mut program.functions[id];
            let is_new = !function.hints.hot && !function.hints.raw && ops < MAX_HOT_OPS;
            if is_new {
                function.hints.hot = true;
                ops += function.insts.len();
            }
            is_new
        });
    }
    ops
}

fn usual_callees(program: &Program, caller: FuncId) -> Vec<FuncId> {
    let (function, mut callees) = (&program.functions[caller], Vec::new());
    let cfg = function.cfg();
    let heats = of_blocks(function, &cfg);
    for &block in cfg.order.iter().filter(|block| heats[block.index()] != Heat::Cold) {
        for &inst in &function.blocks[block].insts {
            match Callee::of_op(function.insts[inst].op) {
                Some(Callee::Direct(callee)) => callees.push(callee),
                Some(Callee::Indirect(all)) => callees.extend(&program.callees[all].functions),
                None => {}
            }
        }
    }
    callees
}
