//! Checks that the greens given to `can_enter_jit` are those that reach the merge point.

use std::collections::BTreeSet;

use kindling_ir::{Const, Function, InstData, Op, Value};
use rustc_hash::FxHashMap;

use crate::portal::OpPosition;

/// The position of a green that has another value at the merge point, whichever way leads there.
pub fn changed_green(function: &Function, header: OpPosition, merge: OpPosition) -> Option<usize> {
    let [given, merged] = [header, merge].map(|site| &function.insts[site.inst].args);
    given.iter().zip(merged).position(|(&given, &merged)| {
        let holders = holders_at(function, header, merge, given);
        holders.is_some_and(|holders| !holds(function, &holders, merged))
    })
}

/// A constant may be what a test has shown a variable to be, so only two constants are told apart.
fn holds(function: &Function, holders: &BTreeSet<Value>, value: Value) -> bool {
    let constant = |&value: &Value| function.as_const(value);
    holders.contains(&value)
        || match constant(&value) {
            Some(value) => value == Const::NULL,
            None => holders.iter().any(|holder| constant(holder).is_some()),
        }
}

/// The values that may equal `given` on arrival at the merge point, if any way leads there.
fn holders_at(
    function: &Function,
    header: OpPosition,
    merge: OpPosition,
    given: Value,
) -> Option<BTreeSet<Value>> {
    // An expression may be written twice: as the argument, and in an assignment.
    let source = function.insts.values().find(|inst| inst.result == Some(given));
    let repeats = |inst: &InstData| {
        source.is_some_and(|source| source.op == inst.op) && !inst.args.contains(&given)
    };
    let earlier = function.insts.values().filter(|inst| repeats(inst));
    let earlier = earlier.filter(|inst| source.is_some_and(|source| source.args == inst.args));
    let start: BTreeSet<Value> = earlier.filter_map(|inst| inst.result).chain([given]).collect();

    let mut at_entry = FxHashMap::<_, BTreeSet<Value>>::default();
    let mut arrived = None::<BTreeSet<Value>>;
    let mut pending = vec![(header.block, header.index, start)];
    while let Some((block, first, mut holders)) = pending.pop() {
        let data = &function.blocks[block];
        let ends = block == merge.block && first <= merge.index;
        for &inst in &data.insts[first..if ends { merge.index } else { data.insts.len() }] {
            let inst = &function.insts[inst];
            let may_return_argument = matches!(inst.op, Op::Promote | Op::Select | Op::Call(_));
            if repeats(inst) || may_return_argument && inst.args.iter().any(|a| holders.contains(a))
            {
                holders.extend(inst.result);
            }
        }
        if ends {
            arrived.get_or_insert_default().extend(holders);
            continue;
        }
        for target in data.terminator.targets() {
            let params = &function.blocks[target.block].params;
            let mut next = holders.clone();
            next.retain(|holder| !params.contains(holder));
            // A handler's first parameter is the exception.
            let passed = params.iter().rev().zip(target.args.iter().rev());
            next.extend(passed.filter(|(_, arg)| holds(function, &holders, **arg)).map(|it| it.0));
            if at_entry.get(&target.block).is_none_or(|known| !known.is_superset(&next)) {
                let known = at_entry.entry(target.block).or_default();
                known.extend(next);
                pending.push((target.block, 0, known.clone()));
            }
        }
    }
    arrived
}
