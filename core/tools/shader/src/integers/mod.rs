//! Finds the integers of a stage that need more than GLSL's 32 bits.
//!
//! An int is *wide* if [`ranges`] can't show that it fits, and some use depends on its upper half.
//! It is then kept in a `uvec2`. Sums and products agree in their low bits, so one that is only on
//! its way to a mask stays an `int`, however large it gets.

mod magnitudes;
mod ranges;

use cranelift_entity::SecondaryMap;
use kindling_analysis::range::Range;
use kindling_ir::{
    CallGraph, Callee, Cfg, FuncId, Function, InstData, Op, Prim, Program, Type, Value,
};

use crate::refusals::Refusals;
use crate::{Refusable, Uniform};

/// What a GLSL `int` holds.
const INT: Range = Range::new(i32::MIN as i64, i32::MAX as i64);
/// The counts by which GLSL can shift an `int`.
const SHIFTS: Range = Range::new(0, 31);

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

pub struct Widths {
    ranges: SecondaryMap<Value, Range>,
    is_wide: SecondaryMap<Value, bool>,
}

impl Widths {
    /// The function's parameters are the position, and then one for each of `uniforms`.
    pub fn new(function: &Function, cfg: &Cfg, uniforms: &[&Uniform], program: &Program) -> Widths {
        let ranges = ranges::find(function, cfg, uniforms, program);
        let mut widths = Widths { ranges, is_wide: SecondaryMap::new() };
        // Each round carries the need for an upper half one more time round a loop.
        let mut again = true;
        while std::mem::take(&mut again) {
            for data in cfg.order.iter().rev().map(|&block| &function.blocks[block]) {
                for edge in data.terminator.targets() {
                    for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args)
                    {
                        again |= widths.is_wide[param] && widths.need_whole(function, arg);
                    }
                }
                for inst in data.insts.iter().rev().map(|&inst| &function.insts[inst]) {
                    if widths.has_wide_form(function, inst) {
                        inst.args.iter().for_each(|&arg| again |= widths.need_whole(function, arg));
                    }
                }
            }
        }
        widths
    }

    /// Whether that has made the value wide.
    fn need_whole(&mut self, function: &Function, value: Value) -> bool {
        self.outgrows(function, value) && !std::mem::replace(&mut self.is_wide[value], true)
    }

    fn range(&self, function: &Function, value: Value) -> Range {
        function.as_const(value).map_or(self.ranges[value], Range::of_const)
    }

    fn outgrows(&self, function: &Function, value: Value) -> bool {
        function.ty(value) == Type::Int && !INT.contains(self.range(function, value))
    }

    pub fn is_wide(&self, value: Value) -> bool {
        self.is_wide[value]
    }

    /// Whether the op must be done in 64 bits. If not, and its result is wide, that has an upper
    /// half of zero.
    pub fn has_wide_form(&self, function: &Function, inst: &InstData) -> bool {
        use Prim::*;
        let Some(result) = inst.result else { return false };
        let is_wide = self.is_wide[result];
        let needs_upper_half = is_wide && !Range::WORD.contains(self.ranges[result]);
        let takes_large = || inst.args.iter().any(|&arg| self.outgrows(function, arg));
        let shifts_far = || !SHIFTS.contains(self.range(function, inst.args[1]));
        match inst.op {
            Op::Select | Op::Prim(IntAdd | IntSub | IntMul | IntAnd | IntOr | IntXor) => {
                needs_upper_half
            }
            Op::Prim(IntShl) => needs_upper_half || shifts_far(),
            Op::Prim(IntShr | UintShr) => is_wide || takes_large() || shifts_far(),
            Op::Prim(IntFloorDiv | IntMod | UintDiv | UintRem) => is_wide || takes_large(),
            Op::Prim(IntEq | IntNe | IntLt | IntLe | UintLt | UintLe | IntToFloat) => takes_large(),
            Op::Prim(FloatToInt) => self.outgrows(function, result),
            _ => false,
        }
    }
}
