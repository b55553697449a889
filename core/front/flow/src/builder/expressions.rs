//! Expressions as values.

use kindling_syntax::ast::{self, BinaryOp, Binding, ComprehensionKind, Expr, ExprKind, Variable};

use super::*;

const USE_A_DICT: &str = "use a dict whose values are `None`";

impl GraphBuilder<'_> {
    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Flow<Vec<Operand>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn optional(&mut self, expr: Option<&Expr>) -> Flow {
        expr.map_or(Ok(NONE), |expr| self.expr(expr))
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Flow {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Literal(literal) => match Value::from_literal(literal) {
                Some(value) => Ok(Operand::Const(value)),
                None => self.refuse_with_help(
                    span,
                    "RPython has no complex numbers",
                    "use a pair of floats",
                ),
            },
            ExprKind::Variable(variable) => self.load(*variable, span),
            ExprKind::Attribute(..) | ExprKind::Subscript(..) => {
                self.place(expr).and_then(|place| self.read(&place, span))
            }
            ExprKind::Slice(_) => {
                self.refuse_with_help(span, "a slice must be the only index", "write `a[i:j][k]`")
            }
            ExprKind::Call(call) => self.call(call, span),
            ExprKind::Unary(op, operand) => {
                self.expr(operand).map(|value| self.unary(*op, value, span))
            }
            ExprKind::Not(operand) => self.not_value(operand, span),
            ExprKind::Binary(first, rest) => {
                rest.iter().try_fold(self.expr(first)?, |left, (op, operand)| {
                    let span = first.span.to(operand.span);
                    let apply = |builder: &mut Self, right| {
                        Ok(builder.binary(Op::Binary, *op, left.clone(), right, span))
                    };
                    match (&left, op) {
                        (Operand::Const(Value::Str(_)), BinaryOp::Mod) => {
                            self.each_way(operand, span, &apply)
                        }
                        _ => self.expr(operand).and_then(|right| apply(self, right)),
                    }
                })
            }
            ExprKind::Compare(first, rest) => self.comparison_value(first, rest, span),
            ExprKind::And(operands) => self.logical_value(operands, true, span),
            ExprKind::Or(operands) => self.logical_value(operands, false, span),
            ExprKind::Conditional { test, then, orelse } => {
                self.conditional_value(test, then, orelse, span)
            }
            ExprKind::Tuple(items) => self.exprs(items).map(|items| self.tuple(items, span)),
            ExprKind::List(items) => {
                self.exprs(items).map(|items| self.emit(Op::List, items, span))
            }
            ExprKind::Set(_) => {
                self.refuse_with_help(span, "a set can't be made at run time", USE_A_DICT)
            }
            ExprKind::Dict(entries) => self.dict(entries, span),
            ExprKind::ListComprehension(element, clauses) => {
                self.list_comprehension(element, clauses, span)
            }
            ExprKind::Comprehension { kind, .. } => {
                let (what, help) = match kind {
                    ComprehensionKind::Generator => {
                        ("a generator expression", "put it in `[...]`, to make a list")
                    }
                    ComprehensionKind::Set => ("a set comprehension", USE_A_DICT),
                    ComprehensionKind::Dict => {
                        ("a dict comprehension", "fill a dict in a `for` loop")
                    }
                };
                self.refuse_with_help(span, format!("{what} can't be used at run time"), help)
            }
            ExprKind::Function { function, defaults } => self.inner_function(function, defaults),
            ExprKind::Class { .. } => self.refuse_with_help(
                span,
                "a class can't be made at run time",
                "move it to the top level of the module",
            ),
            ExprKind::Yield(value) => {
                let value = self.optional(value.as_deref())?;
                self.suspend_generator(value, span);
                Ok(NONE)
            }
            ExprKind::Repr(value) => {
                let value = self.expr(value)?;
                Ok(self.format(b"%r".to_vec(), vec![value], span))
            }
            ExprKind::Format(parts) => self.formatted_string(parts, span),
        }
    }

    pub(super) fn load(&mut self, variable: Variable, span: Span) -> Flow {
        let name = variable.name;
        let Some(slot) = self.slot_of(variable) else {
            return match self.outer_variable(variable) {
                Some(found) => self.require(found, span).map(Operand::Const),
                None => self.refuse(Diagnostic::error(
                    span,
                    format!("the outer function never assigned `{name}`"),
                )),
            };
        };
        self.note_read(slot);
        let contents = match (self.flag_of(slot).map(|flag| &self.slots[flag]), &self.slots[slot]) {
            (Some(SlotState::Bound(Operand::Const(Value::Bool(false)))), _) => &SlotState::Unbound,
            (Some(SlotState::Bound(flag @ Operand::Var(_))), SlotState::Bound(value)) => {
                return Ok(self.emit(Op::Assigned(name), [flag.clone(), value.clone()], span));
            }
            (_, contents) => contents,
        };
        let (message, help) = match contents {
            SlotState::Bound(value) => return Ok(value.clone()),
            // A generator could not save a variable that has no type yet.
            SlotState::Doubtful if self.generator.is_none() && self.flag_of(slot).is_none() => {
                if !self.doubted.contains(&slot) {
                    self.doubted.push(slot);
                }
                return Ok(self.emit(Op::Undefined, [], span));
            }
            SlotState::Doubtful => (
                format!("`{name}` is not assigned on every way that leads here"),
                "give it a value before the `if`, the loop or the `try` that assigns it",
            ),
            SlotState::Unbound if self.function.globals.get_name(name).is_some() => (
                format!("`{name}` is local, since this function assigns it, and has no value yet"),
                "a global can't change at run time: keep what changes in an attribute of an instance",
            ),
            SlotState::Unbound => (format!("`{name}` has no value here"), "assign it first"),
        };
        self.refuse_with_help(span, message, help)
    }

    /// A global, a builtin or a variable of the closure. None for an empty cell.
    pub(super) fn outer_variable(&mut self, variable: Variable) -> Option<kindling_load::Result> {
        match variable.binding {
            Binding::Cell(cell) => self.closure_cell(cell)?.get().map(Ok),
            _ => Some(self.vm.global(&self.function.globals, variable.name)),
        }
    }

    /// A cell of the function's closure. None for a cell that the function makes itself.
    fn closure_cell(&self, cell: u32) -> Option<&Rc<kindling_load::Cell>> {
        self.function
            .closure
            .get((cell as usize).checked_sub(self.function.code.scope.cells.len())?)
    }

    fn dict(&mut self, entries: &[(Expr, Expr)], span: Span) -> Flow {
        let dict = self.emit(Op::Dict, [], span);
        for (key, value) in entries {
            let span = key.span.to(value.span);
            let (value, key) = (self.expr(value)?, self.expr(key)?);
            self.emit(Op::SetItem, [dict.clone(), key, value], span);
        }
        Ok(dict)
    }

    /// A function that captures nothing of this call is a constant.
    fn inner_function(&mut self, code: &Rc<ast::Function>, defaults: &[Expr]) -> Flow {
        let mut closure = Vec::new();
        for free in &code.scope.free {
            let Some(cell) = self.closure_cell(free.outer) else {
                let (name, outer) = (free.name, self.graph.name);
                let message = format!(
                    "a closure can't be made at run time: this function uses `{name}` of `{outer}`"
                );
                let help = format!(
                    "pass `{name}` as an argument, or keep it in an instance and make this a method"
                );
                return self.refuse_with_help(code.span, message, help);
            };
            closure.push(cell.clone());
        }
        let mut values = Vec::new();
        for default in defaults {
            let Operand::Const(value) = self.expr(default)? else {
                let message =
                    "a function that is defined at run time can only have constant defaults";
                return self.refuse_with_help(default.span, message, "pass the value in each call");
            };
            values.push(value);
        }
        let function = Function::new(
            code.clone(),
            self.function.globals.clone(),
            values.into_iter().collect(),
            closure,
        );
        Ok(Operand::Const(Value::Function(function)))
    }
}
