//! The statements that fit on a line.

use super::*;

/// `action` is "assign to" or "delete".
pub fn check_target(target: &Expr, action: &str) -> Result<()> {
    let what = match &target.kind {
        ExprKind::Variable(_) | ExprKind::Attribute(..) | ExprKind::Subscript(..) => return Ok(()),
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            return items.iter().try_for_each(|item| check_target(item, action));
        }
        ExprKind::Literal(Literal::None) => "`None`",
        ExprKind::Literal(_) | ExprKind::Format(_) => "a literal",
        ExprKind::Call(_) => "the result of a call",
        _ => "the result of an expression",
    };
    error(target.span, format!("can't {action} {what}"))
}

impl Parser<'_> {
    pub(super) fn simple_statements(&mut self, body: &mut Vec<Stmt>) -> Result<()> {
        loop {
            let start = self.span();
            let may_precede_future = self.at == 0 && self.peek() == TokenKind::String
                || self.peek() == TokenKind::From
                    && self.peek_ahead(1) == TokenKind::Name(crate::name!("__future__"));
            self.past_future_imports |= !may_precede_future;
            if self.eat(TokenKind::Import) {
                self.import(start, body)?;
            } else {
                let kind = self.simple_statement()?;
                body.push(Stmt::new(self.since(start), kind));
            }
            if !self.eat(TokenKind::Semicolon) || self.peek() == TokenKind::Newline {
                return if self.eat(TokenKind::Newline) {
                    Ok(())
                } else {
                    Err(self.overlong(start))
                };
            }
        }
    }

    /// The error for a statement that goes on past its end. Its first word often tells the cause.
    fn overlong(&self, first: Span) -> Box<Diagnostic> {
        let is_lone_word = self.since(first) == first;
        let (message, help) = match self.text(first) {
            _ if !is_lone_word => return self.unexpected("the end of the statement"),
            b"nonlocal" => {
                ("Python 2 has no `nonlocal`", "keep the value in an attribute of an object")
            }
            b"async" | b"await" => ("Python 2 has no `async` or `await`", "use a generator"),
            b"match" | b"switch" => ("Python 2 has no `match` statement", "write `if` and `elif`"),
            b"print" => {
                ("after `print_function` is imported, `print` is a function", "write `print(...)`")
            }
            _ => return self.unexpected("the end of the statement"),
        };
        Diagnostic::error(first, message).help(help).into()
    }

    fn simple_statement(&mut self) -> Result<StmtKind> {
        let parse: fn(&mut Self) -> Result<StmtKind> = match self.peek() {
            TokenKind::Pass => |_| Ok(StmtKind::Pass),
            TokenKind::Break => |_| Ok(StmtKind::Break),
            TokenKind::Continue => |_| Ok(StmtKind::Continue),
            TokenKind::Return => Self::return_statement,
            TokenKind::Raise => Self::raise,
            TokenKind::Assert => Self::assert,
            TokenKind::Del => Self::delete,
            TokenKind::Global => Self::global,
            TokenKind::From => Self::import_from,
            TokenKind::Name(name) if name == "exec" => Self::exec,
            TokenKind::Name(name) if name == "print" && !self.is_print_call() => Self::print,
            _ => return self.assignment(),
        };
        self.advance();
        parse(self)
    }

    fn assignment(&mut self) -> Result<StmtKind> {
        let mut value = self.yield_or_expression_list()?;
        let is_single = matches!(
            value.kind,
            ExprKind::Variable(_) | ExprKind::Attribute(..) | ExprKind::Subscript(..)
        );
        if let TokenKind::Augmented(op) = self.peek() {
            check_target(&value, "assign to")?;
            if !is_single {
                return error(value.span, format!("`{}=` takes one target", op.symbol()));
            }
            self.advance();
            let (target, op) = (Box::new(value), self.with_future_division(op));
            return Ok(StmtKind::AugAssign {
                target,
                op,
                value: Box::new(self.yield_or_expression_list()?),
            });
        }
        let is_annotated = self.peek() == TokenKind::Colon
            && !matches!(self.peek_ahead(1), TokenKind::Newline | TokenKind::Assign);
        if is_single && is_annotated {
            self.advance();
            self.expression()?;
            if self.peek() != TokenKind::Assign {
                return Ok(StmtKind::Pass);
            }
        }
        let mut targets = Vec::new();
        while self.eat(TokenKind::Assign) {
            check_target(&value, "assign to")?;
            targets.push(std::mem::replace(&mut value, self.yield_or_expression_list()?));
        }
        Ok(if targets.is_empty() {
            StmtKind::Expr(value)
        } else {
            StmtKind::Assign { targets, value }
        })
    }

    fn return_statement(&mut self) -> Result<StmtKind> {
        Ok(StmtKind::Return(self.starts_expression().then(|| self.expression_list()).transpose()?))
    }

    fn raise(&mut self) -> Result<StmtKind> {
        let mut parts = Vec::new();
        if self.starts_expression() {
            parts.push(self.expression()?);
            while parts.len() < 3 && self.eat(TokenKind::Comma) {
                parts.push(self.expression()?);
            }
            self.after(TokenKind::From, Self::expression)?;
        }
        Ok(StmtKind::Raise(parts))
    }

    fn assert(&mut self) -> Result<StmtKind> {
        let test = Box::new(self.expression()?);
        if matches!(&test.kind, ExprKind::Tuple(items) if !items.is_empty()) {
            let warning =
                Diagnostic::warning(test.span, "this asserts a tuple, which is always true");
            self.warnings
                .push(warning.help("write `assert condition, message`, without parentheses"));
        }
        let message = self.after(TokenKind::Comma, Self::expression)?.map(Box::new);
        Ok(StmtKind::Assert { test, message })
    }

    fn delete(&mut self) -> Result<StmtKind> {
        let first = self.arithmetic()?;
        let targets = self.items_from(first, Self::arithmetic)?;
        targets.iter().try_for_each(|target| check_target(target, "delete"))?;
        Ok(StmtKind::Delete(targets))
    }

    fn global(&mut self) -> Result<StmtKind> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat(TokenKind::Comma) {
            let name = self.identifier("a name")?;
            names.push(self.mangle(name));
        }
        Ok(StmtKind::Global(names))
    }

    fn exec(&mut self) -> Result<StmtKind> {
        let mut code = self.arithmetic()?;
        let mut globals = self.after(TokenKind::In, Self::expression)?;
        let mut locals = None;
        if globals.is_some() {
            locals = self.after(TokenKind::Comma, Self::expression)?;
        } else if let ExprKind::Tuple(items) = &mut code.kind
            && matches!(items.len(), 2 | 3)
        {
            locals = items.drain(2..).next();
            globals = items.pop();
            code = items.remove(0);
        }
        Ok(StmtKind::Exec {
            code: Box::new(code),
            globals: globals.map(Box::new),
            locals: locals.map(Box::new),
        })
    }

    /// Whether `print` is the function here: by import, or by arguments that only a call can have.
    fn is_print_call(&self) -> bool {
        if self.future.print_function || self.peek_ahead(1) != TokenKind::OpenParen {
            return self.future.print_function;
        }
        let mut depth = 0;
        for tokens in self.tokens[self.at + 1..].windows(2) {
            match tokens[0].kind {
                TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace => depth += 1,
                TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::CloseBrace => {
                    depth -= 1
                }
                _ => {}
            }
            match (depth, tokens[0].kind, tokens[1].kind) {
                (0, ..) | (1, TokenKind::Lambda, _) => break,
                (1, TokenKind::Name(_), TokenKind::Assign)
                | (
                    1,
                    TokenKind::OpenParen | TokenKind::Comma,
                    TokenKind::STAR | TokenKind::DOUBLE_STAR,
                ) => {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    fn print(&mut self) -> Result<StmtKind> {
        let dest = self.after(TokenKind::Binary(BinaryOp::RShift), Self::expression)?.map(Box::new);
        let mut values = Vec::new();
        let mut newline = true;
        if dest.is_none() || self.eat(TokenKind::Comma) {
            while self.starts_expression() {
                values.push(self.expression()?);
                newline = !self.eat(TokenKind::Comma);
                if newline {
                    break;
                }
            }
        }
        if let ([Expr { kind: ExprKind::Tuple(items), span }], None) = (&values[..], &dest)
            && items.len() != 1
        {
            let shown = if items.is_empty() { "`()`" } else { "a tuple" };
            let message = format!("this prints {shown}, since `print` is a statement in Python 2");
            let help = "drop the parentheses, or start the file with `from __future__ import print_function`";
            self.warnings.push(Diagnostic::warning(*span, message).help(help));
        }
        Ok(StmtKind::Print { dest, values, newline })
    }

    fn dotted_name(&mut self) -> Result<Vec<Name>> {
        let mut path = Vec::new();
        while path.is_empty() || self.eat(TokenKind::Dot) {
            path.push(self.identifier("the name of a module")?);
        }
        Ok(path)
    }

    fn alias(&mut self) -> Result<Option<Name>> {
        self.after(TokenKind::As, |parser| parser.identifier("a name"))
    }

    fn import(&mut self, mut start: Span, body: &mut Vec<Stmt>) -> Result<()> {
        loop {
            let path = self.dotted_name()?;
            let alias = self.alias()?;
            let target = unresolved(self.mangle(alias.unwrap_or(path[0])));
            let kind = StmtKind::Import { path, target, aliased: alias.is_some() };
            body.push(Stmt::new(self.since(start), kind));
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
            start = self.span();
        }
    }

    fn import_from(&mut self) -> Result<StmtKind> {
        let mut level = 0;
        while self.eat(TokenKind::Dot) {
            level += 1;
        }
        let path = if level > 0 && self.peek() == TokenKind::Import {
            Vec::new()
        } else {
            self.dotted_name()?
        };
        self.expect(TokenKind::Import, "`import`")?;
        if self.eat(TokenKind::STAR) {
            return Ok(StmtKind::ImportStar { level, path });
        }
        let enclosed = self.eat(TokenKind::OpenParen);
        let mut names = Vec::new();
        while names.is_empty() || self.eat(TokenKind::Comma) && self.peek() != TokenKind::CloseParen
        {
            let span = self.span();
            let name = self.identifier("a name to import")?;
            let bound = self.alias()?.unwrap_or(name);
            if level == 0 && path == ["__future__"] {
                self.enable(name, span)?;
            }
            names.push(ImportedName { name, span, target: unresolved(self.mangle(bound)) });
        }
        if enclosed {
            self.expect(TokenKind::CloseParen, "`,` or `)`")?;
        }
        Ok(StmtKind::ImportFrom { level, path, names })
    }

    fn enable(&mut self, feature: Name, span: Span) -> Result<()> {
        if self.past_future_imports {
            return error(span, "`from __future__` imports must come first in the file");
        }
        match feature.as_str() {
            "division" => self.future.division = true,
            "absolute_import" => self.future.absolute_import = true,
            "print_function" => self.future.print_function = true,
            "unicode_literals" => self.future.unicode_literals = true,
            "with_statement" | "generators" | "nested_scopes" | "annotations" => {}
            _ => return error(span, format!("`__future__` has no feature `{feature}`")),
        }
        Ok(())
    }
}
