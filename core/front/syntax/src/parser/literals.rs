//! The values of numbers and strings.

use std::ops::Range;
use std::rc::Rc;

use num_bigint::BigInt;

use super::*;

/// The most digits in an integer literal, since converting them takes quadratic time.
const MAX_DIGITS: usize = 100_000;

fn parse_number(text: &[u8]) -> Option<Literal> {
    let mut text = String::from_utf8_lossy(text).to_ascii_lowercase();
    text.retain(|character| character != '_');
    let is_long = text.ends_with('l');
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'0', b'b', ..] => (&text[2..], 2),
        [.., b'j'] => return text[..text.len() - 1].parse().ok().map(Literal::Imaginary),
        _ if text.contains(['.', 'e']) => return text.parse().ok().map(Literal::Float),
        [b'0', ..] => (&text[..], 8),
        _ => (&text[..], 10),
    };
    let digits = digits.trim_end_matches('l');
    match i64::from_str_radix(digits, radix) {
        Ok(value) if !is_long => Some(Literal::Int(value)),
        _ => {
            BigInt::parse_bytes(digits.as_bytes(), radix).map(|value| Literal::Long(Rc::new(value)))
        }
    }
}

/// One token of a run of adjacent strings.
struct StringToken {
    /// What is between the quotes.
    content: Range<usize>,
    raw: bool,
    unicode: bool,
    formatted: bool,
}

