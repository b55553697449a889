//! Atoms: names, and whatever stands in brackets.

use std::rc::Rc;

use super::*;
use crate::name;

impl Parser<'_> {
    pub(super) fn atom(&mut self) -> Result<Expr> {
        let start = self.span();
        let parse = match self.peek() {
            TokenKind::Name(name) => {
                self.advance();
                return Ok(match name.as_str() {
                    "None" => self.node(start, ExprKind::Literal(Literal::None)),
                    _ => variable(self.mangle(name), start),
                });
            }
            TokenKind::Number => Self::number,
            TokenKind::String => Self::strings,
            TokenKind::OpenParen => Self::parenthesized,
            TokenKind::OpenBracket => Self::list,
            TokenKind::OpenBrace => Self::dict_or_set,
            TokenKind::Backquote => Self::backquoted,
            TokenKind::Dot if [self.peek_ahead(1), self.peek_ahead(2)] == [TokenKind::Dot; 2] => {
                self.at += 3;
                return Ok(self.node(start, ExprKind::Literal(Literal::Ellipsis)));
            }
            TokenKind::STAR | TokenKind::DOUBLE_STAR => {
                let help = "take a list apart with slices, and join lists with `+`";
                return error_with_help(start, "in Python 2, `*` unpacks only in a call", help);
            }
            _ => return self.expected("an expression"),
        };
        let kind = parse(self)?;
        Ok(self.node(start, kind))
    }

    fn backquoted(&mut self) -> Result<ExprKind> {
        self.advance();
        let value = self.expression_list()?;
        self.expect(TokenKind::Backquote, "the closing backquote")?;
        Ok(ExprKind::Repr(Box::new(value)))
    }

    fn parenthesized(&mut self) -> Result<ExprKind> {
        self.advance();
        let kind = match self.peek() {
            TokenKind::CloseParen => ExprKind::Tuple(Vec::new()),
            TokenKind::Yield => self.yield_or_expression_list()?.kind,
            _ => {
                let first = self.expression_or_generator()?;
                self.tuple_from(first, Self::expression)?.kind
            }
        };
        self.expect(TokenKind::CloseParen, "`,` or `)`")?;
        Ok(kind)
    }

    pub(super) fn expression_or_generator(&mut self) -> Result<Expr> {
        let first = self.expression()?;
        if self.peek() != TokenKind::For {
            return Ok(first);
        }
        let start = first.span;
        let kind = self.comprehension(ComprehensionKind::Generator, first)?;
        Ok(self.node(start, kind))
    }

    fn list(&mut self) -> Result<ExprKind> {
        self.advance();
        if self.eat(TokenKind::CloseBracket) {
            return Ok(ExprKind::List(Vec::new()));
        }
        let first = self.expression()?;
        let kind = match self.peek() {
            TokenKind::For => ExprKind::ListComprehension(Box::new(first), self.clauses(true)?),
            _ => ExprKind::List(self.items_from(first, Self::expression)?),
        };
        self.expect(TokenKind::CloseBracket, "`,` or `]`")?;
        Ok(kind)
    }

    fn dict_or_set(&mut self) -> Result<ExprKind> {
        self.advance();
        if self.eat(TokenKind::CloseBrace) {
            return Ok(ExprKind::Dict(Vec::new()));
        }
        let first = self.expression()?;
        let kind = match self.peek() {
            TokenKind::Colon => self.dict_from(first)?,
            TokenKind::For => self.comprehension(ComprehensionKind::Set, first)?,
            _ => ExprKind::Set(self.items_from(first, Self::expression)?),
        };
        self.expect(TokenKind::CloseBrace, "`,` or `}`")?;
        Ok(kind)
    }

    fn dict_from(&mut self, key: Expr) -> Result<ExprKind> {
        self.advance();
        let value = self.expression()?;
        if self.peek() == TokenKind::For {
            let pair = self.node(key.span, ExprKind::Tuple(vec![key, value]));
            return self.comprehension(ComprehensionKind::Dict, pair);
        }
        let mut entries = vec![(key, value)];
        while self.eat(TokenKind::Comma) && self.peek() != TokenKind::CloseBrace {
            let key = self.expression()?;
            self.expect(TokenKind::Colon, "`:` after this key")?;
            entries.push((key, self.expression()?));
        }
        Ok(ExprKind::Dict(entries))
    }

    /// Only in a list comprehension can an iterable be a tuple without parentheses.
    fn clauses(&mut self, in_list: bool) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        while self.eat(TokenKind::For) {
            let target = self.loop_target()?;
            let mut iterable = self.disjunction()?;
            if in_list {
                iterable = self.tuple_from(iterable, Self::disjunction)?;
            }
            let mut conditions = Vec::new();
            while self.eat(TokenKind::If) {
                conditions.push(self.disjunction()?);
            }
            // The clause is a loop around a test.
            self.deepen()?;
            self.deepen()?;
            clauses.push(Clause { target, iterable, conditions });
        }
        Ok(clauses)
    }

    /// Builds the generator function that yields `element`.
    fn comprehension(&mut self, kind: ComprehensionKind, element: Expr) -> Result<ExprKind> {
        let mut clauses = self.clauses(false)?;
        self.deepen()?;
        let span = self.since(element.span);
        let param = Param { name: name!(".0"), span: clauses[0].iterable.span };
        let iterable =
            std::mem::replace(&mut clauses[0].iterable, variable(param.name, param.span));

        let yielded = Expr { span: element.span, kind: ExprKind::Yield(Some(Box::new(element))) };
        let mut body = vec![Stmt::new(span, StmtKind::Expr(yielded))];
        for Clause { target, iterable, mut conditions } in clauses.into_iter().rev() {
            let test = match conditions.len() {
                0 | 1 => conditions.pop(),
                _ => Some(Expr { span, kind: ExprKind::And(conditions) }),
            };
            if let Some(test) = test {
                let kind = StmtKind::If { branches: vec![(test, body)], orelse: Vec::new() };
                body = vec![Stmt::new(span, kind)];
            }
            let (target, iterable) = (Box::new(target), Box::new(iterable));
            body =
                vec![Stmt::new(span, StmtKind::For { target, iterable, body, orelse: Vec::new() })];
        }
        let name = match kind {
            ComprehensionKind::Generator => name!("<genexpr>"),
            ComprehensionKind::Set => name!("<setcomp>"),
            ComprehensionKind::Dict => name!("<dictcomp>"),
        };
        let function =
            Rc::new(Function { params: vec![param], body, ..Function::empty(name, span) });
        Ok(ExprKind::Comprehension { kind, function, iterable: Box::new(iterable) })
    }
}
