//! Ints, longs and floats, and the conversions between them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive};
use smallvec::SmallVec;

use crate::{BuiltinClasses, Interpreter, Result, SpecialMethod, Type, Value};

#[derive(Clone)]
pub(crate) enum Number {
    Int(i64),
    Long(Rc<BigInt>),
    Float(f64),
}

impl Number {
    #[inline]
    pub fn of(value: &Value) -> Option<Number> {
        Some(match value.plain() {
            Value::Bool(flag) => Number::Int(*flag as i64),
            Value::Int(number) => Number::Int(*number),
            Value::Long(number) => Number::Long(number.clone()),
            Value::Float(number) => Number::Float(*number),
            _ => return None,
        })
    }

    /// The rank for coercion: the operand of lower width is converted to the type of the other.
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

    /// As [`Number::integer`], for a result that is only read.
    pub fn as_big(&self) -> Option<Cow<'_, BigInt>> {
        match self {
            Number::Int(number) => Some(Cow::Owned((*number).into())),
            Number::Long(number) => Some(Cow::Borrowed(number)),
            Number::Float(_) => None,
        }
    }

    /// The digits of an integer's magnitude. Those of a float are empty.
    pub fn digits(&self, radix: u32) -> SmallVec<[u8; 24]> {
        let mut rest = match self {
            Number::Int(number) => number.unsigned_abs(),
            Number::Long(number) => {
                return number.magnitude().to_str_radix(radix).into_bytes().into();
            }
            Number::Float(_) => return SmallVec::new(),
        };
        let mut digits = SmallVec::new();
        while rest > 0 || digits.is_empty() {
            let digit;
            // A division by a constant is a multiplication.
            (rest, digit) =
                if radix == 10 { rest.div_rem(&10) } else { rest.div_rem(&radix.into()) };
            digits.push(b"0123456789abcdef"[digit as usize]);
        }
        digits.reverse();
        digits
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Number::Int(number) => *number < 0,
            Number::Long(number) => number.is_negative(),
            Number::Float(number) => number.is_sign_negative() && !number.is_nan(),
        }
    }

    #[inline]
    pub fn to_float(&self, classes: &BuiltinClasses) -> Result<f64> {
        match self {
            Number::Int(number) => Ok(*number as f64),
            Number::Float(number) => Ok(*number),
            Number::Long(number) => {
                match number.to_f64().filter(|float| float.is_finite()) {
                    Some(float) => Ok(float),
                    None => Err(classes
                        .error(Type::OverflowError, "long int too large to convert to float")),
                }
            }
        }
    }

    /// Exact, even between a float and a long. None if either is a NaN.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(b),
            (Number::Float(a), Number::Int(b)) if b.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => {
                a.partial_cmp(&(*b as f64))
            }
            (Number::Float(a), _) => match BigInt::from_f64(a.trunc()) {
                Some(whole) => {
                    Some(whole.cmp(&*other.as_big()?).then(a.fract().partial_cmp(&0.0)?))
                }
                None => a.partial_cmp(&0.0),
            },
            (_, Number::Float(_)) => other.compare(self).map(Ordering::reverse),
            _ => Some(self.as_big()?.cmp(&other.as_big()?)),
        }
    }

    /// Equal numbers hash alike, whatever their types.
    pub fn hash(&self) -> i64 {
        let of_long = |number: &BigInt| {
            let digits = number.iter_u64_digits().map(|digit| digit as i64);
            let folded = digits.reduce(|hash, digit| scramble(hash) ^ digit);
            number.to_i64().or(folded).unwrap_or(0)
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

impl Interpreter {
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

    /// An integer argument, saturated to the range of an i64.
    pub(crate) fn clamped_int(&mut self, value: &Value) -> Result<i64> {
        if let Some(number) = value.as_int() {
            return Ok(number);
        }
        let Some(number) = self.as_index(value)? else {
            raise!(
                self,
                TypeError,
                "an integer is required, not {}",
                self.classes.type_name(value)
            );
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
                self.classes.error(class, format!("cannot convert float {number} to integer"))
            }),
            None => {
                for method in [SpecialMethod::Int, SpecialMethod::Long, SpecialMethod::Trunc] {
                    if let Some(result) = self.call_special(value, method, &[])? {
                        return self.nested(|vm| vm.truncate(&result));
                    }
                }
                raise!(
                    self,
                    TypeError,
                    "a number is required, not {}",
                    self.classes.type_name(value)
                )
            }
        }
    }

    pub(crate) fn float(&mut self, value: &Value) -> Result<f64> {
        let converted = match value {
            Value::Float(number) => return Ok(*number),
            Value::Instance(_) => self.call_special(value, SpecialMethod::Float, &[])?,
            _ => None,
        };
        match Number::of(converted.as_ref().unwrap_or(value)) {
            Some(number) => number.to_float(&self.classes),
            None => raise!(
                self,
                TypeError,
                "a float is required, not {}",
                self.classes.type_name(value)
            ),
        }
    }
}

/// Mixes a hash before it is combined with another. The mix is not linear, so sums and nestings of
/// related numbers do not cancel.
pub(crate) fn scramble(hash: i64) -> i64 {
    let round = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    round(round((hash as u64).wrapping_add(0x9e37_79b9_7f4a_7c15))) as i64
}