impl Parser<'_> {
    pub(super) fn number(&mut self) -> Result<ExprKind> {
        let span = self.advance();
        let text = self.text(span);
        if text.len() > MAX_DIGITS {
            return error(span, format!("this number has more than {MAX_DIGITS} digits"));
        }
        match parse_number(text) {
            Some(literal) => Ok(ExprKind::Literal(literal)),
            None if text.iter().all(u8::is_ascii_digit) => {
                let message = "a number that starts with `0` is octal, and has no digit 8 or 9";
                error_with_help(span, message, "drop the leading zero")
            }
            None => error(span, "this is not a valid number"),
        }
    }

    pub(super) fn strings(&mut self) -> Result<ExprKind> {
        let mut pieces = Vec::new();
        while self.peek() == TokenKind::String {
            let span = self.advance();
            pieces.push(self.piece(span));
        }
        if pieces.iter().any(|piece| piece.formatted) {
            let mut parts = Vec::new();
            for piece in &pieces {
                if piece.formatted {
                    self.format_parts(piece.content.clone(), piece.raw, &mut parts)?;
                } else {
                    parts.push(FormatPart::Text(
                        self.bytes(piece.content.clone(), piece.raw)?.into(),
                    ));
                }
            }
            return Ok(ExprKind::Format(parts));
        }
        if pieces.iter().any(|piece| piece.unicode) {
            let mut points = Vec::new();
            for piece in pieces {
                self.decode(piece.content, piece.raw, true, &mut points)?;
            }
            return Ok(ExprKind::Literal(Literal::Unicode(points.into())));
        }
        let mut bytes = Vec::new();
        for piece in pieces {
            bytes.extend(self.bytes(piece.content, piece.raw)?);
        }
        Ok(ExprKind::Literal(Literal::Str(bytes.into())))
    }

    fn piece(&self, span: Span) -> StringToken {
        let text = self.text(span);
        let prefix = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let has = |letter| text[..prefix].iter().any(|byte| byte.eq_ignore_ascii_case(&letter));
        let quotes = if text[prefix..].starts_with(&[text[prefix]; 3]) { 3 } else { 1 };
        StringToken {
            content: span.start as usize + prefix + quotes..span.end as usize - quotes,
            raw: has(b'r'),
            unicode: has(b'u') || self.future.unicode_literals && !has(b'b'),
            formatted: has(b'f'),
        }
    }

    fn span_of(&self, range: Range<usize>) -> Span {
        Span { file: self.file, start: range.start as u32, end: range.end as u32 }
    }

    fn bytes(&self, range: Range<usize>, raw: bool) -> Result<Vec<u8>> {
        let text = &self.source[range.clone()];
        if memchr::memchr2(b'\\', b'\r', text).is_none() {
            return Ok(text.to_vec());
        }
        let mut units = Vec::with_capacity(text.len());
        self.decode(range, raw, false, &mut units)?;
        Ok(units.into_iter().map(|unit| unit as u8).collect())
    }

    /// Appends code points if `unicode`, and else bytes.
    fn decode(
        &self,
        range: Range<usize>,
        raw: bool,
        unicode: bool,
        out: &mut Vec<u32>,
    ) -> Result<()> {
        let mut at = range.start;
        while at < range.end {
            let rest = &self.source[at..range.end];
            let number = |digits: usize| {
                let text =
                    rest.get(2..2 + digits).filter(|text| text.iter().all(u8::is_ascii_hexdigit));
                match text.and_then(|text| u32::from_str_radix(str::from_utf8(text).ok()?, 16).ok())
                {
                    Some(value @ ..=0x10_ffff) => Ok((Some(value), 2 + digits)),
                    Some(_) => {
                        error(self.span_of(at..at + 2 + digits), "there is no such character")
                    }
                    None => {
                        let message =
                            format!("`\\{}` takes {digits} hexadecimal digits", rest[1] as char);
                        error_with_help(
                            self.span_of(at..at + 2),
                            message,
                            "a backslash itself is written `\\\\`",
                        )
                    }
                }
            };
            let (unit, length) = match *rest {
                [b'\r', b'\n', ..] => (Some(0x0a), 2),
                [b'\r', ..] => (Some(0x0a), 1),
                [b'\\', b'u', ..] if unicode => number(4)?,
                [b'\\', b'U', ..] if unicode => number(8)?,
                [b'\\', b'\\', ..] if raw => {
                    out.push(0x5c);
                    (Some(0x5c), 2)
                }
                [b'\\', ..] if raw => (Some(0x5c), 1),
                [b'\\', b'N', ..] if unicode => {
                    let message = "characters can't be given by name";
                    return error_with_help(
                        self.span_of(at..at + 2),
                        message,
                        "write `\\u` and the code",
                    );
                }
                [b'\\', b'\r', b'\n', ..] => (None, 3),
                [b'\\', b'\r' | b'\n', ..] => (None, 2),
                [b'\\', b'x', ..] => number(2)?,
                [b'\\', b'0'..=b'7', ..] => {
                    let digits =
                        rest[1..].iter().take(3).take_while(|byte| matches!(byte, b'0'..=b'7'));
                    let (value, length) = digits.fold((0, 1), |(value, length), digit| {
                        (value * 8 + (digit - b'0') as u32, length + 1)
                    });
                    (Some(value), length)
                }
                [b'\\', letter, ..] => {
                    match b"abtnvfr\\'\"".iter().position(|&known| known == letter) {
                        Some(index) => (Some(b"\x07\x08\t\n\x0b\x0c\r\\'\""[index] as u32), 2),
                        None => (Some(0x5c), 1),
                    }
                }
                [0x80..=0xff, ..] if unicode && self.encoding != Encoding::Latin1 => {
                    let character = self.wide_character(at, rest)?;
                    (Some(character as u32), character.len_utf8())
                }
                _ => (Some(rest[0] as u32), 1),
            };
            out.extend(unit);
            at += length;
        }
        Ok(())
    }

    fn wide_character(&self, at: usize, rest: &[u8]) -> Result<char> {
        let chunk = rest[..rest.len().min(4)].utf8_chunks().next();
        match chunk.and_then(|chunk| chunk.valid().chars().next()) {
            Some(character) if self.encoding == Encoding::Utf8 => Ok(character),
            _ => {
                let message =
                    "a `unicode` literal can hold this character only in UTF-8 or Latin-1";
                error_with_help(
                    self.span_of(at..at + 1),
                    message,
                    "save the file as UTF-8, and declare that coding or none",
                )
            }
        }
    }

    /// The inside of an f-string, or of the format specification of one of its fields.
    fn format_parts(
        &mut self,
        range: Range<usize>,
        raw: bool,
        parts: &mut Vec<FormatPart>,
    ) -> Result<()> {
        let source = &self.source[..range.end];
        let mut at = range.start;
        while at < range.end {
            let brace = at + source[at..].iter().take_while(|byte| !b"{}".contains(byte)).count();
            let doubled = matches!(source[brace..], [b'{', b'{', ..] | [b'}', b'}', ..]);
            if brace > at || doubled {
                parts.push(FormatPart::Text(self.bytes(at..brace + doubled as usize, raw)?.into()));
            }
            at = match source.get(brace) {
                _ if doubled => brace + 2,
                Some(b'{') => self.nested(|parser| parser.field(brace..range.end, raw, parts))?,
                Some(_) => {
                    return error(
                        self.span_of(brace..brace + 1),
                        "in an f-string, a `}` is written `}}`",
                    );
                }
                None => brace,
            };
        }
        Ok(())
    }

    /// Parses the f-string field at the start of `range`, and returns the offset after it.
    fn field(
        &mut self,
        range: Range<usize>,
        raw: bool,
        parts: &mut Vec<FormatPart>,
    ) -> Result<usize> {
        let source = &self.source[..range.end];
        let (open, start) = (self.span_of(range.start..range.start + 1), range.start + 1);
        let mut at = start + expression_length(&source[start..]);
        // `{x=}` shows its own text too.
        let echoes = source[start..at].trim_ascii_end().ends_with(b"=");
        let mut end = at;
        if echoes {
            parts.push(FormatPart::Text(source[start..at].into()));
            end = start + source[start..at].trim_ascii_end().len() - 1;
        }
        let mut conversion = None;
        if let [b'!', letter @ (b'r' | b's'), ..] = source[at..] {
            conversion = Some(letter);
            at += 2;
        }
        let mut spec = Vec::new();
        if source.get(at) == Some(&b':') {
            let mut depth = 1;
            let inside = source[at..].iter().take_while(|&&byte| {
                depth += (byte == b'{') as i32 - (byte == b'}') as i32;
                depth > 0
            });
            let close = at + inside.count();
            self.format_parts(at + 1..close, raw, &mut spec)?;
            at = close;
        } else if echoes {
            conversion = conversion.or(Some(b'r'));
        }
        if source.get(at) != Some(&b'}') {
            let help = "a field is `{value}`, `{value!r}` or `{value:format}`, and a `{` itself is written `{{`";
            return error_with_help(open, "this field of an f-string is not closed", help);
        }
        let tokens = lexer::tokenize(self.file, self.source, start..end, true);
        parts.push(FormatPart::Field {
            value: self.reading(tokens, Self::expression_list)?,
            conversion,
            spec,
        });
        Ok(at + 1)
    }
}

/// The length of a field's expression: up to the first `!`, `:` or `}` outside brackets and
/// strings.
fn expression_length(text: &[u8]) -> usize {
    let (mut depth, mut quote) = (0, None);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'\'' | b'"' => quote = Some(byte),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth > 0 => depth -= 1,
            b'!' if text.get(at + 1) == Some(&b'=') => {}
            b'!' | b':' | b'}' if depth == 0 => return at,
            _ => {}
        }
    }
    text.len()
}
