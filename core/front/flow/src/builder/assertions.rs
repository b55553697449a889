//! `assert`, and as much of its message as can be told without running any of the program's code.
//!
//! A message must cost nothing while its assertion holds, and many are not RPython. So it becomes a
//! `%` format whose values are *glances* ([`Op::Glance`]): reads that have no effect and can't
//! fail. A value that can't be read so is shown as its source text.

use kindling_syntax::ast::{self, BinaryOp, Expr, ExprKind, FormatPart, Literal};

use super::*;

impl GraphBuilder<'_> {
    pub(super) fn assert(&mut self, test: &Expr, message: Option<&Expr>) -> Flow<()> {
        let outcomes = self.test(test);
        for path in outcomes.no {
            self.resume(path);
            if let Some(message) = message {
                let (mut parts, mut values) = (Message::default(), Vec::new());
                self.spell(message, &mut parts, &mut values);
                self.emit(Op::Fail(Rc::new(parts)), values, self.span);
            }
            self.terminate(Exit::AssertionFailed, self.span);
        }
        self.join(outcomes.yes, self.span).map(drop)
    }

    /// Records the variables that a `jit_merge_point` passes. No other may be live across it, so a
    /// message may not use any other that is older.
    pub(super) fn note_merge_point(&mut self, statement: &Expr) {
        let ExprKind::Call(call) = &statement.kind else { return };
        let ExprKind::Attribute(_, method) = call.callee.kind else { return };
        if Intrinsic::from_name(&method) != Some(Intrinsic::JitMergePoint) {
            return;
        }
        self.first_after_merge_point = Some(self.graph.vars.next_key());
        if self.findings.passed_to_merge_point.is_none() {
            let slot = |(_, value): &(Name, Expr)| match value.kind {
                ExprKind::Variable(variable) => self.slot_of(variable),
                _ => None,
            };
            self.findings.passed_to_merge_point =
                Some(call.keywords.iter().filter_map(slot).collect());
            self.findings.count += usize::from(self.has_glanced);
        }
    }

    fn spell(&mut self, expr: &Expr, message: &mut Message, values: &mut Vec<Operand>) {
        let mut operands = std::slice::from_ref(expr);
        match &expr.kind {
            ExprKind::Literal(Literal::Str(text)) => return message.push_text(text),
            ExprKind::Binary(first, rest)
                if let ExprKind::Literal(Literal::Str(format)) = &first.kind
                    && let [(BinaryOp::Mod, right)] = &rest[..] =>
            {
                message.format.extend(format.iter());
                operands = match &right.kind {
                    ExprKind::Tuple(items) => items,
                    _ => std::slice::from_ref(right),
                };
            }
            ExprKind::Binary(first, rest) if is_concatenation(first, rest) => {
                let parts = std::iter::once(&**first).chain(rest.iter().map(|(_, part)| part));
                return parts.for_each(|part| self.spell(part, message, values));
            }
            ExprKind::Format(parts) => {
                return parts.iter().for_each(|part| match part {
                    FormatPart::Text(text) => message.push_text(text),
                    FormatPart::Field { value, .. } => self.spell(value, message, values),
                });
            }
            ExprKind::Call(call) if let Some(code @ (b's' | b'r')) = self.conversion(call) => {
                message.format.extend([b'%', code]);
                operands = &call.args;
            }
            _ => message.format.extend(b"%s"),
        }
        for operand in operands {
            let Span { file, start, end } = operand.span;
            let file = self.vm.sources.file(file);
            let source = file.and_then(|file| file.bytes.get(start as usize..end as usize));
            let source = String::from_utf8_lossy(source.unwrap_or_default());
            message.sources.push(format!("{{{source}}}"));
            values.push(self.glance_at(operand).unwrap_or(Operand::Const(Value::NotImplemented)));
        }
    }

    /// The `%` code that equals this call: `s` for `str(x)` and `r` for `repr(x)`.
    fn conversion(&mut self, call: &ast::Call) -> Option<u8> {
        let callee = self.peek(&call.callee).filter(|_| call.args.len() == 1)?;
        let is_str = callee.is(&self.builtin_class(Type::Str));
        is_str
            .then_some(b's')
            .or((BuiltinFunction::of(&callee) == Some(BuiltinFunction::Repr)).then_some(b'r'))
    }

    fn glance_at(&mut self, expr: &Expr) -> Option<Operand> {
        let glance = |this: &mut Self, op, args: Vec<Operand>| {
            this.emit(Op::Glance(Box::new(op)), args, expr.span)
        };
        match &expr.kind {
            ExprKind::Literal(literal) => plain_constant(Value::from_literal(literal)?),
            _ if let Some(constant) = self.peek(expr) => plain_constant(constant),
            ExprKind::Variable(variable) => self.variable_at_hand(self.slot_of(*variable)?),
            ExprKind::Attribute(object, name) => {
                let object = self.glance_at(object)?;
                Some(glance(self, Op::GetAttr(*name), vec![object]))
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.glance_at(operand)?;
                Some(glance(self, Op::Unary(*op), vec![operand]))
            }
            ExprKind::Subscript(object, index) => {
                let args = vec![self.glance_at(object)?, self.glance_at(index)?];
                Some(glance(self, Op::GetItem, args))
            }
            ExprKind::Binary(first, rest) => {
                let first = self.glance_at(first)?;
                rest.iter().try_fold(first, |left, (op, right)| {
                    let args = vec![left, self.glance_at(right)?];
                    Some(glance(self, Op::Binary(*op), args))
                })
            }
            ExprKind::Call(call) if let [argument] = &call.args[..] => {
                let is_plain = |it: &Value| {
                    matches!(
                        BuiltinFunction::of(it),
                        Some(BuiltinFunction::Len | BuiltinFunction::Ord)
                    )
                };
                let callee = self.peek(&call.callee).filter(is_plain)?;
                let args = vec![Operand::Const(callee), self.glance_at(argument)?];
                Some(glance(self, Op::Call(CallShape::default()), args))
            }
            _ => None,
        }
    }

    fn variable_at_hand(&mut self, slot: usize) -> Option<Operand> {
        let (SlotState::Bound(Operand::Var(var)), None) = (&self.slots[slot], self.flag_of(slot))
        else {
            return None;
        };
        self.has_glanced = true;
        let is_made_since_merge_point = || {
            let mut results = self.graph.blocks.values().flat_map(|block| &block.insts);
            self.first_after_merge_point.is_some_and(|first| first <= *var)
                && results.any(|inst| inst.result == *var)
        };
        let passed = self.findings.passed_to_merge_point.as_ref();
        let is_free = passed.is_none_or(|it| it.contains(&slot) || is_made_since_merge_point());
        is_free.then_some(Operand::Var(*var))
    }
}

fn is_concatenation(first: &Expr, rest: &[(BinaryOp, Expr)]) -> bool {
    let is_text = |expr: &Expr| matches!(expr.kind, ExprKind::Literal(Literal::Str(_)));
    rest.iter().all(|(op, _)| *op == BinaryOp::Add)
        && (is_text(first) || rest.iter().any(|(_, part)| is_text(part)))
}

/// A constant for a message, if it is a number, a string or None. Any other would bring its object
/// into the prebuilt heap, and may have no type.
fn plain_constant(value: Value) -> Option<Operand> {
    use Value::*;
    matches!(value, None | Bool(_) | Int(_) | Float(_) | Str(_) | Unicode(_))
        .then_some(Operand::Const(value))
}
