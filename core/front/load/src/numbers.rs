//! Arithmetic on ints, longs and floats, and conversions between them.

use std::cmp::Ordering;
use std::rc::Rc;

use kindling_syntax::ast::{BinaryOp, UnaryOp};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use crate::{Interpreter, Result, SpecialMethod, Type, Value};

#[derive(Clone)]
pub(crate) enum Number {
    Int(i64),
    Long(Rc<BigInt>),
    Float(f64),
}

impl Number {
    pub fn of(value: &Value) -> Option<Number> {
        Some(match value.plain() {
            Value::Bool(flag) => Number::Int(*flag as i64),
            Value::Int(number) => Number::Int(*number),
            Value::Long(number) => Number::Long(number.clone()),
            Value::Float(number) => Number::Float(*number),
            _ => return None,
        })
    }

    /// The narrower of two operands is converted to the type of the wider.
    pub fn width(&self) -> u8 {
        match self {
            Number::Int(_) => 0,
            Number::Long(_) => 1,
            Number::Float(_) => 2,
        }
    }

    pub fn integer(&self) -> Option<Rc<BigInt>> {
        match self {
            Number::Int(number) => Some(Rc::new((*number).into())),
            Number::Long(number) => Some(number.clone()),
            Number::Float(_) => None,
        }
    }

    pub fn to_float(&self, vm: &Interpreter) -> Result<f64> {
        match self {
            Number::Int(number) => Ok(*number as f64),
            Number::Float(number) => Ok(*number),
            Number::Long(number) => match number.to_f64().filter(|float| float.is_finite()) {
                Some(float) => Ok(float),
                None => raise!(vm, OverflowError, "long int too large to convert to float"),
            },
        }
    }

    /// Exact, even between a float and a long. None if either is a NaN.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(b),
            (Number::Float(a), _) => match BigInt::from_f64(a.trunc()) {
                Some(whole) => {
                    Some(whole.cmp(&*other.integer()?).then(a.fract().partial_cmp(&0.0)?))
                }
                None => a.partial_cmp(&0.0),
            },
            (_, Number::Float(_)) => other.compare(self).map(Ordering::reverse),
            _ => Some(self.integer()?.cmp(&other.integer()?)),
        }
    }

    /// Equal numbers hash alike, whatever their types.
    pub fn hash(&self) -> i64 {
        let of_long = |number: &BigInt| {
            let folded =
                number.iter_u64_digits().fold(0u64, |hash, digit| hash.rotate_left(7) ^ digit);
            number.to_i64().unwrap_or(folded as i64)
        };
        match self {
            Number::Int(number) => *number,
            Number::Long(number) => of_long(number),
            Number::Float(number) => match BigInt::from_f64(*number) {
                Some(whole) if number.fract() == 0.0 => of_long(&whole),
                _ => number.to_bits() as i64,
            },
        }
    }
}

/// An int if it fits, else a long.
pub(crate) fn narrowed(number: BigInt) -> Value {
    number.to_i64().map_or_else(|| Value::long(number), Value::Int)
}

/// None where only a long can tell the result, or the error.
fn int_binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div | BinaryOp::FloorDiv => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
        BinaryOp::Mod => a.checked_rem(b).map(|_| a.mod_floor(&b)),
        BinaryOp::Pow => a.checked_pow(b.try_into().ok()?),
        BinaryOp::LShift if a == 0 && b >= 0 => Some(0),
        BinaryOp::LShift => a.checked_shl(b.try_into().ok()?).filter(|shifted| shifted >> b == a),
        BinaryOp::RShift => (b >= 0).then(|| a >> b.min(63)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::TrueDiv => None,
    }
}

fn float_divmod(a: f64, b: f64) -> (f64, f64) {
    let mut remainder = a % b;
    let mut quotient = (a - remainder) / b;
    if remainder == 0.0 {
        remainder = 0f64.copysign(b);
    } else if (b < 0.0) != (remainder < 0.0) {
        remainder += b;
        quotient -= 1.0;
    }
    (if quotient == 0.0 { 0f64.copysign(a / b) } else { quotient.round() }, remainder)
}

