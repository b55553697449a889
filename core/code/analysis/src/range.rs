//! Intervals of integers, and what each primitive does to them, for the passes and the JIT alike.
//!
//! An `int` is taken as signed. A `word` or a `ref` may be taken as its 32 bits, so that one domain
//! tells of signs, bools, classes and null.

use kindling_ir::{Const, Prim, Storage, Type};

/// An interval of integers, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Default for Range {
    fn default() -> Range {
        Range::ALL
    }
}

impl Range {
    pub const ALL: Range = Range::new(i64::MIN, i64::MAX);
    pub const NATURAL: Range = Range::new(0, i64::MAX);
    pub const WORD: Range = Range::new(0, u32::MAX as i64);
    pub const LENGTH: Range = Range::WORD;
    pub const NON_ZERO: Range = Range::new(1, u32::MAX as i64);
    pub const BOOL: Range = Range::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Range {
        Range { low, high }
    }

    pub const fn only(value: i64) -> Range {
        Range::new(value, value)
    }

    pub fn of_type(ty: Type) -> Range {
        if matches!(ty, Type::Word | Type::Ref) { Range::WORD } else { Range::ALL }
    }

    /// The range of a constant. A float's is unbounded, since floats are not tracked.
    pub fn of_const(constant: Const) -> Range {
        if constant.ty == Type::Float { Range::ALL } else { Range::only(constant.bits as i64) }
    }

