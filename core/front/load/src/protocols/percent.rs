//! `format % values`

use kindling_syntax::format::percent::{Code, Conversion, Count, Flags, Malformed, Piece, pieces};
use kindling_system::float_text::{self, ALTERNATE};

use super::numbers::Number;
use super::text::TextUnit;
use crate::{Interpreter, Result, SpecialMethod, Type, Value};

/// A conversion with its width and precision worked out.
struct ResolvedConversion {
    flags: Flags,
    width: usize,
    precision: Option<usize>,
    code: Code,
}

/// Builds the result, in bytes or in code points.
struct PercentFormatter<'a, T> {
    vm: &'a mut Interpreter,
    /// The right operand of `%`.
    values: &'a Value,
    unused: std::slice::Iter<'a, Value>,
    output: Vec<T>,
}

impl<'a, T: TextUnit> PercentFormatter<'a, T> {
    fn argument(&mut self) -> Result<&'a Value> {
        let missing = "not enough arguments for format string";
        self.unused.next().ok_or_else(|| self.vm.classes.error(Type::TypeError, missing))
    }

    fn count(&mut self, count: Count) -> Result<i64> {
        let count = match count {
            Count::Fixed(count) => count,
            Count::Star => self.argument().and_then(|count| self.vm.int(count))?,
        };
        self.vm.budget.reserve::<T>(count.unsigned_abs()).map(|()| count)
    }

    fn field(&mut self, conversion: &Conversion<'_, T>) -> Result<ResolvedConversion> {
        let width = conversion.width.map_or(Ok(0), |width| self.count(width))?;
        let precision = conversion.precision.map(|precision| self.count(precision)).transpose()?;
        Ok(ResolvedConversion {
            flags: Flags { left: conversion.flags.left || width < 0, ..conversion.flags },
            width: width.unsigned_abs() as usize,
            precision: precision.map(|precision| precision.max(0) as usize),
            code: conversion.code,
        })
    }

    /// Puts the field's spaces around the `len` units that `write` appends.
    fn padded(&mut self, field: &ResolvedConversion, len: usize, write: impl FnOnce(&mut Vec<T>)) {
        let end = self.output.len() + len.max(field.width);
        if !field.flags.left {
            self.output.resize(end - len, b' '.into());
        }
        write(&mut self.output);
        self.output.resize(end, b' '.into());
    }

    fn pad(&mut self, field: &ResolvedConversion, text: &[T]) {
        self.padded(field, text.len(), |output| output.extend_from_slice(text));
    }

    fn number(&mut self, field: &ResolvedConversion, value: &Value) -> Result<()> {
        let ResolvedConversion { flags, width, precision, code } = *field;
        let (number, prefix, digits, least) = if let Code::Float(letter) = code {
            let (number, letter) = (self.vm.float(value)?, letter.to_ascii_lowercase());
            let style = if flags.alternate { ALTERNATE } else { 0 };
            let digits =
                float_text::format(number.abs(), letter, precision.unwrap_or(6) as i64, style);
            (Number::Float(number), "", digits.into_bytes().into(), 0)
        } else {
            let number = match *value {
                Value::Int(number) => Number::Int(number),
                _ => Number::Long(self.vm.truncate(value)?.into()),
            };
            let (radix, prefix) = match code {
                Code::Hex { .. } => (16, "0x"),
                Code::Octal => (8, "0"),
                _ => (10, ""),
            };
            let (digits, least) = (number.digits(radix), precision.unwrap_or(0));
            let starts_with_it = radix == 8 && (least > digits.len() || digits[0] == b'0');
            (number, if flags.alternate && !starts_with_it { prefix } else { "" }, digits, least)
        };
        let sign = match () {
            () if number.is_negative() => "-",
            () if flags.plus => "+",
            () if flags.space => " ",
            () => "",
        };
        let head = sign.len() + prefix.len();
        let filled = if flags.zero && !flags.left { width.saturating_sub(head) } else { 0 };
        let body = digits.len().max(least).max(filled);
        let is_upper = code.letter().is_ascii_uppercase();
        let cased = |byte: &u8| T::from(if is_upper { byte.to_ascii_uppercase() } else { *byte });
        self.padded(field, head + body, |output| {
            output.extend(sign.as_bytes().iter().chain(prefix.as_bytes()).map(cased));
            output.resize(output.len() + body - digits.len(), b'0'.into());
            output.extend(digits.iter().map(cased));
        });
        Ok(())
    }

    fn string(&mut self, field: &ResolvedConversion, value: &Value) -> Result<()> {
        let is_unicode = size_of::<T>() > 1;
        let text = match field.code {
            Code::Repr => Value::str(self.vm.repr(value)?),
            Code::Str if is_unicode => Value::Unicode(self.vm.unicode(value)?),
            Code::Str if matches!(value, Value::Str(_)) => value.clone(),
            Code::Str => Value::str(self.vm.str(value)?),
            _ => match value.as_int().map(|code| T::from_code(code.try_into().ok()?)) {
                Some(Some(unit)) => T::wrap(&[unit]),
                Some(None) => raise!(self.vm, OverflowError, "%c argument is out of range"),
                None if self.vm.text::<T>(value)?.len() == 1 => value.clone(),
                None => raise!(self.vm, TypeError, "%c requires int or char"),
            },
        };
        let text = self.vm.text::<T>(&text)?;
        self.pad(field, &text[..text.len().min(field.precision.unwrap_or(usize::MAX))]);
        Ok(())
    }

    /// None if a `str` format meets a `unicode` value, and has to start again as `unicode`.
    fn run(mut self, format: &[T]) -> Result<Option<Value>> {
        for piece in pieces(format) {
            let conversion = match piece {
                Ok(Piece::Text(text)) => {
                    self.output.extend_from_slice(text);
                    continue;
                }
                Ok(Piece::Conversion(conversion)) => conversion,
                Err(Malformed::Incomplete) => raise!(self.vm, ValueError, "incomplete format"),
                Err(Malformed::IncompleteKey) => {
                    raise!(self.vm, ValueError, "incomplete format key")
                }
                Err(Malformed::UnknownCode(code)) => {
                    let letter = code.character();
                    raise!(self.vm, ValueError, "unsupported format character '{letter}'")
                }
            };
            let keyed = conversion.key.map(|key| self.vm.get_item(self.values, &T::wrap(key)));
            let (keyed, field) = (keyed.transpose()?, self.field(&conversion)?);
            if field.code == Code::Percent {
                self.pad(&field, &[b'%'.into()]);
            } else {
                let value = if let Some(keyed) = &keyed { keyed } else { self.argument()? };
                match (field.code, value.plain()) {
                    (Code::Str | Code::Char, Value::Unicode(_)) if size_of::<T>() == 1 => {
                        return Ok(None);
                    }
                    (Code::Str | Code::Repr | Code::Char, _) => self.string(&field, value)?,
                    _ => self.number(&field, value)?,
                }
            }
            self.vm.budget.reserve::<T>(self.output.len() as u64)?;
        }
        let is_mapping = || {
            !matches!(self.values.plain(), Value::Tuple(_) | Value::Str(_) | Value::Unicode(_))
                && self.vm.class_of(self.values).special(SpecialMethod::GetItem).is_some()
        };
        if self.unused.len() > 0 && !is_mapping() {
            raise!(self.vm, TypeError, "not all arguments converted during string formatting");
        }
        Ok(Some(T::wrap(&self.output)))
    }
}

impl Interpreter {
    pub(crate) fn percent(&mut self, format: &Value, values: &Value) -> Result {
        if let Value::Str(format) = format
            && let Some(text) = self.percent_as(format, values)?
        {
            return Ok(text);
        }
        let format = self.text::<u32>(format)?;
        self.percent_as(&format, values).map(Option::unwrap_or_default)
    }

    fn percent_as<T: TextUnit>(&mut self, format: &[T], values: &Value) -> Result<Option<Value>> {
        let unused = match values.plain() {
            Value::Tuple(items) => items.iter(),
            _ => std::slice::from_ref(values).iter(),
        };
        PercentFormatter { vm: self, values, unused, output: Vec::with_capacity(format.len() + 32) }
            .run(format)
    }
}
