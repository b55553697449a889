//! The operators of ints, longs and floats. They run no Python code.

use kindling_syntax::ast::{BinaryOp, UnaryOp};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::numbers::Number;
use crate::interpreter::Budget;
use crate::{Result, Value};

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

/// None if the operator does not apply to these numbers.
pub(crate) fn binary(
    budget: &mut Budget,
    op: BinaryOp,
    a: &Number,
    b: &Number,
) -> Result<Option<Value>> {
    if let (Number::Int(a), Number::Int(b)) = (a, b)
        && let Some(result) = int_binary(op, *a, *b)
    {
        return Ok(Some(Value::Int(result)));
    }
    let gives_float = matches!(a, Number::Float(_)) || op == BinaryOp::Pow && b.is_negative();
    if !gives_float
        && let Some(b) = &b.as_big()
        && let Some(a) = &a.as_big()
    {
        return long_binary(budget, op, a, b).map(Some);
    }
    let (a, b) = (a.to_float(&budget.classes)?, b.to_float(&budget.classes)?);
    Ok(float_binary(budget, op, a, b)?.map(Value::Float))
}

fn long_binary(budget: &mut Budget, op: BinaryOp, a: &BigInt, b: &BigInt) -> Result {
    use BinaryOp::*;
    if a.bits() > 1 << 12 {
        budget.poll()?;
    }
    let count = || b.to_u64().unwrap_or(u64::MAX);
    Ok(Value::long(match op {
        Div | FloorDiv | Mod | TrueDiv if b.is_zero() => {
            raise!(budget, ZeroDivisionError, "integer division or modulo by zero")
        }
        LShift | RShift if b.is_negative() => raise!(budget, ValueError, "negative shift count"),
        Add => a + b,
        Sub => a - b,
        Mul => multiply(budget, a, b)?,
        Div | FloorDiv => a.div_floor(b),
        // Programs wrap to a word by a power of two, which needs no division.
        Mod if b.is_positive() && b.trailing_zeros() == Some(b.bits() - 1) => (b - 1u8) & a,
        Mod => a.mod_floor(b),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        RShift => a >> count().min(a.bits()),
        LShift if a.is_zero() => BigInt::zero(),
        LShift => budget.reserve::<u8>(count() / 8).map(|()| a << count())?,
        Pow => {
            budget.reserve::<u8>(a.bits().saturating_sub(1).saturating_mul(count()) / 8)?;
            let mut power = BigInt::from(1);
            for bit in (0..b.bits()).rev() {
                budget.poll()?;
                power = multiply(budget, &power, &power)?;
                if b.bit(bit) {
                    power *= a;
                }
            }
            power
        }
        TrueDiv => return true_divide(budget, a, b).map(Value::Float),
    }))
}

/// Huge factors are split, so that the deadline is looked at while they are multiplied.
fn multiply(budget: &mut Budget, a: &BigInt, b: &BigInt) -> Result<BigInt> {
    const AT_ONCE: u64 = 1 << 22;
    let (large, small) = if a.bits() < b.bits() { (b, a) } else { (a, b) };
    if large.bits() <= AT_ONCE {
        return Ok(a * b);
    }
    budget.reserve::<u8>((a.bits() + b.bits()) / 8)?;
    budget.poll()?;
    let half = large.bits() / 2;
    let high = large >> half;
    let low = large - (&high << half);
    Ok((multiply(budget, &high, small)? << half) + multiply(budget, &low, small)?)
}

/// `a / b` as a float, rounded once: the quotient has 64 bits, and its last is a sticky bit.
fn true_divide(budget: &Budget, a: &BigInt, b: &BigInt) -> Result<f64> {
    let shift = 64 + b.bits() as i64 - a.bits() as i64;
    let dividend = a.magnitude() << shift.max(0);
    let (mut quotient, rest) = dividend.div_rem(&(b.magnitude() << (-shift).max(0)));
    quotient |= num_bigint::BigUint::from(!rest.is_zero());
    let size = libm::ldexp(quotient.to_f64().unwrap_or(0.0), -shift.clamp(-9999, 9999) as i32);
    if size.is_infinite() {
        raise!(budget, OverflowError, "integer division result too large for a float");
    }
    Ok(if a.is_negative() == b.is_negative() { size } else { -size })
}

#[inline]
pub(crate) fn float_binary(budget: &Budget, op: BinaryOp, a: f64, b: f64) -> Result<Option<f64>> {
    use BinaryOp::*;
    Ok(Some(match op {
        Div | TrueDiv | FloorDiv | Mod if b == 0.0 => {
            raise!(budget, ZeroDivisionError, "float division by zero")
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
                raise!(budget, ZeroDivisionError, "0.0 cannot be raised to a negative power")
            }
            power if power.is_nan() => {
                raise!(budget, ValueError, "negative number cannot be raised to a fractional power")
            }
            _ => raise!(budget, OverflowError, "float power is too large"),
        },
        LShift | RShift | And | Or | Xor => return Ok(None),
    }))
}

/// Arithmetic on machine ints. None on overflow or an error, where the caller retries with longs.
#[inline(always)]
pub(crate) fn int_binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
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
