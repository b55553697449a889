//! Guard strengthening: an object of a given class is not null, and a given object has its class.
//!
//! The weaker test moves onto the failing path of the stronger one, so each keeps its own exit.

use kindling_ir::{Op, Prim};
use rustc_hash::FxHashMap;

use crate::trace::{Operand, Optimized, Step, TraceOp, Var};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    NotNull,
    Class,
    Identity,
}

pub(super) fn mark_implied(ops: &mut [Optimized]) {
    let mut defs: FxHashMap<Var, &Step> = FxHashMap::default();
    let mut previous: Option<(usize, Operand, Strength)> = None;
    let mut implied = Vec::new();
    for (index, op) in ops.iter().enumerate() {
        let step = &op.step;
        let expected = match step.kind {
            TraceOp::Guard(expected) => expected,
            TraceOp::Ir(Op::Check(_)) => true,
            // Reading the class of null is harmless, but what else is skipped must not matter.
            TraceOp::Ir(Op::ClassOf) | TraceOp::Location(_) => {
                defs.extend(step.result.map(|var| (var, step)));
                continue;
            }
            TraceOp::Ir(Op::Prim(prim)) if prim.negation().is_some() => {
                defs.extend(step.result.map(|var| (var, step)));
                continue;
            }
            _ => {
                previous = None;
                continue;
            }
        };
        let test = tested(&defs, step.args[0], expected);
        if let (Some((earlier, object, weaker)), Some((same, stronger))) = (previous, test)
            && object == same
            && weaker < stronger
            && matches!(step.kind, TraceOp::Guard(_))
        {
            implied.push(earlier);
        }
        previous = test.map(|(object, strength)| (index, object, strength));
    }
    implied.into_iter().for_each(|index| ops[index].implied = true);
}

fn tested(
    defs: &FxHashMap<Var, &Step>,
    condition: Operand,
    expected: bool,
) -> Option<(Operand, Strength)> {
    let test = defs.get(&condition.var()?)?;
    let (TraceOp::Ir(Op::Prim(prim)), &[value, constant]) = (test.kind, &test.args[..]) else {
        return None;
    };
    match (if expected { prim } else { prim.negation()?.0 }, constant.bits()?) {
        (Prim::RefNe, 0) => Some((value, Strength::NotNull)),
        (Prim::RefEq, 1..) => Some((value, Strength::Identity)),
        (Prim::WordEq, 1..) => {
            let class = defs.get(&value.var()?).filter(|def| def.kind == Op::ClassOf.into())?;
            Some((class.args[0], Strength::Class))
        }
        _ => None,
    }
}