    pub fn of_storage(storage: Storage) -> Range {
        let bits = 8 * storage.size();
        match storage {
            Storage::I8 | Storage::I16 | Storage::I32 => {
                Range::new(-1 << (bits - 1), (1 << (bits - 1)) - 1)
            }
            Storage::I64 | Storage::F64 => Range::ALL,
            _ => Range::new(0, (1 << bits) - 1),
        }
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Whether a `word` in this range is not zero, if the range settles that.
    pub fn truth(self) -> Option<bool> {
        (self.low > 0 || self.high == 0).then_some(self.low > 0)
    }

    /// The range of a sum, or `None` if that may overflow.
    pub fn plus(self, other: Range) -> Option<Range> {
        exact(Prim::IntAdd, self, other).and_then(fitting)
    }

    pub fn minus(self, other: Range) -> Option<Range> {
        exact(Prim::IntSub, self, other).and_then(fitting)
    }

    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub fn contains(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The intersection, or `None` if it is empty.
    pub fn meet(self, other: Range) -> Option<Range> {
        let both = Range::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    pub fn join(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// A range that holds both, in few enough steps that a loop's analysis ends soon.
    pub fn widen(self, other: Range) -> Range {
        let low = match other.low {
            low if low >= self.low => self.low,
            0.. => 0,
            _ => i64::MIN,
        };
        Range::new(low, if other.high <= self.high { self.high } else { i64::MAX })
    }

    fn without(self, value: Option<i64>) -> Range {
        match value {
            _ if self.low == self.high => self,
            Some(value) if value == self.low => Range::new(value + 1, self.high),
            Some(value) if value == self.high => Range::new(self.low, value - 1),
            _ => self,
        }
    }

    /// The least all-ones mask that covers a natural range.
    fn mask(self) -> i64 {
        (u64::MAX.checked_shr(self.high.leading_zeros()).unwrap_or(0)) as i64
    }
}

/// The ends of an exact sum, difference or product.
fn exact(prim: Prim, a: Range, b: Range) -> Option<(i128, i128)> {
    let [a0, a1, b0, b1] = [a.low, a.high, b.low, b.high].map(i128::from);
    match prim {
        Prim::IntAdd | Prim::AddOverflows => Some((a0 + b0, a1 + b1)),
        Prim::IntSub | Prim::SubOverflows => Some((a0 - b1, a1 - b0)),
        Prim::IntMul | Prim::MulOverflows => {
            let corners = [a0 * b0, a0 * b1, a1 * b0, a1 * b1];
            Some((*corners.iter().min()?, *corners.iter().max()?))
        }
        Prim::IntShl => b.single().map(|count| (a0 << (count & 63), a1 << (count & 63))),
        _ => None,
    }
}

fn fitting((low, high): (i128, i128)) -> Option<Range> {
    Some(Range::new(low.try_into().ok()?, high.try_into().ok()?))
}

pub fn wraps(prim: Prim, a: Range, b: Range) -> bool {
    exact(prim, a, b).and_then(fitting).is_none()
}

/// The range of a primitive's result. `checked` says that it is known not to overflow.
pub fn result(prim: Prim, a: Range, b: Range, checked: bool) -> Range {
    use Prim::*;
    if let Some((low, high)) = exact(prim, a, b) {
        let clamp = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into());
        let ends = if checked { (clamp(low), clamp(high)) } else { (low, high) };
        return fitting(ends).unwrap_or(Range::ALL);
    }
    let natural = a.is_natural() && b.is_natural();
    match (prim, b.single()) {
        (IntAnd, _) if natural => Range::new(0, a.high.min(b.high)),
        (IntAnd, _) if a.is_natural() => Range::new(0, a.high),
        (IntAnd, _) if b.is_natural() => Range::new(0, b.high),
        (IntXor, Some(-1)) => Range::new(!a.high, !a.low),
        (IntOr, _) if natural => Range::new(a.low.max(b.low), a.join(b).mask()),
        (IntXor, _) if natural => Range::new(0, a.join(b).mask()),
        (IntShr, Some(count)) => Range::new(a.low >> (count & 63), a.high >> (count & 63)),
        (IntShr, None) => Range::new(a.low.min(0), a.high.max(-1)),
        (UintShr, Some(count)) if a.is_natural() => {
            result(IntShr, a, Range::new(count, count), false)
        }
        (UintShr, Some(count)) if count & 63 != 0 => Range::new(0, i64::MAX >> ((count & 63) - 1)),
        (IntFloorDiv, Some(by @ 1..)) => Range::new(a.low.div_euclid(by), a.high.div_euclid(by)),
        (IntDiv, Some(by @ 1..)) => Range::new(a.low / by, a.high / by),
        (UintDiv, Some(by @ 1..)) if natural => Range::new(a.low / by, a.high / by),
        (IntFloorDiv | IntDiv | UintDiv, _) if natural => Range::new(0, a.high / b.low.max(1)),
        (UintShr, _) if a.is_natural() => Range::new(0, a.high),
        (IntMod | IntRem | UintRem, _) if natural => Range::new(0, a.high.min((b.high - 1).max(0))),
        (IntMod | UintRem, _) if b.is_natural() => Range::new(0, (b.high - 1).max(0)),
        (IntLeadingZeros | IntTrailingZeros | IntOnes, _) => Range::new(0, 64),
        (WordToInt, _) => Range::LENGTH,
        _ => Range::ALL,
    }
}

/// The result of a comparison or an overflow test, if the ranges settle it.
pub fn decide(prim: Prim, a: Range, b: Range) -> Option<bool> {
    use Prim::*;
    let settled = |yes: bool, no: bool| if yes { Some(true) } else { no.then_some(false) };
    match prim {
        IntLt => settled(a.high < b.low, a.low >= b.high),
        IntLe => settled(a.high <= b.low, a.low > b.high),
        UintLt if a.is_natural() && b.is_natural() => decide(IntLt, a, b),
        UintLe if a.is_natural() && b.is_natural() => decide(IntLe, a, b),
        IntEq => settled(a.single().is_some() && a == b, a.meet(b).is_none()),
        IntNe => decide(IntEq, a, b).map(|equal| !equal),
        AddOverflows | SubOverflows | MulOverflows => settled(false, !wraps(prim, a, b)),
        _ => None,
    }
}

/// Bounds on both sides of a comparison that is true.
pub fn implied(prim: Prim, a: Range, b: Range) -> (Range, Range) {
    use Prim::*;
    let strict = i64::from(matches!(prim, IntLt | UintLt));
    let below = b.high.saturating_sub(strict);
    match prim {
        IntLt | IntLe => {
            (Range::new(i64::MIN, below), Range::new(a.low.saturating_add(strict), i64::MAX))
        }
        UintLt | UintLe if b.is_natural() => {
            (Range::new(0, below), Range::new(a.low.max(0).saturating_add(strict), i64::MAX))
        }
        IntEq => (b, a),
        IntNe => (a.without(b.single()), b.without(a.single())),
        _ => (Range::ALL, Range::ALL),
    }
}

/// The primitive on `int`s that does the same to values of 32 bits, unless its result outgrows them.
fn widened(prim: Prim) -> Prim {
    use Prim::*;
    match prim {
        WordAdd => IntAdd,
        WordSub => IntSub,
        WordMul => IntMul,
        WordAnd => IntAnd,
        WordOr => IntOr,
        WordXor => IntXor,
        WordEq | RefEq => IntEq,
        WordNe | RefNe => IntNe,
        WordLt => IntLt,
        WordLe => IntLe,
        _ => prim,
    }
}

/// What a primitive of any type can give. One with a single argument gets it twice.
pub fn of_prim(prim: Prim, a: Range, b: Range) -> Range {
    use Prim::*;
    let verdict = |truth: Option<bool>| truth.map_or(Range::BOOL, |it| Range::only(it.into()));
    let is_short = Range::new(0, 31).contains(b);
    let range = match widened(prim) {
        WordShl if is_short => result(IntShl, a, b, false),
        WordShr => result(UintShr, a, if is_short { b } else { Range::ALL }, false),
        WordToInt | IntToWord => a,
        Not => verdict(decide(IntEq, a, Range::only(0))),
        test @ (AddOverflows | SubOverflows | MulOverflows | FloatLt | FloatLe) => {
            verdict(decide(test, a, b))
        }
        test if test.negation().is_some() => verdict(decide(test, a, b)),
        prim => result(prim, a, b, false),
    };
    let any = Range::of_type(prim.result());
    if any.contains(range) { range } else { any }
}

/// [`implied`] for a comparison of any type, unless it tells nothing.
pub fn given(comparison: Prim, a: Range, b: Range) -> Option<(Range, Range)> {
    Some(implied(widened(comparison), a, b)).filter(|&bounds| bounds != (Range::ALL, Range::ALL))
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
                let holds = |range: Range, value| range.contains(Range::only(value));
                assert!(holds(of_prim(prim, a, b), result as i64), "{prim:?} {samples:?}");
                if let Some((a, b)) = given(prim, a, b).filter(|_| result == 1) {
                    assert!(holds(a, x) && holds(b, y), "{prim:?} {samples:?}");
                }
            }
        }
    }
}