impl Interpreter {
    /// None if the operator does not apply to these numbers.
    pub(crate) fn arithmetic(
        &mut self,
        op: BinaryOp,
        a: &Number,
        b: &Number,
    ) -> Result<Option<Value>> {
        if let (Number::Int(a), Number::Int(b)) = (a, b)
            && let Some(result) = int_binary(op, *a, *b)
        {
            return Ok(Some(Value::Int(result)));
        }
        match (a.integer(), b.integer()) {
            (Some(a), Some(b)) if !(op == BinaryOp::Pow && b.is_negative()) => {
                self.long_binary(op, &a, &b).map(Some)
            }
            _ => Ok(self.float_binary(op, a.to_float(self)?, b.to_float(self)?)?.map(Value::Float)),
        }
    }

    fn long_binary(&mut self, op: BinaryOp, a: &BigInt, b: &BigInt) -> Result {
        use BinaryOp::*;
        if a.bits() > 1 << 12 {
            self.poll()?;
        }
        let count = b.to_u64().unwrap_or(u64::MAX);
        Ok(Value::long(match op {
            Div | FloorDiv | Mod | TrueDiv if b.is_zero() => {
                raise!(self, ZeroDivisionError, "integer division or modulo by zero")
            }
            LShift | RShift if b.is_negative() => raise!(self, ValueError, "negative shift count"),
            Add => a + b,
            Sub => a - b,
            Mul => self.multiply(a, b)?,
            Div | FloorDiv => a.div_floor(b),
            Mod => a.mod_floor(b),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            RShift => a >> count.min(a.bits()),
            LShift if a.is_zero() => BigInt::zero(),
            LShift => self.reserve::<u8>(count / 8).map(|()| a << count)?,
            Pow => {
                self.reserve::<u8>(a.bits().saturating_sub(1).saturating_mul(count) / 8)?;
                let mut power = BigInt::from(1);
                for bit in (0..b.bits()).rev() {
                    self.poll()?;
                    power = self.multiply(&power, &power)?;
                    if b.bit(bit) {
                        power *= a;
                    }
                }
                power
            }
            TrueDiv => return self.true_divide(a, b).map(Value::Float),
        }))
    }

    /// Huge factors are split, so that the deadline is looked at while they are multiplied.
    fn multiply(&mut self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        const AT_ONCE: u64 = 1 << 22;
        let (large, small) = if a.bits() < b.bits() { (b, a) } else { (a, b) };
        if large.bits() <= AT_ONCE {
            return Ok(a * b);
        }
        self.reserve::<u8>((a.bits() + b.bits()) / 8)?;
        self.poll()?;
        let half = large.bits() / 2;
        let high = large >> half;
        let low = large - (&high << half);
        Ok((self.multiply(&high, small)? << half) + self.multiply(&low, small)?)
    }

    /// Rounds once, from a quotient of 64 bits whose last says whether anything was left over.
    fn true_divide(&self, a: &BigInt, b: &BigInt) -> Result<f64> {
        let shift = 64 + b.bits() as i64 - a.bits() as i64;
        let dividend = a.magnitude() << shift.max(0);
        let (mut quotient, rest) = dividend.div_rem(&(b.magnitude() << (-shift).max(0)));
        quotient |= num_bigint::BigUint::from(!rest.is_zero());
        let size = libm::ldexp(quotient.to_f64().unwrap_or(0.0), -shift.clamp(-9999, 9999) as i32);
        if size.is_infinite() {
            raise!(self, OverflowError, "integer division result too large for a float");
        }
        Ok(if a.is_negative() == b.is_negative() { size } else { -size })
    }

    fn float_binary(&self, op: BinaryOp, a: f64, b: f64) -> Result<Option<f64>> {
        use BinaryOp::*;
        Ok(Some(match op {
            Div | TrueDiv | FloorDiv | Mod if b == 0.0 => {
                raise!(self, ZeroDivisionError, "float division by zero")
            }
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            Div | TrueDiv => a / b,
            FloorDiv => float_divmod(a, b).0,
            Mod => float_divmod(a, b).1,
            Pow => match pxfm::f_pow(a, b) {
                power if power.is_finite() || !a.is_finite() || !b.is_finite() => power,
                _ if a == 0.0 => {
                    raise!(self, ZeroDivisionError, "0.0 cannot be raised to a negative power")
                }
                power if power.is_nan() => {
                    raise!(
                        self,
                        ValueError,
                        "negative number cannot be raised to a fractional power"
                    )
                }
                _ => raise!(self, OverflowError, "float power is too large"),
            },
            LShift | RShift | And | Or | Xor => return Ok(None),
        }))
    }

