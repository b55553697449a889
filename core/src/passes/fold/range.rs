//! Intervals of values. An `int` is taken as signed, and a `word` or a `ref` as its 32 bits, so one
//! domain tells of signs, bools, classes and null.

use crate::ir::{Const, Prim, Storage, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const INT: Range = Range::new(i64::MIN, i64::MAX);
    pub const WORD: Range = Range::new(0, u32::MAX as i64);
    pub const NON_ZERO: Range = Range::new(1, u32::MAX as i64);
    pub const BOOL: Range = Range::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Range {
        Range { low, high }
    }

    pub const fn only(value: i64) -> Range {
        Range::new(value, value)
    }

    pub fn of_type(ty: Type) -> Range {
        if matches!(ty, Type::Word | Type::Ref) { Range::WORD } else { Range::INT }
    }

    /// Floats are not tracked.
    pub fn of_const(constant: Const) -> Range {
        if constant.ty == Type::Float { Range::INT } else { Range::only(constant.bits as i64) }
    }

    pub fn of_storage(storage: Storage) -> Range {
        let bits = 8 * storage.size();
        match storage {
            Storage::I64 | Storage::F64 => Range::INT,
            Storage::I8 | Storage::I16 | Storage::I32 => {
                Range::new(-1 << (bits - 1), (1 << (bits - 1)) - 1)
            }
            _ => Range::new(0, (1 << bits) - 1),
        }
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Of a `word`: whether it is not zero.
    pub fn truth(self) -> Option<bool> {
        (self.low > 0 || self.high == 0).then_some(self.low > 0)
    }

    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub fn within(self, other: Range) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn hull(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Range) -> Option<Range> {
        let range = Range::new(self.low.max(other.low), self.high.min(other.high));
        (range.low <= range.high).then_some(range)
    }

    /// `None` if a sum may overflow.
    pub fn plus(self, other: Range) -> Option<Range> {
        Some(Range::new(self.low.checked_add(other.low)?, self.high.checked_add(other.high)?))
    }

    pub fn minus(self, other: Range) -> Option<Range> {
        Some(Range::new(self.low.checked_sub(other.high)?, self.high.checked_sub(other.low)?))
    }

    fn times(self, other: Range) -> Option<Range> {
        let by = |factor: i64| {
            let (a, b) = (self.low.checked_mul(factor)?, self.high.checked_mul(factor)?);
            Some(Range::new(a.min(b), a.max(b)))
        };
        Some(by(other.low)?.hull(by(other.high)?))
    }

    fn without(self, other: Range) -> Range {
        match other.single() {
            Some(value) if value == self.low && value < self.high => {
                Range::new(value + 1, self.high)
            }
            Some(value) if value == self.high && value > self.low => {
                Range::new(self.low, value - 1)
            }
            _ => self,
        }
    }
}

/// What a primitive can give. One with a single argument gets it twice.
pub fn of_prim(prim: Prim, a: Range, b: Range) -> Range {
    use Prim::*;
    let any = Range::of_type(prim.result());
    let verdict =
        |is_true: bool, is_false: bool| Some(Range::new(is_true.into(), (!is_false).into()));
    let naturals = a.is_natural() && b.is_natural();
    let shift = b.single().filter(|count| (0..32).contains(count));
    let range = match prim {
        IntAdd | WordAdd => a.plus(b),
        IntSub | WordSub => a.minus(b),
        IntMul | WordMul => a.times(b),
        IntShl | WordShl => shift.and_then(|count| a.times(Range::only(1 << count))),
        IntShr => {
            Some(shift.map_or(a.hull(Range::new(a.low.min(0), a.high.clamp(-1, 0))), |count| {
                Range::new(a.low >> count, a.high >> count)
            }))
        }
        UintShr | WordShr if a.is_natural() => Some(Range::new(0, a.high >> shift.unwrap_or(0))),
        UintShr => b
            .single()
            .filter(|count| (1..64).contains(count))
            .map(|count| Range::new(0, (u64::MAX >> count) as i64)),
        IntDiv | IntFloorDiv | UintDiv if naturals => Some(Range::new(0, a.high / b.low.max(1))),
        IntMod | UintRem if b.low > 0 => Some(Range::new(0, b.high - 1)),
        IntRem | IntMod | UintRem if naturals => Some(Range::new(0, a.high)),
        IntAnd | WordAnd => {
            let natural = [a, b].into_iter().filter(|range| range.is_natural());
            natural.map(|range| range.high).min().map(|high| Range::new(0, high))
        }
        IntOr | IntXor | WordOr | WordXor if naturals => {
            let high = u64::MAX.unbounded_shr((a.high | b.high).leading_zeros()) as i64;
            Some(Range::new(
                if matches!(prim, IntOr | WordOr) { a.low.max(b.low) } else { 0 },
                high,
            ))
        }
        IntLeadingZeros | IntTrailingZeros => Some(Range::new(0, 64)),
        WordToInt | IntToWord => Some(a),

        AddOverflows => verdict(false, a.plus(b).is_some()),
        SubOverflows => verdict(false, a.minus(b).is_some()),
        MulOverflows => verdict(false, a.times(b).is_some()),
        IntEq | WordEq | RefEq => verdict(a == b && a.single().is_some(), a.meet(b).is_none()),
        IntNe | WordNe | RefNe => verdict(a.meet(b).is_none(), a == b && a.single().is_some()),
        UintLt | UintLe if !naturals => Some(Range::BOOL),
        IntLt | UintLt | WordLt => verdict(a.high < b.low, a.low >= b.high),
        IntLe | UintLe | WordLe => verdict(a.high <= b.low, a.low > b.high),
        Not => verdict(a.high == 0, a.low > 0),
        FloatEq | FloatNe | FloatLt | FloatLe => Some(Range::BOOL),
        _ => None,
    };
    range.filter(|range| range.within(any)).unwrap_or(any)
}

/// Bounds on the arguments of a comparison that is true.
pub fn given(comparison: Prim, a: Range, b: Range) -> Option<(Range, Range)> {
    use Prim::*;
    let gap = i64::from(matches!(comparison, IntLt | UintLt | WordLt));
    let below = |low| Range::new(low, b.high.saturating_sub(gap));
    let above = |low: i64| Range::new(low.saturating_add(gap), i64::MAX);
    match comparison {
        IntEq | WordEq | RefEq => Some((b, a)),
        IntNe | WordNe | RefNe => Some((a.without(b), b.without(a))),
        IntLt | IntLe | WordLt | WordLe => Some((below(i64::MIN), above(a.low))),
        UintLt | UintLe if b.is_natural() => Some((below(0), above(a.low.max(0)))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A value of the type, in a range whose ends are often extreme.
    fn sample(random: &mut fastrand::Rng, ty: Type) -> (i64, Range) {
        let all = Range::of_type(ty);
        let mut points = [0; 3].map(|_: i64| {
            let near = [0, 0, 0, 30, all.low, all.high, random.i64(..) >> random.u32(..64)];
            near[random.usize(..near.len())]
                .saturating_add(random.i64(-3..4))
                .clamp(all.low, all.high)
        });
        points.sort_unstable();
        (
            points[1],
            if random.u8(..4) == 0 {
                Range::only(points[1])
            } else {
                Range::new(points[0], points[2])
            },
        )
    }

    #[test]
    fn ranges_hold_what_primitives_give() {
        let mut random = fastrand::Rng::with_seed(1);
        for &prim in Prim::ALL.iter().filter(|prim| !prim.params().contains(&Type::Float)) {
            for _ in 0..3000 {
                let samples: Vec<_> =
                    prim.params().iter().map(|&ty| sample(&mut random, ty)).collect();
                let result = prim.eval(&samples.iter().map(|it| it.0 as u64).collect::<Vec<_>>());
                let ((x, a), (y, b)) = (samples[0], samples[samples.len() - 1]);
                let holds = |range, value| Range::only(value).within(range);
                assert!(holds(of_prim(prim, a, b), result as i64), "{prim:?} {samples:?}");
                if let Some((a, b)) = given(prim, a, b).filter(|_| result == 1) {
                    assert!(holds(a, x) && holds(b, y), "{prim:?} {samples:?}");
                }
            }
        }
    }
}
