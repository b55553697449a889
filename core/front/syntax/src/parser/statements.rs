//! Blocks, and the statements that have them.

use super::*;

impl Parser<'_> {
    pub(super) fn statements_until(&mut self, end: TokenKind) -> Result<Vec<Stmt>> {
        let mut body = Vec::new();
        while self.peek() != end {
            self.nested(|parser| parser.statement(&mut body))?;
        }
        Ok(body)
    }

    fn statement(&mut self, body: &mut Vec<Stmt>) -> Result<()> {
        let parse = match self.peek() {
            TokenKind::If => Self::if_statement,
            TokenKind::While => Self::while_statement,
            TokenKind::For => Self::for_statement,
            TokenKind::Try => Self::try_statement,
            TokenKind::With => Self::with_statement,
            TokenKind::Def | TokenKind::Class | TokenKind::At => Self::definition,
            TokenKind::Indent => {
                return error(self.span(), "this line is indented, but no block starts here");
            }
            TokenKind::Elif | TokenKind::Else | TokenKind::Except | TokenKind::Finally => {
                let keyword = String::from_utf8_lossy(self.text(self.span()));
                let message = format!("this `{keyword}` belongs to no statement");
                let help = "indent it exactly as far as the statement that it continues";
                return error_with_help(self.span(), message, help);
            }
            _ => return self.simple_statements(body),
        };
        self.past_future_imports = true;
        body.push(parse(self)?);
        Ok(())
    }

    /// The colon and the block after `keyword`.
    pub(super) fn suite(&mut self, keyword: &str) -> Result<Vec<Stmt>> {
        if !self.eat(TokenKind::Colon) {
            return Err(self.missing_colon(keyword));
        }
        if !self.eat(TokenKind::Newline) {
            let mut body = Vec::new();
            self.nested(|parser| parser.simple_statements(&mut body))?;
            return Ok(body);
        }
        if !self.eat(TokenKind::Indent) {
            let message = format!("expected an indented block after `{keyword}`");
            return error_with_help(
                self.span(),
                message,
                "a block that does nothing is written `pass`",
            );
        }
        let body = self.statements_until(TokenKind::Dedent)?;
        self.advance();
        Ok(body)
    }

    fn missing_colon(&self, keyword: &str) -> Box<Diagnostic> {
        let help = match self.peek() {
            TokenKind::Newline => {
                let end = self.tokens[self.at - 1].end;
                let span = Span { file: self.file, start: end, end };
                let message = format!("expected `:` at the end of this `{keyword}` line");
                return Diagnostic::error(span, message).into();
            }
            TokenKind::Assign => "to compare, write `==`",
            TokenKind::If if keyword == "else" => "write `elif` for `else if`",
            TokenKind::OpenBrace => "a block is a `:` and indented lines, without braces",
            TokenKind::Comma if keyword == "except" => "write `except (A, B) as error:`",
            _ => return self.unexpected("`:`"),
        };
        self.unexpected("`:`").help(help).into()
    }

    fn else_suite(&mut self) -> Result<Vec<Stmt>> {
        Ok(self.after(TokenKind::Else, |parser| parser.suite("else"))?.unwrap_or_default())
    }

    fn if_statement(&mut self) -> Result<Stmt> {
        let start = self.advance();
        let test = self.expression()?;
        let span = self.since(start);
        let mut branches = vec![(test, self.suite("if")?)];
        while self.eat(TokenKind::Elif) {
            branches.push((self.expression()?, self.suite("elif")?));
        }
        Ok(Stmt::new(span, StmtKind::If { branches, orelse: self.else_suite()? }))
    }

    fn while_statement(&mut self) -> Result<Stmt> {
        let start = self.advance();
        let test = Box::new(self.expression()?);
        let span = self.since(start);
        let (body, orelse) = (self.suite("while")?, self.else_suite()?);
        Ok(Stmt::new(span, StmtKind::While { test, body, orelse }))
    }

    /// Parses the target of a `for`, and the `in` after it.
    pub(super) fn loop_target(&mut self) -> Result<Expr> {
        let first = self.arithmetic()?;
        let target = self.tuple_from(first, Self::arithmetic)?;
        self.expect(TokenKind::In, "`in`")?;
        simple::check_target(&target, "assign to")?;
        Ok(target)
    }

    fn for_statement(&mut self) -> Result<Stmt> {
        let start = self.advance();
        let target = Box::new(self.loop_target()?);
        let iterable = Box::new(self.expression_list()?);
        let span = self.since(start);
        let (body, orelse) = (self.suite("for")?, self.else_suite()?);
        Ok(Stmt::new(span, StmtKind::For { target, iterable, body, orelse }))
    }

    fn try_statement(&mut self) -> Result<Stmt> {
        let span = self.advance();
        let mut body = self.suite("try")?;
        let mut handlers: Vec<Handler> = Vec::new();
        while self.peek() == TokenKind::Except {
            if let Some(bare) = handlers.last().filter(|last| last.class.is_none()) {
                return error(bare.span, "an `except` without a class must be the last");
            }
            handlers.push(self.handler()?);
        }
        if !handlers.is_empty() {
            let kind = StmtKind::TryExcept { body, handlers, orelse: self.else_suite()? };
            if self.peek() != TokenKind::Finally {
                return Ok(Stmt::new(span, kind));
            }
            self.deepen()?;
            body = vec![Stmt::new(span, kind)];
        }
        if !self.eat(TokenKind::Finally) {
            return Err(self
                .unexpected("`except` or `finally`")
                .label(span, "for this `try`")
                .into());
        }
        Ok(Stmt::new(span, StmtKind::TryFinally { body, finally: self.suite("finally")? }))
    }

    fn handler(&mut self) -> Result<Handler> {
        let start = self.advance();
        let class = self.starts_expression().then(|| self.expression()).transpose()?;
        let named = class.is_some() && (self.eat(TokenKind::As) || self.eat(TokenKind::Comma));
        let target = named.then(|| self.bound_target()).transpose()?;
        Ok(Handler { span: self.since(start), class, target, body: self.suite("except")? })
    }

    fn bound_target(&mut self) -> Result<Expr> {
        let target = self.arithmetic()?;
        simple::check_target(&target, "assign to")?;
        Ok(target)
    }

    /// Starts at the `with`, or at the comma before a further manager.
    fn with_statement(&mut self) -> Result<Stmt> {
        let start = self.advance();
        let manager = Box::new(self.expression()?);
        let target = self.after(TokenKind::As, Self::bound_target)?.map(Box::new);
        let span = self.since(start);
        let body = match self.peek() {
            TokenKind::Comma => vec![self.nested(Self::with_statement)?],
            _ => self.suite("with")?,
        };
        Ok(Stmt::new(span, StmtKind::With { manager, target, body }))
    }
}
