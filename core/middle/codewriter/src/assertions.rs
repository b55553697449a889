//! `assert not we_are_jitted()` says what its author hopes, and RPython does not test it. Failing it
//! would make the JIT change a program's result, so it is dropped.

use kindling_ir::{Block, Fault, Function, Op, Terminator};

/// Takes a function as lowering has left it, before any pass.
pub fn drop_those_against_the_jit(function: &mut Function) {
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        let Terminator::Branch { condition, yes, no } = &data.terminator else { continue };
        let last = data.insts.last().map(|&inst| &function.insts[inst]);
        if last.is_some_and(|last| (last.op, last.result) == (Op::WeAreJitted, Some(*condition)))
            && only_fails(function, yes.block)
        {
            function.blocks[block].terminator = Terminator::Jump(no.clone());
        }
    }
}

fn only_fails(function: &Function, block: Block) -> bool {
    let data = &function.blocks[block];
    data.insts.last().is_some_and(|&last| function.insts[last].op == Op::Check(Fault::Assertion))
        && data.terminator == Terminator::Unreachable
}
