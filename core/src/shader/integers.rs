//! Refuses arithmetic that plainly needs more than a GPU's 32 bits.
//!
//! Nothing bounds a counter or a uniform, so this estimates, and takes those to be small. A value
//! may be too large on its way to a mask, since sums and products agree in their low bits.

use cranelift_entity::SecondaryMap;

use super::Refusable;
use super::refusals::Refusals;
use crate::ir::{CallGraph, Callee, Cfg, FuncId, Function, InstData, Op, Prim, Type, Value};

const SMALL: f64 = 1024.0;
const LIMIT: f64 = (1u64 << 31) as f64;
/// The turns of a loop that are followed.
const TURNS: usize = 8;

/// An `r_uint` wraps at 64 bits, which shows once it is divided or shifted down. This comes before
/// folding, which uses the same ops for ints that are not negative.
pub fn check_signed(stages: [Option<FuncId>; 2], refusals: &Refusals) -> Refusable<()> {
    let Refusals { program, sources } = *refusals;
    let graph = CallGraph::from_roots(program, stages.into_iter().flatten().map(Callee::Direct));
    let mut insts = graph.bottom_up().flat_map(|id| program.functions[id].insts.values());
    let unsigned = insts.find(|inst| {
        matches!(inst.op, Op::Prim(Prim::UintDiv | Prim::UintRem | Prim::UintShr))
            && !sources.is_builtin(program.origins[inst.origin].span)
    });
    unsigned.map_or(Ok(()), |inst| {
        Err(refusals.at(inst.origin, "a shader has no unsigned integers", "use an int"))
    })
}

pub fn check(function: &Function, refusals: &Refusals) -> Refusable<()> {
    let order = Cfg::reverse_postorder(function);
    let mut sizes: SecondaryMap<Value, f64> = SecondaryMap::new();
    function.params().iter().for_each(|&param| sizes[param] = SMALL);
    let size = |sizes: &SecondaryMap<Value, f64>, value: Value| match function.as_const(value) {
        _ if function.ty(value) != Type::Int => 0.0,
        Some(constant) => (constant.bits as i64 as f64).abs(),
        None => sizes[value],
    };
    for &block in order.iter().cycle().take(order.len() * TURNS) {
        let data = &function.blocks[block];
        for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
            let args: Vec<f64> = inst.args.iter().map(|&arg| size(&sizes, arg)).collect();
            let Some(estimate) = estimate(function, inst, &args) else {
                return Err(refusals.of_wide_integer(inst.origin));
            };
            inst.result.inspect(|&result| sizes[result] = estimate);
        }
        for edge in data.terminator.targets() {
            for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
                sizes[param] = sizes[param].max(size(&sizes, arg));
            }
        }
    }
    Ok(())
}

/// How large the result may be, unless the op would be wrong.
fn estimate(function: &Function, inst: &InstData, args: &[f64]) -> Option<f64> {
    use Prim::*;
    let largest = args.iter().copied().fold(0.0, f64::max);
    let constant = |at: usize| function.as_const(inst.args[at]).map(|it| it.bits as i64);
    let power = || {
        constant(1)
            .map_or(Some(SMALL), |count| (0..32).contains(&count).then(|| (1u64 << count) as f64))
    };
    let Op::Prim(prim) = inst.op else {
        return if inst.op == Op::Select {
            Some(largest)
        } else {
            (largest <= LIMIT).then_some(SMALL)
        };
    };
    Some(match prim {
        IntAdd | IntSub => args[0] + args[1],
        IntMul => args[0] * args[1],
        IntShl => args[0] * power()?,
        IntAnd if constant(1).is_some_and(|mask| mask >= 0) => args[1],
        IntAnd if constant(0).is_some_and(|mask| mask >= 0) => args[0],
        IntAnd | IntOr | IntXor => largest,
        _ if largest > LIMIT
            || largest == LIMIT && constant(inst.args.len() - 1) == Some(1 << 31) =>
        {
            return None;
        }
        IntShr | UintShr if constant(1).is_some() => args[0] / power()?,
        IntDiv | IntFloorDiv | UintDiv if constant(1).is_some() => args[0] / args[1].max(1.0),
        IntShr | UintShr | IntDiv | IntFloorDiv | UintDiv => args[0],
        IntMod | IntRem | UintRem => args[1],
        WordToInt => 1.0,
        _ => SMALL,
    })
}
