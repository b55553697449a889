//! `def`, `lambda` and `class`.

use std::rc::Rc;

use super::*;
use crate::name;

/// Python 2's limit. It also keeps a function within what a Wasm engine accepts.
const MAX_PARAMETERS: usize = 255;

pub fn docstring(body: &[Stmt]) -> Option<Rc<[u8]>> {
    match &body.first()?.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Literal(Literal::Str(text)), .. }) => {
            Some(text.clone())
        }
        StmtKind::Expr(Expr { kind: ExprKind::Literal(Literal::Unicode(text)), .. }) => {
            let text: String = text.iter().filter_map(|&point| char::from_u32(point)).collect();
            Some(text.as_bytes().into())
        }
        _ => None,
    }
}

impl Function {
    pub(super) fn empty(name: Name, span: Span) -> Function {
        let (params, body, scope) = Default::default();
        Function { name, span, params, star: None, double_star: None, body, doc: None, scope }
    }
}

impl Parser<'_> {
    /// A `def` or a `class`, with its decorators.
    pub(super) fn definition(&mut self) -> Result<Stmt> {
        let mut decorators = Vec::new();
        while self.eat(TokenKind::At) {
            decorators.push(self.expression()?);
            self.expect(TokenKind::Newline, "the end of the decorator's line")?;
        }
        let (parse, wanted): (fn(&mut Self, Span, Name) -> _, _) = match self.peek() {
            TokenKind::Def => (Self::function, "the name of the function"),
            TokenKind::Class => (Self::class, "the name of the class"),
            _ => return self.expected("`def` or `class` after a decorator"),
        };
        let start = self.advance();
        let name_span = self.span();
        let name = self.identifier(wanted)?;
        let mut value = parse(self, start, name)?;
        let span = value.span;
        for decorator in decorators.into_iter().rev() {
            self.deepen()?;
            let span = decorator.span;
            value = Expr { span, kind: ExprKind::Call(Box::new(Call::of(decorator, vec![value]))) };
        }
        let targets = vec![variable(self.mangle(name), name_span)];
        Ok(Stmt::new(span, StmtKind::Assign { targets, value }))
    }

    fn function(&mut self, start: Span, name: Name) -> Result<Expr> {
        let mut function = Function::empty(name, start);
        self.expect(TokenKind::OpenParen, "`(` after the name of the function")?;
        let defaults = self.parameters(&mut function, TokenKind::CloseParen)?;
        self.expect(TokenKind::CloseParen, "`,` or `)`")?;
        function.span = self.since(start);
        self.after(TokenKind::Arrow, Self::expression)?;

        let outer = self.receiver;
        if self.class.is_some() && outer.is_none() {
            self.receiver = function.params.first().map(|param| param.name);
        }
        let body = self.suite("def")?;
        self.receiver = outer;
        function.doc = docstring(&body);
        function.body.extend(body);
        let span = function.span;
        Ok(Expr { span, kind: ExprKind::Function { function: Rc::new(function), defaults } })
    }

    pub(super) fn lambda(&mut self, body: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let start = self.advance();
        let mut function = Function::empty(name!("<lambda>"), start);
        let defaults = self.parameters(&mut function, TokenKind::Colon)?;
        self.expect(TokenKind::Colon, "`,` or `:`")?;
        let value = body(self)?;
        function.span = self.since(start);
        function.body.push(Stmt::new(value.span, StmtKind::Return(Some(value))));
        Ok(self.node(start, ExprKind::Function { function: Rc::new(function), defaults }))
    }

    /// Parses the parameters into `function`, and returns their default values.
    fn parameters(&mut self, function: &mut Function, end: TokenKind) -> Result<Vec<Expr>> {
        let annotated = end != TokenKind::Colon;
        let mut defaults = Vec::new();
        while self.peek() != end {
            let span = self.span();
            if function.double_star.is_some() {
                return error(span, "no parameter can follow `**`");
            } else if self.eat(TokenKind::DOUBLE_STAR) {
                function.double_star = Some(self.parameter(function, annotated)?);
            } else if function.star.is_some()
                || (self.peek(), self.peek_ahead(1)) == (TokenKind::STAR, TokenKind::Comma)
            {
                let message = "Python 2 has no keyword-only parameters";
                return error_with_help(
                    span,
                    message,
                    "make them ordinary parameters, before any `*`",
                );
            } else if self.eat(TokenKind::STAR) {
                function.star = Some(self.parameter(function, annotated)?);
            } else if function.params.len() == MAX_PARAMETERS {
                return error(span, format!("a function has at most {MAX_PARAMETERS} parameters"));
            } else {
                let param = match self.peek() {
                    TokenKind::OpenParen => self.tuple_parameter(function)?,
                    _ => self.parameter(function, annotated)?,
                };
                function.params.push(param);
                if self.eat(TokenKind::Assign) {
                    defaults.push(self.expression()?);
                } else if !defaults.is_empty() {
                    return error(
                        param.span,
                        "a parameter without a default can't follow one that has one",
                    );
                }
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        Ok(defaults)
    }

    fn parameter(&mut self, function: &Function, annotated: bool) -> Result<Param> {
        let span = self.span();
        let name = self.identifier("the name of a parameter")?;
        let name = self.mangle(name);
        if function.params.iter().chain(&function.star).any(|other| other.name == name) {
            return error(span, format!("there are two parameters named `{name}`"));
        }
        if annotated {
            self.after(TokenKind::Colon, Self::expression)?;
        }
        Ok(Param { name, span })
    }

    fn tuple_parameter(&mut self, function: &mut Function) -> Result<Param> {
        let target = self.atom()?;
        simple::check_target(&target, "assign to")?;
        let (name, span) = (Name::new(&format!(".{}", function.params.len())), target.span);
        let kind = StmtKind::Assign { targets: vec![target], value: variable(name, span) };
        function.body.push(Stmt::new(span, kind));
        Ok(Param { name, span })
    }

    fn class(&mut self, start: Span, name: Name) -> Result<Expr> {
        let mut bases = Vec::new();
        if self.eat(TokenKind::OpenParen) {
            while self.peek() != TokenKind::CloseParen {
                if self.peek_ahead(1) == TokenKind::Assign {
                    let message = "in Python 2, a class takes no keyword arguments";
                    let help = "for a metaclass, write `__metaclass__ = ...` in the body";
                    return error_with_help(self.span(), message, help);
                }
                bases.push(self.expression()?);
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.expect(TokenKind::CloseParen, "`,` or `)`")?;
        }
        let span = self.since(start);
        let outer = (self.class.replace(name), self.receiver.take());
        let body = self.suite("class")?;
        (self.class, self.receiver) = outer;
        let doc = docstring(&body);
        let class =
            Rc::new(Class { name, span, body, doc, scope: Scope::default(), class_cell: None });
        Ok(Expr { span, kind: ExprKind::Class { class, bases } })
    }
}
