//! `format(value, spec)` and `template.format(...)`

use std::rc::Rc;

use kindling_syntax::format::spec::{Align, FormatSpec};
use kindling_system::float_text::{self, ADD_DOT_0};
use num_traits::{Signed, ToPrimitive};

use super::call::Keywords;
use super::numbers::Number;
use super::text::{TextUnit, is_unicode, widen};
use crate::{Interpreter, Result, SpecialMethod, Value};

/// A specification has fewer parts, so this refuses only a nesting that would use up the stack.
const MOST_NESTED_FIELDS: usize = 16;

/// Puts commas into the leading digits, and zeros before them up to the width.
fn grouped(text: &str, least_width: usize) -> String {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let room = least_width.saturating_sub(rest.len());
    let least = if digits.is_empty() { 0 } else { room - room.saturating_sub(1) / 4 };
    let digits = "0".repeat(least.saturating_sub(digits.len())) + digits;
    let groups: Vec<&[u8]> = digits.as_bytes().rchunks(3).rev().collect();
    groups.join(&b',').into_iter().map(char::from).chain(rest.chars()).collect()
}

impl Interpreter {
    /// `object.__format__`
    pub(crate) fn format_value(&mut self, value: &Value, spec: &Value) -> Result {
        match is_unicode(value) || is_unicode(spec) {
            true => self.format_as::<u32>(value, spec),
            false => self.format_as::<u8>(value, spec),
        }
    }

    /// `template.format(*args, **keywords)`
    pub(crate) fn format_template(
        &mut self,
        template: &Value,
        args: &[Value],
        keywords: &Keywords,
    ) -> Result {
        let mut fields = Fields { vm: self, args, keywords, next_index: 0, is_numbered: false };
        match template {
            Value::Unicode(text) => fields.expand(text).map(|text| u32::wrap(&text)),
            _ => fields.expand(template.as_bytes().unwrap_or_default()).map(Value::str),
        }
    }

    /// `str(value)` or `unicode(value)`
    fn shown<T: TextUnit>(&mut self, value: &Value) -> Result<Rc<[T]>> {
        let text = match value {
            Value::Str(_) => value.clone(),
            _ if size_of::<T>() == 1 => Value::str(self.str(value)?),
            _ => Value::Unicode(self.unicode(value)?),
        };
        self.text(&text)
    }

    fn format_as<T: TextUnit>(&mut self, value: &Value, spec: &Value) -> Result {
        let text = self.text::<T>(spec)?;
        if text.is_empty() {
            return Ok(T::wrap(&self.shown(value)?));
        }
        let Some(spec) = FormatSpec::parse(&text) else {
            raise!(self, ValueError, "Invalid conversion specification");
        };
        self.budget.reserve::<T>(spec.width.max(spec.precision).unwrap_or(0) as u64)?;
        let code = spec.code.map(|code| char::from_u32(code).unwrap_or_default());
        let parts = match (Number::of(value), code) {
            (None, None | Some('s')) => Some((String::new(), self.format_text(value, &spec)?)),
            (None, _) => None,
            (Some(number), _) => self.format_number(&number, &spec, code)?,
        };
        let Some((prefix, body)) = parts else {
            let (code, found) = (code.unwrap_or_default(), self.classes.type_name(value));
            raise!(self, ValueError, "Unknown format code '{code}' for object of type '{found}'");
        };

        let missing = (spec.width.unwrap_or(0) as usize).saturating_sub(prefix.len() + body.len());
        let usual = if Number::of(value).is_some() { Align::Right } else { Align::Left };
        let (before, between) = match spec.align.unwrap_or(usual) {
            Align::Left => (0, 0),
            Align::Right => (missing, 0),
            Align::Center => (missing / 2, 0),
            Align::AfterSign => (0, missing),
        };
        let fill = spec.fill.and_then(T::from_code).unwrap_or(b' '.into());
        let padding = |count| std::iter::repeat_n(fill, count);
        let head = padding(before).chain(widen(prefix.as_bytes())).chain(padding(between));
        let text: Vec<T> = head.chain(body).chain(padding(missing - before - between)).collect();
        Ok(T::wrap(&text))
    }

