//! Cuts bytes into tokens, and turns indentation into `Indent` and `Dedent`.

use std::ops::Range;

use kindling_source::{Diagnostic, FileId, Span};

use crate::token::{Token, TokenKind};
use crate::{Name, Result};

pub struct Tokens {
    /// The last token is `End`. It stands at the error, if there is one.
    pub tokens: Vec<Token>,
    pub error: Option<Box<Diagnostic>>,
}

/// With `enclosed`, the text is read as if it stood in brackets: lines and indentation mean nothing.
pub fn tokenize(file: FileId, source: &[u8], range: Range<usize>, enclosed: bool) -> Tokens {
    let mut lexer = Lexer {
        file,
        source: &source[..range.end],
        at: range.start,
        enclosed,
        tokens: Vec::with_capacity(range.len() / 4 + 2),
        indents: vec![0],
        brackets: Vec::new(),
    };
    let error = lexer.run().err();
    lexer.push(TokenKind::End, lexer.at);
    Tokens { tokens: lexer.tokens, error }
}

struct Lexer<'a> {
    file: FileId,
    source: &'a [u8],
    at: usize,
    enclosed: bool,
    tokens: Vec<Token>,
    indents: Vec<usize>,
    /// The offsets of the open brackets.
    brackets: Vec<usize>,
}

fn is_word(byte: u8) -> bool {
    // A table, since this runs for most bytes of a file.
    static IS_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
}

fn is_string_prefix(word: &[u8]) -> bool {
    const PREFIXES: [&[u8]; 9] = [b"r", b"u", b"b", b"f", b"ur", b"br", b"rb", b"fr", b"rf"];
    PREFIXES.iter().any(|prefix| word.eq_ignore_ascii_case(prefix))
}

