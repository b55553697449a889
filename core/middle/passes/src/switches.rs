//! Turns a chain of tests of one `int` against constants into a switch.

use kindling_ir::{Block, Cfg, Function, Op, Prim, Target, Terminator, Value};

use crate::graph::Definitions;

/// Fewer comparisons than this are as quick as a jump through a table.
const MIN_CASES: usize = 4;

struct Test {
    value: Value,
    cases: Vec<(i64, Target)>,
    otherwise: Target,
}

/// Says whether it has made any switch.
pub fn recover(function: &mut Function) -> bool {
    if function.blocks.len() <= MIN_CASES {
        return false;
    }
    let cfg = function.cfg();
    let definitions = Definitions::new(function, &cfg.order);
    let mut found = false;
    for &head in &cfg.order {
        let Some(mut chain) = test(function, &definitions, head) else { continue };
        let mut links = Vec::new();
        while can_hoist(function, &cfg, chain.otherwise.block)
            && let Some(next) = test(function, &definitions, chain.otherwise.block)
            && next.value == chain.value
        {
            links.push(std::mem::replace(&mut chain.otherwise, next.otherwise).block);
            chain.cases.extend(next.cases);
        }
        if links.is_empty() || chain.cases.len() < MIN_CASES {
            continue;
        }
        for link in links {
            function.blocks[link].terminator = Terminator::Unreachable;
            let insts = std::mem::take(&mut function.blocks[link].insts);
            function.blocks[head].insts.extend(insts);
        }
        let Test { value, mut cases, otherwise: default } = chain;
        // The sort is stable, so the first of two equal cases wins.
        cases.sort_by_key(|case| case.0);
        cases.dedup_by_key(|case| case.0);
        function.blocks[head].terminator = Terminator::Switch { value, cases, default };
        found = true;
    }
    found
}

fn test(function: &Function, definitions: &Definitions, block: Block) -> Option<Test> {
    match &function.blocks[block].terminator {
        Terminator::Switch { value, cases, default } => {
            Some(Test { value: *value, cases: cases.clone(), otherwise: default.clone() })
        }
        Terminator::Branch { condition, yes, no } => {
            let comparison = definitions.of(function, *condition)?;
            let (equal, otherwise) = match comparison.op {
                Op::Prim(Prim::IntEq) => (yes, no),
                Op::Prim(Prim::IntNe) => (no, yes),
                _ => return None,
            };
            let cases = vec![(function.as_const(comparison.args[1])?.bits as i64, equal.clone())];
            Some(Test { value: comparison.args[0], cases, otherwise: otherwise.clone() })
        }
        _ => None,
    }
}

/// Primitives are safe to run early, but for a division: an earlier case may rule out its zero.
fn can_hoist(function: &Function, cfg: &Cfg, block: Block) -> bool {
    use Prim::*;
    let data = &function.blocks[block];
    let is_safe = |op| match op {
        Op::Prim(IntDiv | IntRem | IntFloorDiv | IntMod | UintDiv | UintRem) => false,
        op => matches!(op, Op::Prim(_)),
    };
    cfg.predecessors(block).len() == 1
        && data.params.is_empty()
        && data.insts.iter().all(|&inst| is_safe(function.insts[inst].op))
}