    fn format_text<T: TextUnit>(&mut self, value: &Value, spec: &FormatSpec) -> Result<Vec<T>> {
        let is_padded_inside = spec.align == Some(Align::AfterSign);
        if spec.sign.is_some() || spec.alternate || spec.groups_thousands || is_padded_inside {
            raise!(self, ValueError, "this format specifier is only for numbers");
        }
        let most = spec.precision.map_or(usize::MAX, |precision| precision as usize);
        Ok(self.shown(value)?.iter().copied().take(most).collect())
    }

    /// The sign with the base's prefix, and the digits. None if the code is not for such a number.
    fn format_number<T: TextUnit>(
        &mut self,
        number: &Number,
        spec: &FormatSpec,
        code: Option<char>,
    ) -> Result<Option<(String, Vec<T>)>> {
        let is_float = code.is_some_and(|code| "eEfFgG%".contains(code));
        let (is_negative, base, mut digits) = match number.as_big().filter(|_| !is_float) {
            Some(_) if spec.precision.is_some() => {
                raise!(self, ValueError, "Precision not allowed in integer format specifier")
            }
            Some(integer) => {
                let (radix, base) = match code.unwrap_or('d') {
                    'd' | 'n' => (10, ""),
                    'b' => (2, "0b"),
                    'o' => (8, "0o"),
                    'x' => (16, "0x"),
                    'X' => (16, "0X"),
                    'c' => match integer.to_u32().and_then(T::from_code) {
                        Some(unit) => return Ok(Some((String::new(), vec![unit]))),
                        None => raise!(self, OverflowError, "%c argument is out of range"),
                    },
                    _ => return Ok(None),
                };
                if spec.groups_thousands && radix != 10 {
                    raise!(self, ValueError, "Cannot specify ',' with '{}'.", &base[1..]);
                }
                (
                    integer.is_negative(),
                    base,
                    number.digits(radix).into_iter().map(char::from).collect(),
                )
            }
            None if spec.alternate => {
                raise!(self, ValueError, "Alternate form (#) not allowed in float format specifier")
            }
            None => {
                let float = number.to_float(&self.classes)?;
                let (size, precision) = (float.abs(), spec.precision.unwrap_or(6));
                let digits = match code {
                    None => float_text::format(size, b'g', spec.precision.unwrap_or(12), ADD_DOT_0),
                    Some('%') => float_text::format(100.0 * size, b'f', precision, 0) + "%",
                    Some('n') => float_text::format(size, b'g', precision, 0),
                    Some(code) if is_float => {
                        float_text::format(size, code.to_ascii_lowercase() as u8, precision, 0)
                    }
                    Some(_) => return Ok(None),
                };
                (Number::Float(float).is_negative(), "", digits)
            }
        };
        if code.is_some_and(|code| code.is_ascii_uppercase()) {
            digits.make_ascii_uppercase();
        }
        let sign = if is_negative { Some(b'-') } else { spec.sign.filter(|&sign| sign != b'-') };
        let mut prefix: String = sign.into_iter().map(char::from).collect();
        prefix += if spec.alternate { base } else { "" };
        if spec.groups_thousands {
            let has_zeros = spec.fill == Some('0'.into()) && spec.align == Some(Align::AfterSign);
            let width = spec.width.filter(|_| has_zeros).unwrap_or(0) as usize;
            digits = grouped(&digits, width.saturating_sub(prefix.len()));
        }
        Ok(Some((prefix, widen(digits.as_bytes()).collect())))
    }
}

/// Splits a text before the first of these characters.
fn split_before<'t, T: TextUnit>(text: &'t [T], any: &[u8]) -> (&'t [T], &'t [T]) {
    let is_end = |unit: &T| any.iter().any(|&it| unit.is(it));
    text.split_at(text.iter().position(is_end).unwrap_or(text.len()))
}

fn decimal<T: TextUnit>(text: &[T]) -> Option<i64> {
    let add = |number: i64, unit: &T| {
        Some(number.saturating_mul(10).saturating_add(unit.character().to_digit(10)?.into()))
    };
    text.iter().try_fold(0, add).filter(|_| !text.is_empty())
}

/// Fills the fields of a template.
struct Fields<'a> {
    vm: &'a mut Interpreter,
    args: &'a [Value],
    keywords: &'a Keywords,
    /// The argument for the next `{}`.
    next_index: i64,
    is_numbered: bool,
}

