//! `format % values`

use kindling_system::float_text::{self, ALTERNATE};
use num_traits::Signed;

use crate::text::{Unit, widen};
use crate::{Interpreter, Result, Type, Value};

/// One conversion: `%-08.3f`.
#[derive(Default)]
struct Spec {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    code: u8,
}

impl Spec {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }
}

struct Formatter<'a, T> {
    vm: &'a mut Interpreter,
    rest: &'a [T],
    values: &'a Value,
    unused: std::slice::Iter<'a, Value>,
    output: Vec<T>,
}

impl<T: Unit> Formatter<'_, T> {
    /// Consumes the next unit if it is one of `choices`.
    fn take(&mut self, choices: &[u8]) -> Option<u8> {
        let found = *choices.iter().find(|&&choice| self.rest.first() == Some(&choice.into()))?;
        self.rest = &self.rest[1..];
        Some(found)
    }

    fn argument(&mut self) -> Result {
        let missing = "not enough arguments for format string";
        self.unused.next().cloned().ok_or_else(|| self.vm.error(Type::TypeError, missing))
    }

    fn count(&mut self) -> Result<i64> {
        let mut count = 0i64;
        if self.take(b"*").is_some() {
            count = self.argument().and_then(|count| self.vm.int(&count))?;
        }
        while let Some(digit) = self.take(b"0123456789") {
            count = count.saturating_mul(10).saturating_add((digit - b'0').into());
        }
        self.vm.reserve::<T>(count.unsigned_abs()).map(|()| count)
    }

    fn keyed_argument(&mut self) -> Result<Option<Value>> {
        if self.take(b"(").is_none() {
            return Ok(None);
        }
        let mut depth = 1;
        let Some(end) = self.rest.iter().position(|unit| {
            depth += i32::from(unit.is(b'(')) - i32::from(unit.is(b')'));
            depth == 0
        }) else {
            raise!(self.vm, ValueError, "incomplete format key");
        };
        let key = T::wrap(&self.rest[..end]);
        self.rest = &self.rest[end + 1..];
        self.vm.get_item(self.values, &key).map(Some)
    }

    fn spec(&mut self) -> Result<Spec> {
        let mut flags: Vec<u8> = std::iter::from_fn(|| self.take(b"-+ #0")).collect();
        let width = self.count()?;
        flags.extend((width < 0).then_some(b'-'));
        let precision = self.take(b".").map(|_| self.count()).transpose()?;
        self.take(b"hlL");
        match (self.take(b"%srcdiuxXoeEfFgG"), self.rest.first()) {
            (Some(code), _) => {
                let precision = precision.map(|precision| precision.max(0) as usize);
                Ok(Spec { flags, width: width.unsigned_abs() as usize, precision, code })
            }
            (None, Some(unit)) => {
                raise!(self.vm, ValueError, "unsupported format character '{}'", unit.character())
            }
            (None, None) => raise!(self.vm, ValueError, "incomplete format"),
        }
    }

    fn pad(&mut self, spec: &Spec, text: &[T]) {
        let padding = std::iter::repeat_n(T::from(b' '), spec.width.saturating_sub(text.len()));
        if spec.has(b'-') {
            self.output.extend(text.iter().copied().chain(padding));
        } else {
            self.output.extend(padding.chain(text.iter().copied()));
        }
    }

    fn number(&mut self, spec: &Spec, value: &Value) -> Result<()> {
        let (negative, prefix, mut digits) = if b"diuxXo".contains(&spec.code) {
            let number = self.vm.truncate(value)?;
            let (radix, prefix) = match spec.code {
                b'x' | b'X' => (16, "0x"),
                b'o' => (8, if number.bits() == 0 { "" } else { "0" }),
                _ => (10, ""),
            };
            let digits = number.magnitude().to_str_radix(radix);
            let zeros = "0".repeat(spec.precision.unwrap_or(0).saturating_sub(digits.len()));
            (number.is_negative(), if spec.has(b'#') { prefix } else { "" }, zeros + &digits)
        } else {
            let (number, code) = (self.vm.float(value)?, spec.code.to_ascii_lowercase());
            let (precision, flags) =
                (spec.precision.unwrap_or(6), if spec.has(b'#') { ALTERNATE } else { 0 });
            let digits = float_text::format(number.abs(), code, precision as i64, flags);
            (number.is_sign_negative() && !number.is_nan(), "", digits)
        };
        let sign = match () {
            () if negative => "-",
            () if spec.has(b'+') => "+",
            () if spec.has(b' ') => " ",
            () => "",
        };
        if spec.has(b'0') && !spec.has(b'-') {
            let len = sign.len() + prefix.len() + digits.len();
            digits.insert_str(0, &"0".repeat(spec.width.saturating_sub(len)));
        }
        let mut text = format!("{sign}{prefix}{digits}");
        if spec.code.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        self.pad(spec, &widen(text.as_bytes()).collect::<Vec<T>>());
        Ok(())
    }

    fn string(&mut self, spec: &Spec, value: &Value) -> Result<()> {
        let is_unicode = size_of::<T>() > 1;
        let text = match spec.code {
            b'r' => Value::str(self.vm.repr(value)?),
            b's' if is_unicode => Value::Unicode(self.vm.unicode(value)?),
            b's' => Value::str(self.vm.str(value)?),
            _ => match value.as_int().map(|code| T::from_code(code.try_into().ok()?)) {
                Some(Some(unit)) => T::wrap(&[unit]),
                Some(None) => raise!(self.vm, OverflowError, "%c argument is out of range"),
                None if self.vm.text::<T>(value)?.len() == 1 => value.clone(),
                None => raise!(self.vm, TypeError, "%c requires int or char"),
            },
        };
        let text = self.vm.text::<T>(&text)?;
        self.pad(spec, &text[..text.len().min(spec.precision.unwrap_or(usize::MAX))]);
        Ok(())
    }

    /// None if a `str` format meets a `unicode` value, and has to start again as `unicode`.
    fn run(mut self) -> Result<Option<Value>> {
        while let Some(start) = self.rest.iter().position(|unit| unit.is(b'%')) {
            self.output.extend_from_slice(&self.rest[..start]);
            self.rest = &self.rest[start + 1..];
            let (keyed, spec) = (self.keyed_argument()?, self.spec()?);
            if spec.code == b'%' {
                self.output.push(b'%'.into());
                continue;
            }
            let value = keyed.map_or_else(|| self.argument(), Ok)?;
            match (spec.code, value.plain()) {
                (b's' | b'c', Value::Unicode(_)) if size_of::<T>() == 1 => return Ok(None),
                (b's' | b'r' | b'c', _) => self.string(&spec, &value)?,
                _ => self.number(&spec, &value)?,
            }
            self.vm.reserve::<T>(self.output.len() as u64)?;
        }
        let is_mapping = || {
            !matches!(self.values.plain(), Value::Tuple(_) | Value::Str(_) | Value::Unicode(_))
                && self.vm.class_of(self.values).lookup("__getitem__").is_some()
        };
        if self.unused.len() > 0 && !is_mapping() {
            raise!(self.vm, TypeError, "not all arguments converted during string formatting");
        }
        self.output.extend_from_slice(self.rest);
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

    fn percent_as<T: Unit>(&mut self, format: &[T], values: &Value) -> Result<Option<Value>> {
        let unused = match values.plain() {
            Value::Tuple(items) => items.iter(),
            _ => std::slice::from_ref(values).iter(),
        };
        Formatter { vm: self, rest: format, values, unused, output: Vec::new() }.run()
    }
}
