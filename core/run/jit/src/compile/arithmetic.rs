//! Shorter instructions for primitives whose operands have known ranges.

use kindling_ir::{Prim, Value};

use super::Unit;
use crate::knowledge::Range;
use crate::trace::Optimized;

const SMALL: Range = Range::new(0, i32::MAX as i64);

impl Unit<'_> {
    pub(super) fn prim(&mut self, prim: Prim, op: &Optimized) -> Value {
        use Prim::*;
        let args = self.values(&op.step.args);
        let (builder, [left, right]) = (&mut self.builder, op.ranges);
        match (prim, &args[..], right.single()) {
            // Wasm has no overflow flag. With one sign known, the result can only wrap one way.
            (AddOverflows, &[a, b], None) if left.is_natural() || right.is_natural() => {
                let sum = builder.prim(IntAdd, &args);
                builder.prim(IntLt, &[sum, if right.is_natural() { a } else { b }])
            }
            (SubOverflows, &[a, _], None) if right.is_natural() => {
                let difference = builder.prim(IntSub, &args);
                builder.prim(IntLt, &[a, difference])
            }
            (UintDiv | UintRem, &[a, by], Some(divisor @ 2..))
                if SMALL.contains(left.join(right)) =>
            {
                let (factor, shift) = reciprocal(divisor as u64);
                let product = builder.prim_with(IntMul, a, factor);
                let quotient = builder.prim_with(UintShr, product, shift);
                if prim == UintDiv {
                    return quotient;
                }
                let whole = builder.prim(IntMul, &[quotient, by]);
                builder.prim(IntSub, &[a, whole])
            }
            (IntMul, &[a, _], Some(factor @ 3..)) if (factor - 1).count_ones() == 1 => {
                let shifted = builder.prim_with(IntShl, a, (factor - 1).trailing_zeros().into());
                builder.prim(IntAdd, &[shifted, a])
            }
            (IntMul, &[a, _], Some(factor @ 3..)) if (factor as u64 + 1).count_ones() == 1 => {
                let shifted =
                    builder.prim_with(IntShl, a, (factor as u64 + 1).trailing_zeros().into());
                builder.prim(IntSub, &[shifted, a])
            }
            _ => builder.prim(prim, &args),
        }
    }
}

/// A factor and a shift that divide any number below 2^31, with a product that fits 64 bits.
fn reciprocal(divisor: u64) -> (u64, u64) {
    let shift = 31 + divisor.next_power_of_two().trailing_zeros();
    ((1u64 << shift).div_ceil(divisor), shift.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn reciprocals_divide_exactly() {
        let (mut random, most) = (fastrand::Rng::with_seed(3), i32::MAX as u64);
        for _ in 0..20_000 {
            let divisor = (random.u64(2..=most) >> random.u32(..30)).max(2);
            let (factor, shift) = super::reciprocal(divisor);
            let last = most / divisor * divisor;
            for value in [0, divisor - 1, divisor, last - 1, last, most, random.u64(..=most)] {
                assert_eq!((value * factor) >> shift, value / divisor, "{value} / {divisor}");
            }
        }
    }
}