impl Fields<'_> {
    fn expand<T: TextUnit>(&mut self, mut template: &[T]) -> Result<Vec<T>> {
        let mut output = Vec::with_capacity(2 * template.len());
        loop {
            let (text, rest) = split_before(template, b"{}");
            output.extend_from_slice(text);
            let Some((&brace, rest)) = rest.split_first() else { return Ok(output) };
            if rest.first() == Some(&brace) {
                output.push(brace);
                template = &rest[1..];
                continue;
            }
            let mut depth = 1;
            let closes = |unit: &T| {
                depth += i32::from(unit.is(b'{')) - i32::from(unit.is(b'}'));
                depth == 0
            };
            let Some(end) = rest.iter().position(closes).filter(|_| brace.is(b'{')) else {
                let brace = brace.character();
                raise!(self.vm, ValueError, "Single '{brace}' encountered in format string");
            };
            output.extend_from_slice(&self.field(&rest[..end])?);
            self.vm.budget.reserve::<T>(output.len() as u64)?;
            template = &rest[end + 1..];
        }
    }

    fn field<T: TextUnit>(&mut self, text: &[T]) -> Result<Rc<[T]>> {
        let (head, spec) = split_before(text, b":");
        let (path, conversion) = split_before(head, b"!");
        let value = match (self.look_up(path)?, conversion) {
            (value, []) => value,
            (value, [_, letter]) if letter.is(b's') => T::wrap(&self.vm.shown(&value)?),
            (value, [_, letter]) if letter.is(b'r') => Value::str(self.vm.repr(&value)?),
            (_, [_, letters @ ..]) => {
                let letters: String = letters.iter().map(|unit| unit.character()).collect();
                raise!(self.vm, ValueError, "Unknown conversion specifier {letters}")
            }
        };
        let spec = spec.get(1..).unwrap_or_default();
        if spec.iter().filter(|unit| unit.is(b'{')).count() > MOST_NESTED_FIELDS {
            raise!(self.vm, ValueError, "Max string recursion exceeded");
        }
        let spec = T::wrap(&self.expand(spec)?);
        let piece = match value.is_overloadable() {
            true => {
                self.vm.call_special(&value, SpecialMethod::Format, &[spec])?.unwrap_or_default()
            }
            false => self.vm.format_value(&value, &spec)?,
        };
        self.vm.shown(&piece)
    }

    fn look_up<T: TextUnit>(&mut self, path: &[T]) -> Result {
        let (first, mut rest) = split_before(path, b".[");
        let mut value = self.argument(first)?;
        while let Some((opener, after)) = rest.split_first() {
            if opener.is(b'.') {
                let name;
                (name, rest) = split_before(after, b".[");
                let name = self.vm.name_of(&T::wrap(name))?;
                value = self.vm.get_attr(&value, name)?;
                continue;
            }
            let ((key, [_, remainder @ ..]), true) = (split_before(after, b"]"), opener.is(b'['))
            else {
                raise!(self.vm, ValueError, "Missing ']' in format string");
            };
            value =
                self.vm.get_item(&value, &decimal(key).map_or_else(|| T::wrap(key), Value::Int))?;
            rest = remainder;
        }
        Ok(value)
    }

    fn argument<T: TextUnit>(&mut self, name: &[T]) -> Result {
        let number = decimal(name);
        if number.is_none() && !name.is_empty() {
            let is_named = |given: &str| widen::<T>(given.as_bytes()).eq(name.iter().copied());
            return match self.keywords.iter().find(|(given, _)| is_named(given)) {
                Some((_, value)) => Ok(value.clone()),
                None => Err(self.vm.classes.key_error(&T::wrap(name))),
            };
        }
        let index = number.unwrap_or(self.next_index);
        self.is_numbered |= number.is_some();
        self.next_index += i64::from(number.is_none());
        if self.is_numbered && self.next_index > 0 {
            raise!(self.vm, ValueError, "cannot mix automatic and manual field numbering");
        }
        match usize::try_from(index).ok().and_then(|index| self.args.get(index)) {
            Some(value) => Ok(value.clone()),
            None => raise!(self.vm, IndexError, "tuple index out of range"),
        }
    }
}