impl Lexer<'_> {
    fn run(&mut self) -> Result<()> {
        if !self.enclosed {
            self.indentation()?;
        }
        while let Some(byte) = self.peek(0) {
            let start = self.at;
            match byte {
                b' ' | b'\t' | b'\x0c' => self.at += 1,
                b'#' => self.skip_comment(),
                b'\n' | b'\r' if self.enclosed || !self.brackets.is_empty() => self.at += 1,
                b'\n' | b'\r' => {
                    self.push(TokenKind::Newline, start);
                    self.indentation()?;
                }
                b'\\' => {
                    self.at += 1;
                    if !self.skip_line_end() {
                        let message = "a `\\` outside a string must be the last thing on its line";
                        return Err(self.error(start, 1, message).into());
                    }
                }
                b'"' | b'\'' => self.string(start)?,
                b'0'..=b'9' => self.number(),
                b'.' if self.peek(1).is_some_and(|next| next.is_ascii_digit()) => self.number(),
                _ if is_word(byte) => self.word()?,
                _ => self.punctuation()?,
            }
        }
        if let Some(&open) = self.brackets.last() {
            let message = format!("this `{}` is never closed", self.source[open] as char);
            return Err(self.error(open, 1, message).into());
        }
        if !self.enclosed && self.tokens.last().is_some_and(|last| last.kind != TokenKind::Newline)
        {
            self.push(TokenKind::Newline, self.at);
        }
        for _ in 1..self.indents.len() {
            self.push(TokenKind::Dedent, self.at);
        }
        Ok(())
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.source.get(self.at + ahead).copied()
    }

    fn push(&mut self, kind: TokenKind, start: usize) {
        self.tokens.push(Token { kind, start: start as u32, end: self.at as u32 });
    }

    fn span(&self, start: usize, length: usize) -> Span {
        Span { file: self.file, start: start as u32, end: (start + length) as u32 }
    }

    fn error(&self, start: usize, length: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(start, length), message)
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.source[self.at..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn skip_comment(&mut self) {
        let rest = &self.source[self.at..];
        self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    fn skip_line_end(&mut self) -> bool {
        self.at += match self.source[self.at..] {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return false,
        };
        true
    }

    /// Skips blank lines, and emits `Indent` or `Dedent` for the next line that has a token.
    fn indentation(&mut self) -> Result<()> {
        let (mut line, mut column) = (self.at, 0);
        loop {
            match self.peek(0) {
                None => return Ok(()),
                Some(b' ') => column += 1,
                Some(b'\t') => column = column / 8 * 8 + 8,
                Some(b'\x0c') => column = 0,
                Some(b'\n' | b'\r') => (line, column) = (self.at + 1, 0),
                Some(b'#') => {
                    self.skip_comment();
                    continue;
                }
                Some(_) => break,
            }
            self.at += 1;
        }
        if self.indents.last().is_some_and(|&last| column > last) {
            self.indents.push(column);
            self.push(TokenKind::Indent, self.at);
        }
        while self.indents.pop_if(|last| column < *last).is_some() {
            self.push(TokenKind::Dedent, self.at);
        }
        if self.indents.last() == Some(&column) {
            return Ok(());
        }
        let mut error = self.error(self.at, 1, "this line's indentation matches no outer block");
        if self.source[..self.at].contains(&b'\t') && self.source[line..self.at].contains(&b' ') {
            error = error.note("the file mixes tabs and spaces, and a tab counts as 8 columns");
        }
        Err(error.into())
    }

    fn word(&mut self) -> Result<()> {
        let start = self.at;
        self.skip_while(is_word);
        let word = &self.source[start..self.at];
        if matches!(self.peek(0), Some(b'"' | b'\'')) && is_string_prefix(word) {
            return self.string(start);
        }
        self.push(
            TokenKind::keyword(word).unwrap_or_else(|| TokenKind::Name(Name::from_bytes(word))),
            start,
        );
        Ok(())
    }

    /// Scans a number. It stops before letters that can't belong to it, as in `1if x else 2`.
    fn number(&mut self) {
        let start = self.at;
        let digit = |byte: u8| byte.is_ascii_digit() || byte == b'_';
        if let [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', next, ..] = self.source[start..]
            && next.is_ascii_hexdigit()
        {
            self.at += 2;
            self.skip_while(|byte| byte.is_ascii_hexdigit() || byte == b'_');
        } else {
            self.skip_while(digit);
            if self.peek(0) == Some(b'.') {
                self.at += 1;
                self.skip_while(digit);
            }
            if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
                self.source[self.at..]
            {
                self.at += 2;
                self.skip_while(digit);
            }
        }
        if matches!(self.peek(0), Some(b'l' | b'L' | b'j' | b'J')) {
            self.at += 1;
        }
        self.push(TokenKind::Number, start);
    }

    fn string(&mut self, start: usize) -> Result<()> {
        let triple = [self.source[self.at]; 3];
        let long = self.source[self.at..].starts_with(&triple);
        let quote = &triple[..if long { 3 } else { 1 }];
        self.at += quote.len();
        let opening = self.at - start;
        loop {
            if long {
                let rest = &self.source[self.at..];
                self.at += memchr::memchr2(quote[0], b'\\', rest).unwrap_or(rest.len());
            } else {
                self.skip_while(|byte| byte != quote[0] && !matches!(byte, b'\\' | b'\n' | b'\r'));
            }
            match self.peek(0) {
                Some(b'\\') => {
                    self.at += 1;
                    if !self.skip_line_end() && self.peek(0).is_some() {
                        self.at += 1;
                    }
                }
                Some(_) if self.source[self.at..].starts_with(quote) => break,
                Some(_) if long => self.at += 1,
                _ if long => {
                    return Err(self.error(start, opening, "this string is never closed").into());
                }
                _ => {
                    let error = self.error(start, opening, "this string isn't closed on its line");
                    return Err(error.help("a string of several lines takes three quotes").into());
                }
            }
        }
        self.at += quote.len();
        self.push(TokenKind::String, start);
        Ok(())
    }

    fn punctuation(&mut self) -> Result<()> {
        let start = self.at;
        let Some((kind, length)) = TokenKind::punctuation(&self.source[start..]) else {
            return Err(self.stray_character().into());
        };
        match kind {
            TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace => {
                self.brackets.push(start)
            }
            TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::CloseBrace => {
                self.close_bracket()?
            }
            _ => {}
        }
        self.at += length;
        self.push(kind, start);
        Ok(())
    }

    fn close_bracket(&mut self) -> Result<()> {
        let close = self.source[self.at] as char;
        let Some(at) = self.brackets.pop() else {
            return Err(self.error(self.at, 1, format!("this `{close}` closes nothing")).into());
        };
        match (self.source[at] as char, close) {
            ('(', ')') | ('[', ']') | ('{', '}') => Ok(()),
            (open, _) => {
                let error =
                    self.error(self.at, 1, format!("this `{close}` can't close a `{open}`"));
                Err(error.label(self.span(at, 1), "opened here").into())
            }
        }
    }

    fn stray_character(&self) -> Diagnostic {
        let chunk = self.source[self.at..].utf8_chunks().next();
        let Some(character) = chunk.and_then(|chunk| chunk.valid().chars().next()) else {
            let message = format!("unexpected byte 0x{:02x}", self.source[self.at]);
            return self.error(self.at, 1, message);
        };
        let message = if character.is_control() || character.is_whitespace() {
            format!("unexpected character U+{:04X}", character as u32)
        } else {
            format!("unexpected character `{character}`")
        };
        let error = self.error(self.at, character.len_utf8(), message);
        match character {
            '!' => error.help("write `not x`"),
            '?' => error.help("a conditional expression is written `a if condition else b`"),
            '“' | '”' | '‘' | '’' => error.help("strings take straight quotes: \" or '"),
            _ if character.is_whitespace() => error.help("replace it with an ordinary space"),
            _ if character.is_alphabetic() => error.help("names are made of ASCII letters"),
            _ => error,
        }
    }
}
