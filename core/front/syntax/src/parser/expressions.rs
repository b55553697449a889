//! Operators, calls and subscripts.

use super::*;
use crate::name;

/// The precedence of operators, lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Conditional,
    Or,
    And,
    Not,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Unary,
}

/// The precedence of an operator, and the least precedence of its right operand.
fn levels(op: BinaryOp) -> (Precedence, Precedence) {
    use BinaryOp::*;
    match op {
        Or => (Precedence::BitOr, Precedence::BitXor),
        Xor => (Precedence::BitXor, Precedence::BitAnd),
        And => (Precedence::BitAnd, Precedence::Shift),
        LShift | RShift => (Precedence::Shift, Precedence::Sum),
        Add | Sub => (Precedence::Sum, Precedence::Product),
        Mul | Div | TrueDiv | FloorDiv | Mod => (Precedence::Product, Precedence::Unary),
        Pow => (Precedence::Unary, Precedence::Unary),
    }
}

impl Parser<'_> {
    pub(super) fn starts_expression(&self) -> bool {
        use TokenKind::*;
        matches!(self.peek(), Name(_) | Number | String | Lambda | Not | Tilde | Backquote | Dot)
            || matches!(self.peek(), OpenParen | OpenBracket | OpenBrace)
            || matches!(self.peek(), Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul))
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.operand(Precedence::Conditional)
    }

    /// An expression without a conditional, so that an `if` is left to the enclosing comprehension.
    pub(super) fn disjunction(&mut self) -> Result<Expr> {
        self.operand(Precedence::Or)
    }

    /// An expression without a comparison, so that an `in` is left to the enclosing `for` or
    /// `exec`.
    pub(super) fn arithmetic(&mut self) -> Result<Expr> {
        self.operand(Precedence::BitOr)
    }

    /// An expression, or a tuple without parentheses.
    pub(super) fn expression_list(&mut self) -> Result<Expr> {
        let first = self.expression()?;
        self.tuple_from(first, Self::expression)
    }

    pub(super) fn tuple_from(
        &mut self,
        first: Expr,
        item: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        if self.peek() != TokenKind::Comma {
            return Ok(first);
        }
        let start = first.span;
        let items = self.items_from(first, item)?;
        Ok(self.node(start, ExprKind::Tuple(items)))
    }

    pub(super) fn items_from(
        &mut self,
        first: Expr,
        item: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Vec<Expr>> {
        let mut items = vec![first];
        while self.eat(TokenKind::Comma) && self.starts_expression() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn yield_or_expression_list(&mut self) -> Result<Expr> {
        if self.peek() != TokenKind::Yield {
            return self.expression_list();
        }
        let start = self.advance();
        if self.peek() == TokenKind::From {
            let help = "write `for item in items: yield item`";
            return error_with_help(start.to(self.span()), "Python 2 has no `yield from`", help);
        }
        let value = self.starts_expression().then(|| self.nested(Self::expression_list));
        Ok(self.node(start, ExprKind::Yield(value.transpose()?.map(Box::new))))
    }

    /// An expression whose operators all bind at least as tightly as `level`.
    fn operand(&mut self, level: Precedence) -> Result<Expr> {
        self.nested(|parser| {
            let first = match parser.peek() {
                TokenKind::Lambda if level <= Precedence::Or => {
                    let body =
                        if level == Precedence::Or { Self::disjunction } else { Self::expression };
                    return parser.lambda(body);
                }
                TokenKind::Not if level <= Precedence::Not => parser.not(),
                TokenKind::Binary(BinaryOp::Sub) => parser.unary(UnaryOp::Neg),
                TokenKind::Binary(BinaryOp::Add) => parser.unary(UnaryOp::Pos),
                TokenKind::Tilde => parser.unary(UnaryOp::Invert),
                _ => parser.primary(),
            };
            parser.operators(first?, level)
        })
    }

    fn operators(&mut self, mut left: Expr, level: Precedence) -> Result<Expr> {
        loop {
            let parse = match self.peek() {
                TokenKind::Binary(op) if level <= levels(op).0 => Self::binary,
                TokenKind::Compare(_) | TokenKind::In | TokenKind::Is
                    if level <= Precedence::Compare =>
                {
                    Self::compare
                }
                TokenKind::Not
                    if level <= Precedence::Compare && self.peek_ahead(1) == TokenKind::In =>
                {
                    Self::compare
                }
                TokenKind::And if level <= Precedence::And => Self::logical,
                TokenKind::Or if level <= Precedence::Or => Self::logical,
                TokenKind::If if level == Precedence::Conditional => Self::conditional,
                _ => return Ok(left),
            };
            self.deepen()?;
            let start = left.span;
            let kind = parse(self, left, level)?;
            left = self.node(start, kind);
        }
    }

    fn binary(&mut self, first: Expr, level: Precedence) -> Result<ExprKind> {
        let mut rest = Vec::new();
        while let TokenKind::Binary(op) = self.peek()
            && level <= levels(op).0
        {
            self.advance();
            rest.push((self.with_future_division(op), self.operand(levels(op).1)?));
        }
        Ok(ExprKind::Binary(Box::new(first), rest))
    }

    pub(super) fn with_future_division(&self, op: BinaryOp) -> BinaryOp {
        if op == BinaryOp::Div && self.future.division { BinaryOp::TrueDiv } else { op }
    }

    fn compare(&mut self, first: Expr, _: Precedence) -> Result<ExprKind> {
        let mut rest = Vec::new();
        loop {
            let (op, tokens) = match (self.peek(), self.peek_ahead(1)) {
                (TokenKind::Compare(op), _) => (op, 1),
                (TokenKind::In, _) => (CompareOp::In, 1),
                (TokenKind::Not, TokenKind::In) => (CompareOp::NotIn, 2),
                (TokenKind::Is, TokenKind::Not) => (CompareOp::IsNot, 2),
                (TokenKind::Is, _) => (CompareOp::Is, 1),
                _ => return Ok(ExprKind::Compare(Box::new(first), rest)),
            };
            self.at += tokens;
            rest.push((op, self.arithmetic()?));
        }
    }

    fn logical(&mut self, first: Expr, _: Precedence) -> Result<ExprKind> {
        let keyword = self.peek();
        let is_and = keyword == TokenKind::And;
        let mut operands = vec![first];
        while self.eat(keyword) {
            operands.push(self.operand(if is_and { Precedence::Not } else { Precedence::And })?);
        }
        Ok(if is_and { ExprKind::And(operands) } else { ExprKind::Or(operands) })
    }

    fn conditional(&mut self, then: Expr, _: Precedence) -> Result<ExprKind> {
        self.advance();
        let test = Box::new(self.disjunction()?);
        self.expect(TokenKind::Else, "the `else` of this conditional expression")?;
        let orelse = Box::new(self.expression()?);
        Ok(ExprKind::Conditional { test, then: Box::new(then), orelse })
    }

    fn not(&mut self) -> Result<Expr> {
        let start = self.advance();
        let operand = self.operand(Precedence::Not)?;
        Ok(self.node(start, ExprKind::Not(Box::new(operand))))
    }

    fn unary(&mut self, op: UnaryOp) -> Result<Expr> {
        let start = self.advance();
        let operand = self.operand(Precedence::Unary)?;
        // The least `int` has no positive counterpart, so its sign is part of the literal.
        let kind = match (op, self.text(operand.span)) {
            (UnaryOp::Neg, b"9223372036854775808" | b"0x8000000000000000") => {
                ExprKind::Literal(Literal::Int(i64::MIN))
            }
            _ => ExprKind::Unary(op, Box::new(operand)),
        };
        Ok(self.node(start, kind))
    }

    fn primary(&mut self) -> Result<Expr> {
        let mut value = self.atom()?;
        loop {
            let parse = match self.peek() {
                TokenKind::Dot => Self::attribute,
                TokenKind::OpenParen => Self::call,
                TokenKind::OpenBracket => Self::subscript,
                _ => return Ok(value),
            };
            self.deepen()?;
            self.advance();
            let start = value.span;
            let kind = parse(self, value)?;
            value = self.node(start, kind);
        }
    }

    fn attribute(&mut self, object: Expr) -> Result<ExprKind> {
        let name = self.identifier("the name of an attribute")?;
        Ok(ExprKind::Attribute(Box::new(object), self.mangle(name)))
    }

    fn call(&mut self, callee: Expr) -> Result<ExprKind> {
        let mut call = Box::new(Call::of(callee, Vec::new()));
        if let (TokenKind::CloseParen, Some(receiver)) = (self.peek(), self.receiver)
            && matches!(call.callee.kind, ExprKind::Variable(callee) if callee.name == "super")
        {
            let span = call.callee.span;
            call.args = vec![variable(name!("__class__"), span), variable(receiver, span)];
        }
        while self.peek() != TokenKind::CloseParen {
            self.argument(&mut call)?;
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::CloseParen, "`,` or `)`")?;
        Ok(ExprKind::Call(call))
    }

    fn argument(&mut self, call: &mut Call) -> Result<()> {
        let span = self.span();
        match (self.peek(), self.peek_ahead(1)) {
            _ if call.double_star.is_some() => return error(span, "no argument can follow `**`"),
            (TokenKind::DOUBLE_STAR, _) => {
                call.double_star = self.after(TokenKind::DOUBLE_STAR, Self::expression)?
            }
            (TokenKind::Name(name), TokenKind::Assign) => {
                if call.keywords.iter().any(|&(other, _)| other == name) {
                    return error(span, format!("the argument `{name}` is given twice"));
                }
                self.at += 2;
                call.keywords.push((name, self.expression()?));
            }
            _ if call.star.is_some() => {
                return error(span, "only keyword arguments can follow `*`");
            }
            (TokenKind::STAR, _) => call.star = self.after(TokenKind::STAR, Self::expression)?,
            _ if !call.keywords.is_empty() => {
                return error(span, "a positional argument can't follow a keyword argument");
            }
            _ => call.args.push(self.nested(Self::expression_or_generator)?),
        }
        Ok(())
    }

    fn subscript(&mut self, object: Expr) -> Result<ExprKind> {
        let start = self.span();
        let mut index = self.nested(Self::index)?;
        if self.peek() == TokenKind::Comma {
            let mut items = vec![index];
            while self.eat(TokenKind::Comma) && self.peek() != TokenKind::CloseBracket {
                items.push(self.nested(Self::index)?);
            }
            index = self.node(start, ExprKind::Tuple(items));
        }
        self.expect(TokenKind::CloseBracket, "`]`")?;
        Ok(ExprKind::Subscript(Box::new(object), Box::new(index)))
    }

    fn index(&mut self) -> Result<Expr> {
        let first = self.span();
        let start = match self.peek() {
            TokenKind::Colon => None,
            _ => match self.expression()? {
                start if self.peek() == TokenKind::Colon => Some(start),
                index => return Ok(index),
            },
        };
        let bound =
            |parser: &mut Self| parser.starts_expression().then(|| parser.expression()).transpose();
        let stop = self.after(TokenKind::Colon, bound)?.flatten();
        let step = self.after(TokenKind::Colon, bound)?.flatten();
        Ok(self.node(first, ExprKind::Slice(Box::new(Slice { start, stop, step }))))
    }
}

impl Call {
    pub(super) fn of(callee: Expr, args: Vec<Expr>) -> Call {
        Call { callee, args, keywords: Vec::new(), star: None, double_star: None }
    }
}
