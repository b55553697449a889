//! In hot functions, tests a function pointer for each of a few callees and calls that directly.
//!
//! An engine's indirect call checks the table's bounds and the callee's type, and hides the callee
//! from the inliner. Methods that only raise, as those of a base class often do, are not counted.

use cranelift_entity::EntityRef;
use kindling_ir::{
    Args, Block, Builder, CallGraph, Callee, CalleesId, Fault, FuncId, Function, Op, Prim, Program,
    Target, Terminator, Value,
};
use rustc_hash::FxHashMap;

use crate::graph::{CutCall, cut_call};
use crate::heat::{self, Heat};
use crate::{WholeProgram, edit};

const MAX_CALLEES: usize = 8;

pub fn run(program: &mut Program, context: &mut WholeProgram) {
    let mut choices: FxHashMap<CalleesId, Option<Choice>> = FxHashMap::default();
    let hot: Vec<FuncId> =
        context.graph.bottom_up().filter(|&id| program.functions[id].hints.hot).collect();
    if hot.is_empty() {
        return;
    }
    for id in hot {
        for &callee in context.graph.callees(Callee::Direct(id)) {
            if let Callee::Indirect(callees) = callee {
                choices.entry(callees).or_insert_with(|| choose(program, callees));
            }
        }
        edit(program, id, |function, _| {
            let cfg = function.cfg();
            let heats = heat::of_blocks(function, &cfg);
            for &block in cfg.order.iter().filter(|block| heats[block.index()] != Heat::Cold) {
                // From the end, since splitting a block moves what follows.
                for index in (0..function.blocks[block].insts.len()).rev() {
                    let inst = function.blocks[block].insts[index];
                    if let Op::CallIndirect(callees) = function.insts[inst].op
                        && let Some(Some(choice)) = choices.get(&callees)
                    {
                        expand(function, block, index, choice);
                    }
                }
            }
        });
    }
    context.graph = CallGraph::new(program);
}

struct Choice {
    /// The callees that can return, each with its pointer.
    usual: Vec<(FuncId, u32)>,
    has_others: bool,
}

fn choose(program: &mut Program, callees: CalleesId) -> Option<Choice> {
    let all = &program.callees[callees];
    let returns = |&id: &FuncId| {
        let function = &program.functions[id];
        heat::of_blocks(function, &function.cfg())[function.entry.index()] != Heat::Cold
    };
    let usual: Vec<FuncId> =
        all.functions.iter().copied().filter(returns).take(MAX_CALLEES + 1).collect();
    if all.reaches_traces || !(1..=MAX_CALLEES).contains(&usual.len()) {
        return None;
    }
    let has_others = usual.len() < all.functions.len();
    let usual = usual.into_iter().map(|id| (id, program.function_pointer(id))).collect();
    Some(Choice { usual, has_others })
}

fn expand(function: &mut Function, block: Block, index: usize, choice: &Choice) {
    let call = function.insts[function.blocks[block].insts[index]].clone();
    let direct = |&(callee, pointer): &(FuncId, u32)| Case {
        keys: vec![pointer.into()],
        op: Op::Call(callee),
        args: call.args[1..].into(),
    };
    let mut cases: Vec<Case> = choice.usual.iter().map(direct).collect();
    if choice.has_others {
        cases.push(Case { keys: Vec::new(), op: call.op, args: call.args.clone() });
    } else if let Some(last) = cases.last_mut() {
        last.keys.clear();
    }
    let last = branch_out(function, (block, index), call.args[0], &cases);
    function.blocks[last].cold |= choice.has_others;
}

/// What an instruction becomes where a selector has one of the keys, or with no keys anywhere else.
pub struct Case {
    pub keys: Vec<u64>,
    pub op: Op,
    pub args: Args,
}

/// Replaces an instruction by a chain of tests. Gives the block where all of them have failed.
pub fn branch_out(
    function: &mut Function,
    (block, index): (Block, usize),
    selector: Value,
    cases: &[Case],
) -> Block {
    function.is_settled = false;
    let equals = Prim::equality(function.ty(selector));
    let CutCall { call, rest, handler } = cut_call(function, block, index);
    let result = call.result.map(|value| function.ty(value));
    let finish = |builder: &mut Builder, op, args| {
        let value = builder.insert(op, args, result);
        if let Some(handler) = handler.clone() {
            let normal = builder.add_block(&[]);
            builder.terminate(Terminator::Try { normal: normal.into(), handler });
            builder.switch_to(normal);
        }
        builder.terminate(Terminator::Jump(Target::new(rest, value.as_slice())));
    };
    let builder = &mut Builder::at(function, block, index, call.origin);
    for case in cases {
        let Some((&first, others)) = case.keys.split_first() else {
            let last = builder.block();
            finish(builder, case.op, &case.args);
            return last;
        };
        let mut is_it = builder.prim_with(equals, selector, first);
        for &key in others {
            let is_other = builder.prim_with(equals, selector, key);
            is_it = builder.prim(Prim::WordOr, &[is_it, is_other]);
        }
        let (direct, next) = (builder.add_block(&[]), builder.add_block(&[]));
        builder.branch(is_it, direct, next);
        builder.switch_to(direct);
        finish(builder, case.op, &case.args);
        builder.switch_to(next);
    }
    let never = builder.word(0);
    builder.check(Fault::Unreachable, never);
    builder.block()
}
