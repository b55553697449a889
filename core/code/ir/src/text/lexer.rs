//! Splits the text form into lines of tokens.

use crate::{Storage, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub line: usize,
    pub message: String,
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

pub type Parsed<T> = Result<T, ParseError>;

fn is_punctuation(c: char) -> bool {
    "(){}[],:=".contains(c)
}

fn ends_word(c: char) -> bool {
    is_punctuation(c) || c.is_whitespace() || c == ';' || c == '"'
}

/// Whether it can stand without quotes.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && !text.contains(ends_word)
}

/// What is left to read of one line.
#[derive(Clone, Copy)]
pub struct Line<'t> {
    pub number: usize,
    rest: &'t str,
}

/// The lines that hold something.
pub fn lines(text: &str) -> Vec<Line<'_>> {
    let lines = text.lines().enumerate().map(|(index, rest)| Line { number: index + 1, rest });
    lines.filter(|line| !line.is_done()).collect()
}

impl<'t> Line<'t> {
    /// The next token, with its quotes if it has any. It is empty at the end.
    pub fn peek(&self) -> &'t str {
        let rest = self.rest.trim_start();
        let length = match rest.chars().next() {
            None | Some(';') => 0,
            Some('"') => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            Some(first) if is_punctuation(first) => 1,
            Some(_) => rest.find(ends_word).unwrap_or(rest.len()),
        };
        &rest[..length]
    }

    fn advance(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = &self.rest.trim_start()[token.len()..];
        token
    }

    /// The token after the next.
    pub fn peek_second(mut self) -> &'t str {
        self.advance();
        self.peek()
    }

    pub fn ends_with(mut self, token: &str) -> bool {
        std::iter::from_fn(|| Some(self.advance()).filter(|it| !it.is_empty())).last()
            == Some(token)
    }

    pub fn is_done(&self) -> bool {
        self.peek().is_empty()
    }

    pub fn error(&self, message: String) -> ParseError {
        ParseError { line: self.number, message }
    }

    pub fn expected(&self, what: &str) -> ParseError {
        match self.peek() {
            "" => self.error(format!("expected {what}")),
            found => self.error(format!("expected {what}, found `{found}`")),
        }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn finish(&self) -> Parsed<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// Reads a word or a quoted name that `meaning` knows.
    pub fn word<T>(&mut self, what: &str, meaning: impl FnOnce(&'t str) -> Option<T>) -> Parsed<T> {
        let word = Some(self.peek()).filter(|it| !it.is_empty() && !it.starts_with(is_punctuation));
        let meant = word.and_then(|word| meaning(word.trim_matches('"')));
        let meant = meant.ok_or_else(|| self.expected(what))?;
        self.advance();
        Ok(meant)
    }

    pub fn name(&mut self) -> Parsed<&'t str> {
        self.word("a name", Some)
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        self.word("a number", |word| word.parse().ok())
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        let all = [Type::Int, Type::Float, Type::Ref, Type::Word];
        self.word("a type", |word| all.into_iter().find(|ty| ty.name() == word))
    }

    pub fn result(&mut self) -> Parsed<Option<Type>> {
        self.eat("->").then(|| self.ty()).transpose()
    }

    pub fn storage(&mut self) -> Parsed<Storage> {
        self.word("a storage", |word| Storage::ALL.into_iter().find(|it| it.name() == word))
    }

    /// Items with commas between them, up to and including `close`, which is empty for the end.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `(name: type, ...)`, or nothing.
    pub fn params(&mut self) -> Parsed<Vec<(&'t str, Type)>> {
        if !self.eat("(") {
            return Ok(Vec::new());
        }
        self.list(")", |line| Ok((line.name()?, line.expect(":").and_then(|()| line.ty())?)))
    }
}
