//! Makes tail calls in the library's functions that no traceback shows.
//!
//! An operation of Python 3 is a short way and then a call of the general one. With that call as a
//! jump, the short way needs no frame on either stack.

use kindling_ir::{Function, Op, Terminator, Value};

use crate::Backend;

pub fn run(context: &mut Backend) {
    context.each_function(|context, _, function| {
        if !function.hints.untraced || context.program.is_users(function.origin) {
            return;
        }
        for &block in &function.cfg().order {
            let data = &function.blocks[block];
            let Some(last) = data.insts.last().map(|&inst| &function.insts[inst]) else { continue };
            let Op::Call(callee) = last.op else { continue };
            if returned(function, &data.terminator) == Some(last.result)
                && context.program.functions[callee].signature.result == function.signature.result
                && !context.program.functions[callee].hints.raw
            {
                let args = last.args.clone();
                function.blocks[block].insts.pop();
                function.blocks[block].terminator = Terminator::TailCall { callee, args };
            }
        }
    });
}

/// What the function returns at once after a terminator, if it does.
fn returned(function: &Function, terminator: &Terminator) -> Option<Option<Value>> {
    match terminator {
        Terminator::Return(value) => Some(*value),
        Terminator::Jump(target) => {
            let next = &function.blocks[target.block];
            let Terminator::Return(value) = next.terminator else { return None };
            let passed = |value| {
                next.params.iter().position(|&it| it == value).map_or(value, |at| target.args[at])
            };
            next.insts.is_empty().then(|| value.map(passed))
        }
        _ => None,
    }
}
