//! Lets a check that fails inside the library name the user's line. A fatal check passes only its
//! own origin, so a call that may lead to one leaves its origin in a cell while it runs.

use cranelift_entity::SecondaryMap;

use super::Context;
use crate::abi::cell;
use crate::ir::{Builder, Cfg, Fault, FuncId, InstData, Op, Origin, Program, Storage};
use crate::runtime::Engine;

/// The user's call that led to a failure at `origin`, unless that is in the user's code itself.
pub fn library_caller(
    program: &Program,
    engine: &mut dyn Engine,
    origin: Origin,
) -> Option<Origin> {
    let caller = (engine.load(cell::LIBRARY_CALLER, Storage::Word) as u32).checked_sub(1)?;
    (program.origins.is_valid(origin) && !is_users(program, origin))
        .then_some(Origin::from_u32(caller))
}

pub fn run(context: &mut Context) {
    // Callees come first, so this is known of each by the time that it is called.
    let mut fails_unseen: SecondaryMap<FuncId, bool> = SecondaryMap::new();
    context.each_function(|context, id, function| {
        for block in Cfg::reachable(function) {
            for index in (0..function.blocks[block].insts.len()).rev() {
                let InstData { op, origin, .. } =
                    function.insts[function.blocks[block].insts[index]];
                let may_fail = match op {
                    Op::Check(fault) => fault != Fault::Unreachable,
                    Op::Call(callee) => fails_unseen[callee],
                    _ => false,
                };
                if may_fail && !is_users(context.program, origin) {
                    fails_unseen[id] = true;
                } else if may_fail && op.is_call() {
                    for (index, value) in [(index + 1, 0), (index, origin.as_u32() + 1)] {
                        let builder = &mut Builder::at(function, block, index, origin);
                        let value = builder.word(value);
                        builder.store_cell(Storage::Word, cell::LIBRARY_CALLER, value);
                    }
                }
            }
        }
    });
}

/// Whether it lies in the user's code, or was inlined into that.
fn is_users(program: &Program, origin: Origin) -> bool {
    program
        .inlining_chain(origin)
        .any(|frame| program.user_files.binary_search(&frame.span.file).is_ok())
}
