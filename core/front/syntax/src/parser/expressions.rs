//! Operators, calls and subscripts.

use super::*;
use crate::name;

/// How tightly operators bind, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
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

/// The level of an operator, and that of its right operand.
fn levels(op: BinaryOp) -> (Level, Level) {
    use BinaryOp::*;
    match op {
        Or => (Level::BitOr, Level::BitXor),
        Xor => (Level::BitXor, Level::BitAnd),
        And => (Level::BitAnd, Level::Shift),
        LShift | RShift => (Level::Shift, Level::Sum),
        Add | Sub => (Level::Sum, Level::Product),
        Mul | Div | TrueDiv | FloorDiv | Mod => (Level::Product, Level::Unary),
        Pow => (Level::Unary, Level::Unary),
    }
}

impl Parser<'_> {
    pub(super) fn starts_expression(&self) -> bool {
        use Kind::*;
        matches!(self.peek(), Name(_) | Number | String | Lambda | Not | Tilde | Backquote | Dot)
            || matches!(self.peek(), OpenParen | OpenBracket | OpenBrace)
            || matches!(self.peek(), Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul))
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.operand(Level::Conditional)
    }

    /// Leaves an `if` to the comprehension around it.
    pub(super) fn disjunction(&mut self) -> Result<Expr> {
        self.operand(Level::Or)
    }

    /// Leaves an `in` to the `for` or the `exec` around it.
    pub(super) fn arithmetic(&mut self) -> Result<Expr> {
        self.operand(Level::BitOr)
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
        if self.peek() != Kind::Comma {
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
        while self.eat(Kind::Comma) && self.starts_expression() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn yield_or_expression_list(&mut self) -> Result<Expr> {
        if self.peek() != Kind::Yield {
            return self.expression_list();
        }
        let start = self.advance();
        if self.peek() == Kind::From {
            let help = "write `for item in items: yield item`";
            return error_with_help(start.to(self.span()), "Python 2 has no `yield from`", help);
        }
        let value = self.starts_expression().then(|| self.nested(Self::expression_list));
        Ok(self.node(start, ExprKind::Yield(value.transpose()?.map(Box::new))))
    }

    /// An expression whose operators all bind at least as tightly as `level`.
    fn operand(&mut self, level: Level) -> Result<Expr> {
        self.nested(|parser| {
            let first = match parser.peek() {
                Kind::Lambda if level <= Level::Or => {
                    let body =
                        if level == Level::Or { Self::disjunction } else { Self::expression };
                    return parser.lambda(body);
                }
                Kind::Not if level <= Level::Not => parser.not(),
                Kind::Binary(BinaryOp::Sub) => parser.unary(UnaryOp::Neg),
                Kind::Binary(BinaryOp::Add) => parser.unary(UnaryOp::Pos),
                Kind::Tilde => parser.unary(UnaryOp::Invert),
                _ => parser.primary(),
            };
            parser.operators(first?, level)
        })
    }

    fn operators(&mut self, mut left: Expr, level: Level) -> Result<Expr> {
        loop {
            let parse = match self.peek() {
                Kind::Binary(op) if level <= levels(op).0 => Self::binary,
                Kind::Compare(_) | Kind::In | Kind::Is if level <= Level::Compare => Self::compare,
                Kind::Not if level <= Level::Compare && self.peek_ahead(1) == Kind::In => {
                    Self::compare
                }
                Kind::And if level <= Level::And => Self::logical,
                Kind::Or if level <= Level::Or => Self::logical,
                Kind::If if level == Level::Conditional => Self::conditional,
                _ => return Ok(left),
            };
            self.deepen()?;
            let start = left.span;
            let kind = parse(self, left, level)?;
            left = self.node(start, kind);
        }
    }

    fn binary(&mut self, first: Expr, level: Level) -> Result<ExprKind> {
        let mut rest = Vec::new();
        while let Kind::Binary(op) = self.peek()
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

    fn compare(&mut self, first: Expr, _: Level) -> Result<ExprKind> {
        let mut rest = Vec::new();
        loop {
            let (op, tokens) = match (self.peek(), self.peek_ahead(1)) {
                (Kind::Compare(op), _) => (op, 1),
                (Kind::In, _) => (CompareOp::In, 1),
                (Kind::Not, Kind::In) => (CompareOp::NotIn, 2),
                (Kind::Is, Kind::Not) => (CompareOp::IsNot, 2),
                (Kind::Is, _) => (CompareOp::Is, 1),
                _ => return Ok(ExprKind::Compare(Box::new(first), rest)),
            };
            self.at += tokens;
            rest.push((op, self.arithmetic()?));
        }
    }

    fn logical(&mut self, first: Expr, _: Level) -> Result<ExprKind> {
        let keyword = self.peek();
        let is_and = keyword == Kind::And;
        let mut operands = vec![first];
        while self.eat(keyword) {
            operands.push(self.operand(if is_and { Level::Not } else { Level::And })?);
        }
        Ok(if is_and { ExprKind::And(operands) } else { ExprKind::Or(operands) })
    }

    fn conditional(&mut self, then: Expr, _: Level) -> Result<ExprKind> {
        self.advance();
        let test = Box::new(self.disjunction()?);
        self.expect(Kind::Else, "the `else` of this conditional expression")?;
        let orelse = Box::new(self.expression()?);
        Ok(ExprKind::Conditional { test, then: Box::new(then), orelse })
    }

    fn not(&mut self) -> Result<Expr> {
        let start = self.advance();
        let operand = self.operand(Level::Not)?;
        Ok(self.node(start, ExprKind::Not(Box::new(operand))))
    }

    fn unary(&mut self, op: UnaryOp) -> Result<Expr> {
        let start = self.advance();
        let operand = self.operand(Level::Unary)?;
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
                Kind::Dot => Self::attribute,
                Kind::OpenParen => Self::call,
                Kind::OpenBracket => Self::subscript,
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
        if let (Kind::CloseParen, Some(receiver)) = (self.peek(), self.receiver)
            && matches!(call.callee.kind, ExprKind::Variable(callee) if callee.name == "super")
        {
            let span = call.callee.span;
            call.args = vec![variable(name!("__class__"), span), variable(receiver, span)];
        }
        while self.peek() != Kind::CloseParen {
            self.argument(&mut call)?;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseParen, "`,` or `)`")?;
        Ok(ExprKind::Call(call))
    }

    fn argument(&mut self, call: &mut Call) -> Result<()> {
        let span = self.span();
        match (self.peek(), self.peek_ahead(1)) {
            _ if call.double_star.is_some() => return error(span, "no argument can follow `**`"),
            (Kind::DOUBLE_STAR, _) => {
                call.double_star = self.after(Kind::DOUBLE_STAR, Self::expression)?
            }
            (Kind::Name(name), Kind::Assign) => {
                if call.keywords.iter().any(|&(other, _)| other == name) {
                    return error(span, format!("the argument `{name}` is given twice"));
                }
                self.at += 2;
                call.keywords.push((name, self.expression()?));
            }
            _ if call.star.is_some() => {
                return error(span, "only keyword arguments can follow `*`");
            }
            (Kind::STAR, _) => call.star = self.after(Kind::STAR, Self::expression)?,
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
        if self.peek() == Kind::Comma {
            let mut items = vec![index];
            while self.eat(Kind::Comma) && self.peek() != Kind::CloseBracket {
                items.push(self.nested(Self::index)?);
            }
            index = self.node(start, ExprKind::Tuple(items));
        }
        self.expect(Kind::CloseBracket, "`]`")?;
        Ok(ExprKind::Subscript(Box::new(object), Box::new(index)))
    }

    fn index(&mut self) -> Result<Expr> {
        let first = self.span();
        let start = match self.peek() {
            Kind::Colon => None,
            _ => match self.expression()? {
                start if self.peek() == Kind::Colon => Some(start),
                index => return Ok(index),
            },
        };
        let bound =
            |parser: &mut Self| parser.starts_expression().then(|| parser.expression()).transpose();
        let stop = self.after(Kind::Colon, bound)?.flatten();
        let step = self.after(Kind::Colon, bound)?.flatten();
        Ok(self.node(first, ExprKind::Slice(Box::new(Slice { start, stop, step }))))
    }
}

impl Call {
    pub(super) fn of(callee: Expr, args: Vec<Expr>) -> Call {
        Call { callee, args, keywords: Vec::new(), star: None, double_star: None }
    }
}
