//! In hot functions, tests a function pointer for each of a few callees and calls that directly.
//!
//! An engine's indirect call checks the table's bounds and the callee's type, and hides the callee
//! from the inliner. Methods that only raise, as those of a base class often do, are not counted.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::heat::{self, Heat};
use super::{Context, edit};
use crate::ir::{
    Block, Builder, CallGraph, CalleesId, Cfg, FuncId, Function, Op, Prim, Program, Target,
    Terminator,
};

const MAX_CALLEES: usize = 8;

pub fn run(program: &mut Program, context: &mut Context) {
    let mut choices: SecondaryMap<CalleesId, Option<Choice>> = SecondaryMap::new();
    let hot: Vec<FuncId> =
        context.graph.bottom_up().filter(|&id| program.functions[id].hints.hot).collect();
    if hot.is_empty() {
        return;
    }
    for id in program.callees.keys() {
        choices[id] = choose(program, id);
    }
    for id in hot {
        edit(program, id, |function, _| {
            let cfg = Cfg::new(function);
            let heats = heat::of_blocks(function, &cfg);
            for &block in cfg.order.iter().filter(|block| heats[block.index()] != Heat::Cold) {
                // From the end, since splitting a block moves what follows.
                for index in (0..function.blocks[block].insts.len()).rev() {
                    let inst = function.blocks[block].insts[index];
                    if let Op::CallIndirect(callees) = function.insts[inst].op
                        && let Some(choice) = &choices[callees]
                    {
                        expand(function, block, index, choice);
                    }
                }
            }
        });
    }
    context.graph = CallGraph::new(program);
}

#[derive(Clone)]
struct Choice {
    /// The callees that can return, each with its pointer.
    usual: Vec<(FuncId, u32)>,
    has_others: bool,
}

fn choose(program: &mut Program, callees: CalleesId) -> Option<Choice> {
    let all = &program.callees[callees];
    let returns = |&id: &FuncId| {
        let function = &program.functions[id];
        heat::of_blocks(function, &Cfg::new(function))[function.entry.index()] != Heat::Cold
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
    let rest = function.split_block(block, index + 1);
    let call = function.blocks[block].insts.pop().expect("the call is last now");
    let call = function.insts[call].clone();
    let result = call.result.map(|value| function.ty(value));
    let after = &mut function.blocks[rest];
    after.params.extend(call.result);
    let handler = match after.terminator.clone() {
        Terminator::Try { normal, handler } if after.insts.is_empty() => {
            after.terminator = Terminator::Jump(normal);
            Some(handler)
        }
        _ => None,
    };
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
    for (position, &(callee, pointer)) in choice.usual.iter().enumerate() {
        if position + 1 == choice.usual.len() && !choice.has_others {
            finish(builder, Op::Call(callee), &call.args[1..]);
            break;
        }
        let is_it = builder.prim_with(Prim::WordEq, call.args[0], pointer.into());
        let (direct, next) = (builder.add_block(&[]), builder.add_block(&[]));
        builder.branch(is_it, direct, next);
        builder.switch_to(direct);
        finish(builder, Op::Call(callee), &call.args[1..]);
        builder.switch_to(next);
    }
    if choice.has_others {
        let last = builder.block();
        builder.function.blocks[last].cold = true;
        finish(builder, call.op, &call.args);
    }
    function.is_settled = false;
}
