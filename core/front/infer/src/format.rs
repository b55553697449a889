//! `format % values`, which is split into pieces at translation.

use kindling_load::Value;
use kindling_syntax::ast::BinaryOp;

use crate::typed::Operand;
use crate::types::{ArrayRole, Kind, Type};
use crate::{Inference, Outcome};

const FORMATTING: &str = "kindling.formatting";

#[derive(Debug, PartialEq)]
pub(crate) enum Piece {
    Literal(Vec<u32>),
    Field(Field),
}

/// `%-8.3f`
#[derive(Debug, PartialEq)]
pub(crate) struct Field {
    pub flags: String,
    pub width: Option<i64>,
    pub precision: Option<i64>,
    pub code: char,
}

pub(crate) fn parse(format: &[u32]) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let mut rest = format.iter().copied().peekable();
    let letter = |code: u32| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
    while let Some(code) = rest.next() {
        if letter(code) != '%' || rest.next_if_eq(&code).is_some() {
            match pieces.last_mut() {
                Some(Piece::Literal(text)) => text.push(code),
                _ => pieces.push(Piece::Literal(vec![code])),
            }
            continue;
        }
        let mut take = |set: &str| -> String {
            std::iter::from_fn(|| rest.next_if(|&code| set.contains(letter(code))))
                .map(letter)
                .collect()
        };
        let number = |digits: String| digits.parse::<u32>().ok().map(i64::from);
        let (flags, width) = (take("-+ #0"), number(take("0123456789")));
        let precision = (take(".") == ".").then(|| number(take("0123456789")).unwrap_or(0));
        take("hlL");
        match rest.next().map(letter) {
            Some(code) if "srdiucxXofFeEgG".contains(code) => {
                pieces.push(Piece::Field(Field { flags, width, precision, code }));
            }
            Some('(') => return Err("a format can't take its values by name at run time".into()),
            Some('*') => return Err("a width or a precision must be written in the format".into()),
            Some(code) => return Err(format!("`%{code}` is no conversion of a format")),
            None => return Err("this format ends in the middle of a `%`".into()),
        }
    }
    Ok(pieces)
}

impl Inference<'_> {
    pub(crate) fn format(&mut self, format: Operand, values: Operand) -> Outcome {
        let (codes, is_unicode): (Vec<u32>, _) = match self.known_text(format) {
            Some(Value::Str(text)) => (text.iter().map(|&byte| byte.into()).collect(), false),
            Some(Value::Unicode(text)) => (text.to_vec(), true),
            _ => {
                let error = self.error("the format to the left of `%` must be a constant");
                return Err(error.help("join the pieces with `+`, or use `specialize.arg`").into());
            }
        };
        let pieces = parse(&codes).map_err(|message| self.error(message))?;
        let values = match values.ty.kind {
            Kind::Tuple(_) => self.all_parts(values)?,
            _ => [values][..].into(),
        };
        let wanted = pieces.iter().filter(|piece| matches!(piece, Piece::Field(_))).count();
        if wanted != values.len() {
            let (plural, given) = (if wanted == 1 { "" } else { "s" }, values.len());
            return Err(self
                .error(format!("this format takes {wanted} value{plural}, but gets {given}"))
                .into());
        }
        let mut values = values.into_iter();
        let mut texts: Vec<Operand> = Vec::new();
        for piece in pieces {
            let text = match piece {
                Piece::Literal(text) if is_unicode => {
                    self.constant(&Value::Unicode(text.into()))?
                }
                Piece::Literal(text) => {
                    self.text(text.iter().map(|&code| code as u8).collect::<Vec<_>>())
                }
                Piece::Field(field) => {
                    self.field(&field, values.next().unwrap_or(format), is_unicode)?
                }
            };
            match texts.last_mut() {
                _ if text.ty.kind == Kind::Unknown => return Ok(text),
                Some(last) if last.ty.is_known() && text.ty.is_known() => {
                    *last = self.binary(BinaryOp::Add, *last, text)?;
                }
                _ => texts.push(text),
            }
        }
        match texts[..] {
            [] => Ok(format),
            [only] => Ok(only),
            [first, second] => self.binary(BinaryOp::Add, first, second),
            _ => {
                let array = self.array_of(Type::of(format.ty.kind.widened()), ArrayRole::Plain);
                let pieces = self.fill_new_list(array, &texts)?;
                self.call_library("kindling.strings", "concat_all", &[pieces])
            }
        }
    }

    fn field(&mut self, field: &Field, value: Operand, is_unicode: bool) -> Outcome {
        let Field { ref flags, width, mut precision, code } = *field;
        let is_fitting = match code {
            's' | 'r' => true,
            'c' => value.ty.kind.is_text() || value.ty.kind.is_integer(),
            'x' | 'X' | 'o' => value.ty.kind.is_integer(),
            _ => value.ty.kind.is_number(),
        };
        if !is_fitting {
            return Err(self.wrong_type(value, &format!("`%{code}` needs a number")).into());
        }
        let code_letter = self.scalar(Kind::Char, code as u64);
        let mut text = match code {
            's' | 'c' if is_unicode && value.ty.kind.is_unicode() => value,
            's' => self.text_of(value)?,
            'r' => self.call_library(FORMATTING, "to_repr", &[value])?,
            'c' if is_unicode && value.ty.kind.is_integer() => {
                self.call_library(FORMATTING, "unicode_character", &[value])?
            }
            'c' => self.call_library(FORMATTING, "character", &[value])?,
            'd' | 'i' | 'u' if value.ty.kind.is_integer() => self.text_of(value)?,
            'd' | 'i' | 'u' => self.call_library(FORMATTING, "decimal", &[value])?,
            'x' | 'X' | 'o' => {
                let args =
                    [value, self.int(if code == 'o' { 3 } else { 4 }), self.bool(code == 'X')];
                self.call_library(FORMATTING, "radix", &args)?
            }
            _ => {
                let digits = self.int(precision.take().unwrap_or(6));
                let args = [self.convert(value, Kind::Float)?, code_letter, digits];
                self.call_library("kindling.floats", "format_float", &args)?
            }
        };
        if !flags.is_empty() || width.is_some() || precision.is_some() {
            let [width, precision] =
                [width, precision].map(|number| self.int(number.unwrap_or(-1)));
            let args = [
                self.convert(text, text.ty.kind.widened())?,
                code_letter,
                self.text(flags),
                width,
                precision,
            ];
            text = self.call_library("kindling.padding", "pad_piece", &args)?;
        }
        if is_unicode {
            self.call_library("kindling.codecs", "to_unicode", &[text])
        } else {
            Ok(text)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(text: &str) -> Vec<u32> {
        text.chars().map(u32::from).collect()
    }

    #[test]
    fn splits_literals_from_fields() {
        let field = Field { flags: "-0".into(), width: Some(8), precision: Some(3), code: 'f' };
        let pieces = [Piece::Literal(codes("100% ")), Piece::Field(field)];
        assert_eq!(parse(&codes("100%% %-08.3f")).unwrap(), pieces);
    }

    #[test]
    fn names_what_it_cannot_convert() {
        assert_eq!(parse(&codes("%y")).unwrap_err(), "`%y` is no conversion of a format");
        assert!(parse(&codes("50%")).is_err());
    }
}
