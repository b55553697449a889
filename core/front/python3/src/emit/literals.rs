//! Constants, as RPython spells them.

use ruff_python_ast::{Expr, Number, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use super::writer::{Code, Writer, joined};

pub fn truth(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

pub fn bytes(bytes: &[u8]) -> String {
    format!("'{}'", bytes.escape_ascii())
}

pub fn text(text: &str) -> String {
    code_points(text.chars().map(u32::from))
}

pub fn code_points(codes: impl IntoIterator<Item = u32>) -> String {
    let escaped = codes.into_iter().map(|code| match u8::try_from(code) {
        Ok(byte) => byte.escape_ascii().to_string(),
        Err(_) => format!("\\U{code:08x}"),
    });
    format!("u'{}'", escaped.collect::<String>())
}

/// What each U+FFFD of a parsed string stands for: the parser puts it for a surrogate too.
fn replaced_codes(source: &str) -> Vec<u32> {
    const REPLACEMENT: u32 = char::REPLACEMENT_CHARACTER as u32;
    let mut codes = Vec::new();
    let mut characters = source.char_indices();
    while let Some((at, character)) = characters.next() {
        let digits = |count| u32::from_str_radix(source.get(at + 2..at + 2 + count)?, 16).ok();
        let code = match (character == '\\').then(|| characters.next()).flatten() {
            Some((_, 'u')) => digits(4),
            Some((_, 'U')) => digits(8),
            Some((_, 'N')) => {
                let rest = source[at..].to_ascii_uppercase();
                rest.starts_with("\\N{REPLACEMENT CHARACTER}").then_some(REPLACEMENT)
            }
            other => Some(other.map_or(character, |it| it.1).into()),
        };
        codes.extend(code.filter(|code| *code == REPLACEMENT || (0xd800..0xe000).contains(code)));
    }
    codes
}

fn float(value: f64) -> String {
    if value.is_infinite() { "1e999".into() } else { format!("{value:?}") }
}

impl Writer<'_, '_> {
    /// The code points of a piece of a string literal, whose source is at `range`.
    pub fn codes_of(&self, value: &str, range: TextRange, is_raw: bool) -> Vec<u32> {
        let may_differ = !is_raw && value.contains(char::REPLACEMENT_CHARACTER);
        let source = if may_differ { &self.module.text[range] } else { "" };
        let mut replaced = replaced_codes(source).into_iter();
        let restored = |it: char| {
            (it == char::REPLACEMENT_CHARACTER)
                .then(|| replaced.next())
                .flatten()
                .unwrap_or(it.into())
        };
        value.chars().map(restored).collect()
    }

    /// The prebuilt value of an expression that is a constant.
    pub fn constant(&mut self, expression: &Expr) -> Option<Code> {
        let maker = match expression {
            Expr::NoneLiteral(_) => return Some(Code::stable("NONE")),
            Expr::EllipsisLiteral(_) => return Some(Code::stable("ELLIPSIS")),
            Expr::BooleanLiteral(it) => {
                return Some(Code::stable(if it.value { "TRUE" } else { "FALSE" }));
            }
            Expr::NumberLiteral(it) => number(&it.value, ""),
            Expr::UnaryOp(it) if it.op == UnaryOp::USub => number(
                &it.operand.as_number_literal_expr().filter(|it| !it.value.is_complex())?.value,
                "-",
            ),
            Expr::StringLiteral(it) => {
                let parts = it.value.iter().flat_map(|it| {
                    self.codes_of(&it.value, it.range(), it.flags.prefix().is_raw())
                });
                format!("string({})", code_points(parts))
            }
            Expr::BytesLiteral(it) => {
                format!("py.Bytes({})", bytes(&it.value.bytes().collect::<Vec<_>>()))
            }
            Expr::Tuple(it) => return self.constant_tuple(&it.elts),
            _ => return None,
        };
        Some(self.output.pool.constant(maker))
    }

    pub fn constant_tuple(&mut self, items: &[Expr]) -> Option<Code> {
        let items: Vec<_> = items.iter().map(|item| self.constant(item)).collect::<Option<_>>()?;
        Some(self.output.pool.constant(format!("Tuple([{}])", joined(&items))))
    }
}

fn number(value: &Number, sign: &str) -> String {
    match value {
        Number::Int(int) => format!("integer({sign}{})", int.to_string().replace('_', "")),
        Number::Float(value) => format!("Float({sign}{})", float(*value)),
        Number::Complex { imag, .. } => format!("imaginary({})", float(*imag)),
    }
}
