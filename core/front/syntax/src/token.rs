//! What the lexer hands to the parser.

use crate::Name;
use crate::ast::{BinaryOp, CompareOp};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Also `print`, `exec` and `None`, which the parser tells by their place.
    Name(Name),
    /// Not yet checked or converted.
    Number,
    /// With its prefix and quotes, and not yet decoded.
    String,
    Newline,
    Indent,
    Dedent,
    End,

    Binary(BinaryOp),
    /// `+=` and its like.
    Augmented(BinaryOp),
    Compare(CompareOp),
    Tilde,
    Assign,
    Arrow,
    At,
    Backquote,
    Colon,
    Comma,
    Dot,
    Semicolon,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,

    And,
    As,
    Assert,
    Break,
    Class,
    Continue,
    Def,
    Del,
    Elif,
    Else,
    Except,
    Finally,
    For,
    From,
    Global,
    If,
    Import,
    In,
    Is,
    Lambda,
    Not,
    Or,
    Pass,
    Raise,
    Return,
    Try,
    While,
    With,
    Yield,
}

impl Kind {
    pub const STAR: Kind = Kind::Binary(BinaryOp::Mul);
    pub const DOUBLE_STAR: Kind = Kind::Binary(BinaryOp::Pow);

    pub fn keyword(word: &[u8]) -> Option<Kind> {
        Some(match word {
            b"and" => Kind::And,
            b"as" => Kind::As,
            b"assert" => Kind::Assert,
            b"break" => Kind::Break,
            b"class" => Kind::Class,
            b"continue" => Kind::Continue,
            b"def" => Kind::Def,
            b"del" => Kind::Del,
            b"elif" => Kind::Elif,
            b"else" => Kind::Else,
            b"except" => Kind::Except,
            b"finally" => Kind::Finally,
            b"for" => Kind::For,
            b"from" => Kind::From,
            b"global" => Kind::Global,
            b"if" => Kind::If,
            b"import" => Kind::Import,
            b"in" => Kind::In,
            b"is" => Kind::Is,
            b"lambda" => Kind::Lambda,
            b"not" => Kind::Not,
            b"or" => Kind::Or,
            b"pass" => Kind::Pass,
            b"raise" => Kind::Raise,
            b"return" => Kind::Return,
            b"try" => Kind::Try,
            b"while" => Kind::While,
            b"with" => Kind::With,
            b"yield" => Kind::Yield,
            _ => return None,
        })
    }

    /// The punctuation at the start of `text`, and its length.
    pub fn punctuation(text: &[u8]) -> Option<(Kind, usize)> {
        let (op, length) = match text {
            [b'(', ..] => return Some((Kind::OpenParen, 1)),
            [b')', ..] => return Some((Kind::CloseParen, 1)),
            [b'[', ..] => return Some((Kind::OpenBracket, 1)),
            [b']', ..] => return Some((Kind::CloseBracket, 1)),
            [b'{', ..] => return Some((Kind::OpenBrace, 1)),
            [b'}', ..] => return Some((Kind::CloseBrace, 1)),
            [b',', ..] => return Some((Kind::Comma, 1)),
            [b':', ..] => return Some((Kind::Colon, 1)),
            [b'.', ..] => return Some((Kind::Dot, 1)),
            [b';', ..] => return Some((Kind::Semicolon, 1)),
            [b'@', ..] => return Some((Kind::At, 1)),
            [b'`', ..] => return Some((Kind::Backquote, 1)),
            [b'~', ..] => return Some((Kind::Tilde, 1)),
            [b'-', b'>', ..] => return Some((Kind::Arrow, 2)),
            [b'=', b'=', ..] => return Some((Kind::Compare(CompareOp::Eq), 2)),
            [b'=', ..] => return Some((Kind::Assign, 1)),
            [b'!', b'=', ..] | [b'<', b'>', ..] => return Some((Kind::Compare(CompareOp::Ne), 2)),
            [b'<', b'<', ..] => (BinaryOp::LShift, 2),
            [b'>', b'>', ..] => (BinaryOp::RShift, 2),
            [b'<', b'=', ..] => return Some((Kind::Compare(CompareOp::Le), 2)),
            [b'>', b'=', ..] => return Some((Kind::Compare(CompareOp::Ge), 2)),
            [b'<', ..] => return Some((Kind::Compare(CompareOp::Lt), 1)),
            [b'>', ..] => return Some((Kind::Compare(CompareOp::Gt), 1)),
            [b'*', b'*', ..] => (BinaryOp::Pow, 2),
            [b'/', b'/', ..] => (BinaryOp::FloorDiv, 2),
            [b'+', ..] => (BinaryOp::Add, 1),
            [b'-', ..] => (BinaryOp::Sub, 1),
            [b'*', ..] => (BinaryOp::Mul, 1),
            [b'/', ..] => (BinaryOp::Div, 1),
            [b'%', ..] => (BinaryOp::Mod, 1),
            [b'&', ..] => (BinaryOp::And, 1),
            [b'|', ..] => (BinaryOp::Or, 1),
            [b'^', ..] => (BinaryOp::Xor, 1),
            _ => return None,
        };
        Some(match text.get(length) {
            Some(b'=') => (Kind::Augmented(op), length + 1),
            _ => (Kind::Binary(op), length),
        })
    }
}
