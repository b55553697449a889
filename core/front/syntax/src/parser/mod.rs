//! Recursive descent over the tokens. Variables leave it unresolved, as [`Binding::Dynamic`].

mod definitions;
mod displays;
mod expressions;
mod literals;
mod simple;
mod statements;

use kindling_source::{Diagnostic, FileId, Span};

use crate::ast::*;
use crate::encoding::{self, Encoding};
use crate::lexer::{self, Tokens};
use crate::token::{Token, TokenKind};
use crate::{MAX_NESTING, Mode, Name, Result};

pub fn parse(file: FileId, source: &[u8], mode: Mode) -> Result<Module> {
    let (encoding, start) = encoding::detect(file, source)?;
    let (future, is_eval) = match mode {
        Mode::Module => (Future::default(), false),
        Mode::Exec(future) => (future, false),
        Mode::Eval(future) => (future, true),
    };
    let mut parser = Parser {
        file,
        source,
        encoding,
        tokens: Vec::new(),
        at: 0,
        future,
        past_future_imports: false,
        class: None,
        receiver: None,
        depth: 0,
        deepest: 0,
        warnings: Vec::new(),
    };
    let tokens = lexer::tokenize(file, source, start..source.len(), is_eval);
    let body = parser.reading(tokens, |parser| {
        if is_eval {
            let value = parser.expression_list()?;
            Ok(vec![Stmt::new(value.span, StmtKind::Return(Some(value)))])
        } else {
            parser.statements_until(TokenKind::End)
        }
    })?;
    let doc = if is_eval { None } else { definitions::docstring(&body) };
    Ok(Module {
        body,
        doc,
        future: parser.future,
        warnings: parser.warnings,
        global_uses: Vec::new(),
    })
}

struct Parser<'a> {
    file: FileId,
    source: &'a [u8],
    encoding: Encoding,
    tokens: Vec<Token>,
    at: usize,
    future: Future,
    past_future_imports: bool,
    /// The innermost enclosing class, for mangling private names.
    class: Option<Name>,
    /// The first parameter of the enclosing method, for `super()`.
    receiver: Option<Name>,
    /// How deep in the tree the node being parsed is, and its deepest descendant so far.
    depth: u32,
    deepest: u32,
    warnings: Vec<Diagnostic>,
}

fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message).into())
}

fn error_with_help<T>(span: Span, message: impl Into<String>, help: &str) -> Result<T> {
    Err(Diagnostic::error(span, message).help(help).into())
}

fn unresolved(name: Name) -> Variable {
    Variable { name, binding: Binding::Dynamic }
}

fn variable(name: Name, span: Span) -> Expr {
    Expr { kind: ExprKind::Variable(unresolved(name)), span }
}

impl<'a> Parser<'a> {
    /// Runs `parse` on `tokens`. If both the lexer and `parse` fail, the earlier error is returned.
    fn reading<T>(
        &mut self,
        tokens: Tokens,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer =
            (std::mem::replace(&mut self.tokens, tokens.tokens), std::mem::take(&mut self.at));
        let result = parse(self).and_then(|parsed| match self.peek() {
            TokenKind::End => Ok(parsed),
            _ => self.expected("the end of the expression"),
        });
        let ran_out = self.peek() == TokenKind::End;
        (self.tokens, self.at) = outer;
        match (result, tokens.error) {
            (Err(early), Some(late)) if !ran_out && early.span.start < late.span.start => {
                Err(early)
            }
            (_, Some(error)) => Err(error),
            (result, None) => result,
        }
    }

    fn peek(&self) -> TokenKind {
        self.tokens[self.at].kind
    }

    fn peek_ahead(&self, count: usize) -> TokenKind {
        self.tokens.get(self.at + count).map_or(TokenKind::End, |token| token.kind)
    }

    /// The span of the next token.
    fn span(&self) -> Span {
        let Token { start, end, .. } = self.tokens[self.at];
        Span { file: self.file, start, end }
    }

    /// The span from `first` to the last token that was consumed.
    fn since(&self, first: Span) -> Span {
        Span { end: self.tokens[self.at.saturating_sub(1)].end.max(first.start), ..first }
    }

    fn text(&self, span: Span) -> &'a [u8] {
        &self.source[span.start as usize..span.end as usize]
    }

    fn advance(&mut self) -> Span {
        let span = self.span();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.peek() == kind;
        self.at += found as usize;
        found
    }

    fn expect(&mut self, kind: TokenKind, wanted: &str) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { self.expected(wanted) }
    }

    /// Parses what follows `kind`, if that comes next.
    fn after<T>(
        &mut self,
        kind: TokenKind,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.eat(kind).then(|| parse(self)).transpose()
    }

    fn expected<T>(&self, wanted: &str) -> Result<T> {
        Err(self.unexpected(wanted))
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let span = self.span();
        let found = match self.peek() {
            TokenKind::Newline | TokenKind::Dedent => "the end of the line".to_owned(),
            TokenKind::End => "the end of the text".to_owned(),
            TokenKind::Indent => "an indented line".to_owned(),
            TokenKind::String => "a string".to_owned(),
            _ => format!("`{}`", String::from_utf8_lossy(self.text(span))),
        };
        let error = Diagnostic::error(span, format!("expected {wanted}, but found {found}"));
        let around = &self.source[(span.start as usize).saturating_sub(1)..];
        Box::new(match around {
            [b'&', b'&', ..] => error.help("write `and` for `&&`"),
            [b'|', b'|', ..] => error.help("write `or` for `||`"),
            [_, b':', b'=', ..] => error.help("Python 2 has no `:=`: assign in a statement before"),
            [_, b'/', b'/' | b'*', ..] => error.help("a comment starts with `#`"),
            _ if self.source[..span.start as usize].ends_with(b"++") => error.help("write `+= 1`"),
            _ => error,
        })
    }

    /// An identifier as it is written.
    fn identifier(&mut self, wanted: &str) -> Result<Name> {
        match self.peek() {
            TokenKind::Name(name) => {
                self.advance();
                Ok(name)
            }
            _ if TokenKind::keyword(self.text(self.span())).is_some() => {
                Err(self.unexpected(wanted).note("a keyword can't be a name").into())
            }
            _ => self.expected(wanted),
        }
    }

    /// In a class, `__private` is `_Class__private`.
    fn mangle(&self, name: Name) -> Name {
        match self.class {
            Some(class) if name.starts_with("__") && !name.ends_with("__") => {
                match class.trim_start_matches('_') {
                    "" => name,
                    class => Name::new(&format!("_{class}{name}")),
                }
            }
            _ => name,
        }
    }

    /// Parses a child of the node being parsed.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let siblings = std::mem::replace(&mut self.deepest, self.depth);
        self.deepen()?;
        self.depth += 1;
        let child = parse(self);
        self.depth -= 1;
        self.deepest = self.deepest.max(siblings);
        child
    }

    /// Accounts for one more level of nesting, when the node parsed so far becomes the child of a
    /// new one.
    fn deepen(&mut self) -> Result<()> {
        self.deepest += 1;
        if self.deepest <= MAX_NESTING {
            return Ok(());
        }
        let message = format!("this is nested more than {MAX_NESTING} levels deep");
        error_with_help(self.span(), message, "move a part into a variable or a function")
    }

    fn node(&self, first: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(first) }
    }
}
