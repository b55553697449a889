//! `format % values`, which is split into pieces at translation.

use kindling_load::Value;
use kindling_syntax::ast::BinaryOp;
use kindling_syntax::format::percent::{Code, Count, Flags, Malformed, Piece, pieces};

use crate::errors::RuleResult;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::Operand;
use crate::types::{ArrayRole, Type, TypeKind};

/// A part of a format that run time supports.
pub(super) enum FormatPiece<T> {
    Text(Vec<T>),
    Field(FormatField),
}

/// A conversion with no key, whose width and precision are written out: `%-8.3f`.
pub(super) struct FormatField {
    pub flags: Flags,
    pub width: Option<i64>,
    pub precision: Option<i64>,
    pub code: Code,
}

/// The error is a message for the user.
pub(super) fn parse_format<T: Copy + Into<u32>>(
    format: &[T],
) -> Result<Vec<FormatPiece<T>>, String> {
    let unknown = |code| {
        let letter = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        format!("`%{letter}` is no conversion of a format")
    };
    let written = |count| match count {
        None => Ok(None),
        Some(Count::Fixed(number)) => Ok(Some(number)),
        Some(Count::Star) => Err("a width or a precision must be written in the format"),
    };
    let mut parsed = Vec::new();
    for piece in pieces(format) {
        match (piece, parsed.last_mut()) {
            (Ok(Piece::Text(text)), Some(FormatPiece::Text(last))) => last.extend_from_slice(text),
            (Ok(Piece::Text(text)), _) => parsed.push(FormatPiece::Text(text.to_vec())),
            (Ok(Piece::Conversion(it)), _) if it.code == Code::Percent => {
                return Err(unknown(it.code.letter().into()));
            }
            (Ok(Piece::Conversion(it)), _) if it.key.is_none() => {
                let (width, precision) = (written(it.width)?, written(it.precision)?);
                parsed.push(FormatPiece::Field(FormatField {
                    flags: it.flags,
                    width,
                    precision,
                    code: it.code,
                }));
            }
            (Ok(Piece::Conversion(_)) | Err(Malformed::IncompleteKey), _) => {
                return Err("a format can't take its values by name at run time".into());
            }
            (Err(Malformed::UnknownCode(code)), _) => return Err(unknown(code)),
            (Err(Malformed::Incomplete), _) => {
                return Err("this format ends in the middle of a `%`".into());
            }
        }
    }
    Ok(parsed)
}

impl Typer<'_> {
    pub(super) fn format(&mut self, format: Operand, values: Operand) -> RuleResult {
        let (codes, is_unicode): (Vec<u32>, _) = match self.types.known_text(format) {
            Some(Value::Str(text)) => (text.iter().map(|&byte| byte.into()).collect(), false),
            Some(Value::Unicode(text)) => (text.to_vec(), true),
            _ => {
                let error = self.error("the format to the left of `%` must be a constant");
                return Err(error.help("join the pieces with `+`, or use `specialize.arg`").into());
            }
        };
        let pieces = parse_format(&codes).map_err(|message| self.error(message))?;
        let values = match values.ty.kind {
            TypeKind::Tuple(_) => self.steps().all_parts(values)?,
            _ => [values][..].into(),
        };
        let wanted = pieces.iter().filter(|piece| matches!(piece, FormatPiece::Field(_))).count();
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
                FormatPiece::Text(text) if is_unicode => {
                    self.constant(&Value::Unicode(text.into()))?
                }
                FormatPiece::Text(text) => {
                    self.types.text(text.iter().map(|&code| code as u8).collect::<Vec<_>>())
                }
                FormatPiece::Field(field) => {
                    self.field(&field, values.next().unwrap_or(format), is_unicode)?
                }
            };
            match texts.last_mut() {
                _ if text.ty.kind == TypeKind::Unknown => return Ok(text),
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
                let array =
                    self.types.array_of(Type::of(format.ty.kind.widened()), ArrayRole::Plain);
                let pieces = self.fill_new_list(array, &texts)?;
                self.call_library(Library::TextConcatAll, &[pieces])
            }
        }
    }

    fn field(&mut self, field: &FormatField, value: Operand, is_unicode: bool) -> RuleResult {
        let FormatField { flags, width, mut precision, code } = *field;
        let kind = value.ty.kind;
        let is_fitting = match code {
            Code::Str | Code::Repr => true,
            Code::Char => kind.is_text() || kind.is_integer(),
            Code::Hex { .. } | Code::Octal => kind.is_integer(),
            Code::Decimal | Code::Float(_) | Code::Percent => kind.is_number(),
        };
        if !is_fitting {
            let wanted = format!("`%{}` needs a number", char::from(code.letter()));
            return Err(self.explain().wrong_type(value, &wanted).into());
        }
        let letter = self.types.scalar(TypeKind::Char, code.letter().into());
        let mut text = match code {
            Code::Str | Code::Char if is_unicode && kind.is_unicode() => value,
            Code::Str => self.text_of(value)?,
            Code::Repr => self.call_library(Library::ToRepr, &[value])?,
            Code::Char if is_unicode && kind.is_integer() => {
                self.call_library(Library::FormatUnicodeCharacter, &[value])?
            }
            Code::Char => self.call_library(Library::FormatCharacter, &[value])?,
            Code::Decimal if kind.is_integer() => self.text_of(value)?,
            Code::Decimal => self.call_library(Library::FormatDecimal, &[value])?,
            Code::Hex { .. } | Code::Octal => {
                let bits = self.types.int(if code == Code::Octal { 3 } else { 4 });
                let args = [value, bits, self.types.bool(code == Code::Hex { upper: true })];
                self.call_library(Library::FormatRadix, &args)?
            }
            Code::Float(_) | Code::Percent => {
                let digits = self.types.int(precision.take().unwrap_or(6));
                let mut args = vec![self.steps().convert(value, TypeKind::Float)?, letter, digits];
                args.extend(
                    flags.alternate.then(|| {
                        self.types.int(kindling_system::float_text::ALTERNATE.cast_signed())
                    }),
                );
                self.call_library(Library::FormatFloat, &args)?
            }
        };
        if !flags.is_empty() || width.is_some() || precision.is_some() {
            let [width, precision] =
                [width, precision].map(|number| self.types.int(number.unwrap_or(-1)));
            let wide = self.steps().convert(text, text.ty.kind.widened())?;
            let args = [wide, letter, self.types.text(flags.to_string()), width, precision];
            text = self.call_library(Library::PadPiece, &args)?;
        }
        if is_unicode { self.call_library(Library::ToUnicode, &[text]) } else { Ok(text) }
    }
}
