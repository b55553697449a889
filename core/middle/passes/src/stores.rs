//! Removes a store that a later one in its block overwrites before anything can see it.

use kindling_ir::{Cfg, Function, Op, Program, Purity, Value};

use crate::WholeProgram;

/// How many later stores are kept in mind.
const WINDOW: usize = 16;

pub fn remove_overwritten(function: &mut Function, _: &Program, _: &WholeProgram) {
    // Each is the op that would load the place, with its object and its index.
    let mut later: Vec<(Op, Value, Option<Value>)> = Vec::new();
    for block in Cfg::reachable(function) {
        let insts = &mut function.blocks[block].insts;
        later.clear();
        insts.reverse();
        insts.retain(|&inst| {
            let inst = &function.insts[inst];
            let place = match inst.op {
                Op::SetField(field) => (Op::GetField(field), inst.args[0], None),
                Op::SetItem(array) => (Op::GetItem(array), inst.args[0], Some(inst.args[1])),
                op => {
                    match op {
                        Op::GetField(_) | Op::GetItem(_) => later.retain(|it| it.0 != op),
                        Op::GetFrozenItem(array) => later.retain(|it| it.0 != Op::GetItem(array)),
                        // A failed check ends the run, and nothing looks at the heap then.
                        Op::Check(_) => {}
                        _ if op.purity() == Purity::Pure => {}
                        _ => later.clear(),
                    }
                    return true;
                }
            };
            let is_overwritten = later.contains(&place);
            if !is_overwritten && later.len() < WINDOW {
                later.push(place);
            }
            !is_overwritten
        });
        insts.reverse();
    }
}
