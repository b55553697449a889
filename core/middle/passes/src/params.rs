//! Finds the block parameters that are given one and the same value on every edge.

use kindling_ir::{Block, Function, Value};

use crate::aliases::Aliases;
use crate::graph::{Incoming, argument, is_merge_point};

/// Replaces the uses of redundant parameters, and leaves the parameters themselves to
/// [`super::dead`].
pub fn remove_redundant(function: &mut Function, order: &[Block]) {
    let mut open: Vec<(Block, usize)> = Vec::new();
    for &block in order[1..].iter().filter(|&&block| !is_merge_point(function, block)) {
        open.extend((0..function.blocks[block].params.len()).map(|position| (block, position)));
    }
    if open.is_empty() {
        return;
    }
    let incoming = Incoming::new(function, order);
    let mut aliases = Aliases::default();
    // Each sweep settles one more level of loops, from the inside.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        open.retain(|&(block, position)| {
            let param = function.blocks[block].params[position];
            let args = incoming.of(block).map(|edge| argument(function, edge, position));
            let only = only_value(param, args.map(|arg| arg.map(|arg| aliases.resolve(arg))));
            if let Some(value) = only {
                aliases.set(param, value);
                changed = true;
            }
            only.is_none()
        });
    }
    aliases.apply(function, order);
}

fn only_value(param: Value, args: impl Iterator<Item = Option<Value>>) -> Option<Value> {
    let mut others = args.filter(|&arg| arg != Some(param));
    let first = others.next()?;
    first.filter(|_| others.all(|arg| arg == first))
}
