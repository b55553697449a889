//! How large a float may be, or any component of a vector, so that `int()` of it has a range.

use kindling_analysis::range::Range;
use kindling_ir::{InstData, Op, Prim, Program};

use crate::forms::{Form, GlslFunction, GlslOperator};
use crate::{GlslType, marks};

/// Beyond this a float of 32 bits skips whole numbers, so its `int()` is not the CPU's in any case.
const EXACT: f64 = (1 << 24) as f64;
/// The size that a guess assumes for each unknown number, such as the seconds of an hour.
const LEEWAY: f64 = 4096.0;

#[derive(Clone, Copy, Default)]
pub struct Magnitude {
    bound: f64,
    /// Without proof the value stems from a uniform, a loop or a division. `bound` is then only
    /// the factor by which constants scale it.
    is_proved: bool,
}

impl Magnitude {
    pub const UNKNOWN: Magnitude = Magnitude { bound: 1.0, is_proved: false };

    pub const fn at_most(bound: f64) -> Magnitude {
        Magnitude { bound, is_proved: true }
    }

    pub fn of_numbers(numbers: impl IntoIterator<Item = f64>) -> Magnitude {
        Magnitude::at_most(numbers.into_iter().map(f64::abs).fold(0.0, f64::max))
    }

    /// An int that is known only to fit 32 bits is as unknown as a float uniform.
    pub fn of_int(range: Range) -> Magnitude {
        let whole = Magnitude::of_numbers([range.low as f64, range.high as f64]);
        if whole.bound > EXACT && super::INT.contains(range) { Magnitude::UNKNOWN } else { whole }
    }

    /// The range of `int()` of it, with room for rounding on the way.
    pub fn truncated(self) -> Range {
        let bound = if self.is_proved { self.bound } else { EXACT.max(self.bound * LEEWAY) };
        let end = if bound.is_nan() { i64::MAX } else { (bound * 1.001).ceil() as i64 };
        Range::new(-end, end)
    }

    pub fn join(self, other: Magnitude) -> Magnitude {
        Magnitude {
            bound: self.bound.max(other.bound),
            is_proved: self.is_proved && other.is_proved,
        }
    }

    pub fn unproved(self) -> Magnitude {
        Magnitude { is_proved: false, ..self }
    }

    fn plus(self, other: Magnitude) -> Magnitude {
        let larger = self.join(other);
        if larger.is_proved { Magnitude::at_most(self.bound + other.bound) } else { larger }
    }

    fn times(self, other: Magnitude) -> Magnitude {
        let larger = self.join(other);
        let has_factor = self.is_proved || other.is_proved;
        if has_factor { Magnitude { bound: self.bound * other.bound, ..larger } } else { larger }
    }
}

/// The magnitude of an op's result. `divisor` is its last argument, if that is a constant float.
pub fn of_result(
    program: &Program,
    inst: &InstData,
    args: &[Magnitude],
    divisor: Option<f64>,
) -> Magnitude {
    use Form::{Function, Operator};
    use GlslFunction::*;
    use GlslOperator::{Add, Divide, Multiply, Subtract};
    use Prim::*;
    let largest = args.iter().copied().fold(Magnitude::at_most(0.0), Magnitude::join);
    let (one, unknown) = (Magnitude::at_most(1.0), largest.join(Magnitude::UNKNOWN));
    let (kind, form) = match inst.op {
        Op::Prim(FloatAdd | FloatSub) => (GlslType::Float, Operator(Add)),
        Op::Prim(FloatMul) => (GlslType::Float, Operator(Multiply)),
        Op::Prim(FloatDiv) => (GlslType::Float, Operator(Divide)),
        Op::Prim(FloatFloor | FloatCeil) => (GlslType::Float, Function(Floor)),
        Op::Prim(FloatNeg | FloatAbs | FloatTrunc | FloatSingle | FloatCopysign) => return largest,
        op if let Some(operation) = marks::operation(program, op) => operation,
        _ => return unknown,
    };
    match (form, args) {
        (Operator(Add | Subtract), &[a, b]) => a.plus(b),
        (Operator(Multiply), &[a, b]) => a.times(b),
        (Operator(Divide), &[a, _]) => {
            divisor.map_or(a.unproved(), |by| a.times(Magnitude::of_numbers([1.0 / by])))
        }
        (Function(Mod), &[_, by]) => by,
        (Function(Clamp), &[_, low, high]) => low.join(high),
        (Function(Floor | Ceil), &[a]) => a.plus(one),
        (Function(Sin | Cos | Tanh | Sign | Fract | Step | Smoothstep), _) => one,
        (Function(Normalize | Texture), _) => one,
        (Operator(Subtract) | Function(Abs | Trunc | Min | Max) | Form::Swizzle(_), _) => largest,
        // A matrix stays unknown, since a product with one is a sum of products.
        (Form::Construct, _) if kind.is_vector() => largest,
        _ => unknown,
    }
}