    /// What `__index__` gives: an int or a long. None if the value has no such method.
    pub(crate) fn as_index(&mut self, value: &Value) -> Result<Option<Rc<BigInt>>> {
        let number = match Number::of(value) {
            None => {
                self.call_special(value, SpecialMethod::Index, &[])?.as_ref().and_then(Number::of)
            }
            number => number,
        };
        Ok(number.and_then(|number| number.integer()))
    }

    /// An integer argument, with one that doesn't fit brought to the nearest that does.
    pub(crate) fn clamped_int(&mut self, value: &Value) -> Result<i64> {
        if let Some(number) = value.as_int() {
            return Ok(number);
        }
        let Some(number) = self.as_index(value)? else {
            raise!(self, TypeError, "an integer is required, not {}", self.type_name(value));
        };
        Ok(number.to_i64().unwrap_or(if number.is_negative() { -i64::MAX } else { i64::MAX }))
    }

    pub(crate) fn int(&mut self, value: &Value) -> Result<i64> {
        if matches!(value.plain(), Value::Long(_)) && value.as_int().is_none() {
            raise!(self, OverflowError, "long int too large to convert to int");
        }
        self.clamped_int(value)
    }

    pub(crate) fn int_or(&mut self, value: Option<&Value>, default: i64) -> Result<i64> {
        value.map_or(Ok(default), |value| self.clamped_int(value))
    }

    /// `long(value)`, for anything but a string.
    pub(crate) fn truncate(&mut self, value: &Value) -> Result<BigInt> {
        match Number::of(value) {
            Some(Number::Int(number)) => Ok(number.into()),
            Some(Number::Long(number)) => Ok((*number).clone()),
            Some(Number::Float(number)) => BigInt::from_f64(number.trunc()).ok_or_else(|| {
                let class = if number.is_nan() { Type::ValueError } else { Type::OverflowError };
                self.error(class, format!("cannot convert float {number} to integer"))
            }),
            None => {
                for method in [SpecialMethod::Int, SpecialMethod::Long, SpecialMethod::Trunc] {
                    if let Some(result) = self.call_special(value, method, &[])? {
                        return self.nested(|vm| vm.truncate(&result));
                    }
                }
                raise!(self, TypeError, "a number is required, not {}", self.type_name(value))
            }
        }
    }

    pub(crate) fn float(&mut self, value: &Value) -> Result<f64> {
        let converted = match value {
            Value::Instance(_) => self.call_special(value, SpecialMethod::Float, &[])?,
            _ => None,
        };
        match Number::of(converted.as_ref().unwrap_or(value)) {
            Some(number) => number.to_float(self),
            None => raise!(self, TypeError, "a float is required, not {}", self.type_name(value)),
        }
    }
}

pub(crate) fn unary(op: UnaryOp, number: Number) -> Option<Value> {
    Some(match (op, number) {
        (UnaryOp::Pos, Number::Int(number)) => Value::Int(number),
        (UnaryOp::Pos, Number::Long(number)) => Value::Long(number),
        (UnaryOp::Pos, Number::Float(number)) => Value::Float(number),
        (UnaryOp::Neg, Number::Int(i64::MIN)) => Value::long(-BigInt::from(i64::MIN)),
        (UnaryOp::Neg, Number::Int(number)) => Value::Int(-number),
        (UnaryOp::Neg, Number::Long(number)) => Value::long(-&*number),
        (UnaryOp::Neg, Number::Float(number)) => Value::Float(-number),
        (UnaryOp::Invert, Number::Int(number)) => Value::Int(!number),
        (UnaryOp::Invert, Number::Long(number)) => Value::long(!&*number),
        (UnaryOp::Invert, Number::Float(_)) => return None,
    })
}
