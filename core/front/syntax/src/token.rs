//! What the lexer hands to the parser.

use crate::Name;
use crate::ast::{BinaryOp, CompareOp};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier. `print`, `exec` and `None` are among them, and the parser tells them by
    /// context.
    Name(Name),
    /// A number whose digits have not been checked yet.
    Number,
    /// A string literal with its prefix and quotes, not yet decoded.
    String,
    Newline,
    Indent,
    Dedent,
    End,

    Binary(BinaryOp),
    /// An augmented assignment such as `+=`.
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

impl TokenKind {
    pub const STAR: TokenKind = TokenKind::Binary(BinaryOp::Mul);
    pub const DOUBLE_STAR: TokenKind = TokenKind::Binary(BinaryOp::Pow);

    pub fn keyword(word: &[u8]) -> Option<TokenKind> {
        Some(match word {
            b"and" => TokenKind::And,
            b"as" => TokenKind::As,
            b"assert" => TokenKind::Assert,
            b"break" => TokenKind::Break,
            b"class" => TokenKind::Class,
            b"continue" => TokenKind::Continue,
            b"def" => TokenKind::Def,
            b"del" => TokenKind::Del,
            b"elif" => TokenKind::Elif,
            b"else" => TokenKind::Else,
            b"except" => TokenKind::Except,
            b"finally" => TokenKind::Finally,
            b"for" => TokenKind::For,
            b"from" => TokenKind::From,
            b"global" => TokenKind::Global,
            b"if" => TokenKind::If,
            b"import" => TokenKind::Import,
            b"in" => TokenKind::In,
            b"is" => TokenKind::Is,
            b"lambda" => TokenKind::Lambda,
            b"not" => TokenKind::Not,
            b"or" => TokenKind::Or,
            b"pass" => TokenKind::Pass,
            b"raise" => TokenKind::Raise,
            b"return" => TokenKind::Return,
            b"try" => TokenKind::Try,
            b"while" => TokenKind::While,
            b"with" => TokenKind::With,
            b"yield" => TokenKind::Yield,
            _ => return None,
        })
    }

    /// The punctuation at the start of `text`, and its length.
    pub fn punctuation(text: &[u8]) -> Option<(TokenKind, usize)> {
        let (op, length) = match text {
            [b'(', ..] => return Some((TokenKind::OpenParen, 1)),
            [b')', ..] => return Some((TokenKind::CloseParen, 1)),
            [b'[', ..] => return Some((TokenKind::OpenBracket, 1)),
            [b']', ..] => return Some((TokenKind::CloseBracket, 1)),
            [b'{', ..] => return Some((TokenKind::OpenBrace, 1)),
            [b'}', ..] => return Some((TokenKind::CloseBrace, 1)),
            [b',', ..] => return Some((TokenKind::Comma, 1)),
            [b':', ..] => return Some((TokenKind::Colon, 1)),
            [b'.', ..] => return Some((TokenKind::Dot, 1)),
            [b';', ..] => return Some((TokenKind::Semicolon, 1)),
            [b'@', ..] => return Some((TokenKind::At, 1)),
            [b'`', ..] => return Some((TokenKind::Backquote, 1)),
            [b'~', ..] => return Some((TokenKind::Tilde, 1)),
            [b'-', b'>', ..] => return Some((TokenKind::Arrow, 2)),
            [b'=', b'=', ..] => return Some((TokenKind::Compare(CompareOp::Eq), 2)),
            [b'=', ..] => return Some((TokenKind::Assign, 1)),
            [b'!', b'=', ..] | [b'<', b'>', ..] => {
                return Some((TokenKind::Compare(CompareOp::Ne), 2));
            }
            [b'<', b'<', ..] => (BinaryOp::LShift, 2),
            [b'>', b'>', ..] => (BinaryOp::RShift, 2),
            [b'<', b'=', ..] => return Some((TokenKind::Compare(CompareOp::Le), 2)),
            [b'>', b'=', ..] => return Some((TokenKind::Compare(CompareOp::Ge), 2)),
            [b'<', ..] => return Some((TokenKind::Compare(CompareOp::Lt), 1)),
            [b'>', ..] => return Some((TokenKind::Compare(CompareOp::Gt), 1)),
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
            Some(b'=') => (TokenKind::Augmented(op), length + 1),
            _ => (TokenKind::Binary(op), length),
        })
    }
}
