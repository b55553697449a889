//! The algebra of primitives, and what follows from a condition's being true or false.

use kindling_analysis::range::{self, Range};
use kindling_ir::{Const, Op, Prim, Type, Value};
use smallvec::smallvec;

use super::facts::key;
use super::{Folded, Folder};

/// How far back from a condition its consequences are followed.
const MAX_DEPTH: u32 = 4;

impl Folder<'_> {
    /// The primitive that defines a value, with its first and its last argument.
    pub(super) fn prim_of(&self, value: Value) -> Option<(Prim, Value, Value)> {
        let inst = self.definitions.of(self.function, value)?;
        let Op::Prim(prim) = inst.op else { return None };
        Some((prim, inst.args[0], inst.args[inst.args.len() - 1]))
    }

    fn bits(&self, value: Value) -> Option<i64> {
        self.function.as_const(value).map(|constant| constant.bits as i64)
    }

    /// An `int` as a value plus a constant.
    pub(super) fn as_sum(&self, value: Value) -> (Value, i64) {
        let sum = self.prim_of(value).filter(|it| it.0 == Prim::IntAdd);
        sum.and_then(|(_, a, b)| Some((a, self.bits(b)?))).unwrap_or((value, 0))
    }

    fn rewrite(prim: Prim, a: Value, b: Value) -> Folded {
        Folded::Becomes(prim.into(), smallvec![a, b])
    }

    fn rewrite_with(&mut self, prim: Prim, a: Value, bits: i64) -> Folded {
        let b = self.function.constant(Const { ty: prim.params()[1], bits: bits as u64 });
        Self::rewrite(prim, a, b)
    }

    fn truth(&mut self, is_true: bool) -> Folded {
        self.constant(Const::bool(is_true))
    }

    pub(super) fn prim(&mut self, prim: Prim, args: &[Value]) -> Folded {
        let (a, b) = (args[0], args[args.len() - 1]);
        let simpler = match (self.bits(a), self.bits(b)) {
            (Some(a), Some(b)) => {
                let bits = prim.eval(&[a as u64, b as u64][..args.len()]);
                // Engines differ in the bits of the NaNs that they make.
                let is_nan = prim.result() == Type::Float && f64::from_bits(bits).is_nan();
                (!is_nan || prim == Prim::BitsToFloat)
                    .then(|| self.constant(Const { ty: prim.result(), bits }))
            }
            (Some(_), None) if prim.is_commutative() => Some(Self::rewrite(prim, b, a)),
            (None, Some(bits)) => self.with_constant(prim, a, bits),
            _ if args.len() == 1 => self.unary(prim, a),
            _ if a == b => self.with_itself(prim, a),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.by_ranges(prim, a, b))
    }

    fn unary(&mut self, prim: Prim, a: Value) -> Option<Folded> {
        use Prim::*;
        let (inner, x, y) = self.prim_of(a)?;
        match (prim, inner) {
            (IntToWord, WordToInt) | (FloatToBits, BitsToFloat) | (BitsToFloat, FloatToBits) => {
                Some(Folded::Is(x))
            }
            (WordToInt, IntToWord) => Range::WORD.contains(self.range(x)).then_some(Folded::Is(x)),
            (Not, Not) => Range::BOOL.contains(self.range(x)).then_some(Folded::Is(x)),
            (Not, _) => inner.negation().map(|(opposite, swaps)| {
                if swaps { Self::rewrite(opposite, y, x) } else { Self::rewrite(opposite, x, y) }
            }),
            _ => None,
        }
    }

    fn with_itself(&mut self, prim: Prim, a: Value) -> Option<Folded> {
        use Prim::*;
        Some(match prim {
            IntAnd | IntOr | WordAnd | WordOr => Folded::Is(a),
            IntSub | IntXor | WordSub | WordXor => self.constant(Const::zero(prim.result())),
            IntEq | IntLe | UintLe | WordEq | WordLe | RefEq => self.truth(true),
            IntNe | IntLt | UintLt | WordNe | WordLt | RefNe | SubOverflows => self.truth(false),
            _ => return None,
        })
    }

    fn with_constant(&mut self, prim: Prim, a: Value, bits: i64) -> Option<Folded> {
        use Prim::*;
        let range = self.range(a);
        let is_power_of_two = bits > 0 && bits.count_ones() == 1;
        let is_low_mask = bits & bits.wrapping_add(1) == 0;
        Some(match (prim, bits) {
            (IntAdd | IntOr | IntXor | IntShl | IntShr | UintShr, 0)
            | (WordAdd | WordSub | WordOr | WordXor | WordShl | WordShr, 0)
            | (IntMul | IntDiv | IntFloorDiv | UintDiv | WordMul, 1)
            | (IntAnd, -1) => Folded::Is(a),
            (IntAnd | WordAnd, _) if is_low_mask && Range::new(0, bits).contains(range) => {
                Folded::Is(a)
            }
            (IntSub, _) => self.rewrite_with(IntAdd, a, bits.wrapping_neg()),
            (SubOverflows, _) => self.rewrite_with(AddOverflows, a, bits.checked_neg()?),
            (IntAdd, _) => {
                let (base, offset) = self.as_sum(a);
                let b = self.function.constant(Const::int(bits));
                // The JIT and the emitter pair a sum with the test of its overflow.
                let is_tested = self.facts.earlier(&key(AddOverflows.into(), &[a, b])).is_some();
                (base != a && !is_tested)
                    .then(|| self.rewrite_with(IntAdd, base, offset.wrapping_add(bits)))?
            }
            (IntFloorDiv, _) if is_power_of_two => {
                self.rewrite_with(IntShr, a, bits.ilog2().into())
            }
            (UintDiv, _) if is_power_of_two => self.rewrite_with(UintShr, a, bits.ilog2().into()),
            (IntMod | UintRem, _) if is_power_of_two => self.rewrite_with(IntAnd, a, bits - 1),
            (WordNe, 0) | (WordEq, 1) if Range::BOOL.contains(range) => Folded::Is(a),
            (WordEq, 0) => Folded::Becomes(Not.into(), smallvec![a]),
            (WordXor | WordNe, 1) if Range::BOOL.contains(range) => {
                Folded::Becomes(Not.into(), smallvec![a])
            }
            (IntEq | IntNe, 0 | 1) => {
                let (_, word, _) = self.prim_of(a).filter(|it| it.0 == WordToInt)?;
                self.rewrite_with(if prim == IntEq { WordEq } else { WordNe }, word, bits)
            }
            _ => return None,
        })
    }

    fn by_ranges(&mut self, prim: Prim, a: Value, b: Value) -> Folded {
        use Prim::*;
        let (of_a, of_b) = (self.range(a), self.range(b));
        let range = range::of_prim(prim, of_a, of_b);
        if range == Range::BOOL
            && let Some(truth) = self.implied(prim, a, b)
        {
            return self.truth(truth);
        }
        match prim {
            IntFloorDiv if of_a.is_natural() && of_b.is_natural() => Self::rewrite(UintDiv, a, b),
            IntMod if of_a.is_natural() && of_b.is_natural() => Self::rewrite(UintRem, a, b),
            RefEq | RefNe if self.are_distinct_objects(a, b) => self.truth(prim == RefNe),
            _ => Folded::Gives(range),
        }
    }

    /// The outcome of a comparison, if that of another on the same values settles it.
    fn implied(&mut self, comparison: Prim, a: Value, b: Value) -> Option<bool> {
        use Prim::*;
        let (opposite, swaps) = comparison.negation()?;
        let (x, y) = if swaps { (b, a) } else { (a, b) };
        match comparison {
            IntLt | UintLt
                if self.is_less(a, b) && (comparison == IntLt || self.range(a).is_natural()) =>
            {
                Some(true)
            }
            IntLe if self.is_less(a, b) => Some(true),
            IntLe if self.is_less(b, a) => Some(false),
            _ => self.decided(opposite, x, y).map(|truth| !truth),
        }
    }

    fn is_less(&mut self, a: Value, b: Value) -> bool {
        // `b - 1` is below `b` unless it wraps.
        let (base, offset) = self.as_sum(a);
        (base == b && offset < 0 && self.range(b).plus(Range::only(offset)).is_some())
            || self.decided(Prim::IntLt, a, b) == Some(true)
            || self.decided(Prim::IntLe, b, a) == Some(false)
            || (self.range(b).is_natural() && self.decided(Prim::UintLt, a, b) == Some(true))
    }

    fn decided(&mut self, comparison: Prim, a: Value, b: Value) -> Option<bool> {
        let result = self.facts.earlier(&key(comparison.into(), &[a, b]))??;
        self.range(result).truth()
    }

    pub(super) fn assume(&mut self, condition: Value, is_true: bool) {
        self.learn(condition, if is_true { Range::NON_ZERO } else { Range::only(0) }, 0);
    }

    /// Narrows a value, and in turn those that it was computed from.
    pub(super) fn learn(&mut self, value: Value, range: Range, depth: u32) {
        use Prim::*;
        let Some(range) = self.facts.narrow(self.function, value, range) else { return };
        let Some((prim, a, b)) = self.prim_of(value).filter(|_| depth < MAX_DEPTH) else { return };
        let (of_a, of_b) = (self.range(a), self.range(b));
        let (any, zero) = (Range::ALL, Range::only(0));
        let within_word = |range: &Range| Range::WORD.contains(*range);
        let bounds = match (prim, range.truth()) {
            (IntAdd, _) => range.minus(of_b).map(|range| (range, any)),
            (WordAdd, _) => range.minus(of_b).filter(within_word).map(|range| (range, any)),
            (WordSub, _) => range.plus(of_b).filter(within_word).map(|range| (range, any)),
            (WordToInt, _) => Some((range, any)),
            (Not, Some(true)) | (WordOr, Some(false)) => Some((zero, zero)),
            (Not, Some(false)) | (WordAnd, Some(true)) => Some((Range::NON_ZERO, Range::NON_ZERO)),
            (_, Some(true)) => range::given(prim, of_a, of_b),
            (_, Some(false)) => prim.negation().and_then(|(opposite, swaps)| match swaps {
                true => range::given(opposite, of_b, of_a).map(|(b, a)| (a, b)),
                false => range::given(opposite, of_a, of_b),
            }),
            (_, None) => None,
        };
        if let Some((for_a, for_b)) = bounds {
            self.learn(a, for_a, depth + 1);
            self.learn(b, for_b, depth + 1);
        }
    }
}
