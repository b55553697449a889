//! `raise`, `try` and `with`.

use kindling_load::Class;
use kindling_syntax::ast::{self, Expr, ExprKind, Stmt};

use super::conditions::Branches;
use super::paths::EnclosingKind;
use super::*;

impl GraphBuilder<'_> {
    /// Whether the open block is inside a `try` or a `with`.
    pub(super) fn is_guarded(&self) -> bool {
        self.enclosing.iter().any(|enclosing| enclosing.intercepts(Leave::Raise))
    }

    pub(super) fn is_caught(&self, exception: Type) -> bool {
        self.enclosing.iter().any(|enclosing| match &enclosing.kind {
            EnclosingKind::Except(classes) => classes
                .iter()
                .any(|class| class.builtin.is_some_and(|base| exception.extends(base))),
            _ => false,
        })
    }

    pub(super) fn catches(&self) -> Catches {
        Catches {
            index_error: self.is_caught(Type::IndexError),
            zero_division_error: self.is_caught(Type::ZeroDivisionError),
            value_error: self.is_caught(Type::ValueError),
            overflow_error: self.is_caught(Type::OverflowError),
        }
    }

    /// Makes the exception edge from the open block to the innermost `try`.
    pub(super) fn handler(&mut self, span: Span) -> Handler {
        let exception = self.graph.vars.push(VarData { name: None, span });
        let path = self.fork(Operand::Var(exception));
        let edge = path.block.into();
        self.send(Leave::Raise, path);
        Handler { exception, edge }
    }

    pub(super) fn raise(&mut self, parts: &[Expr]) -> Flow<()> {
        let span = self.span;
        let exception = match parts {
            [] => match &self.slots[self.slots.last_slot()] {
                SlotState::Bound(caught) => caught.clone(),
                _ => {
                    let message = "this `raise` can be reached when no exception has been caught";
                    return self.refuse_with_help(
                        span,
                        message,
                        "move it into an `except` clause, or say what to raise",
                    );
                }
            },
            [exception] => {
                let is_new = matches!(&exception.kind, ExprKind::Call(call)
                    if matches!(self.peek(&call.callee), Some(Value::Class(class)) if class.extends(Type::BaseException)));
                match self.expr(exception)? {
                    instance if is_new => instance,
                    other => self.instantiate_exception(other),
                }
            }
            [class, value, ..] => match (self.expr(class)?, self.expr(value)?) {
                (class, Operand::Const(Value::None)) => self.instantiate_exception(class),
                (class, value) => self.exception_with_value(class, value)?,
            },
        };
        Err(self.leave(Leave::Raise, exception))
    }

    fn instantiate_exception(&mut self, raised: Operand) -> Operand {
        match &raised {
            Operand::Const(Value::Class(class)) if class.extends(Type::BaseException) => {
                self.emit_call(raised, [], self.span)
            }
            _ => self.emit(Op::ToException, [raised], self.span),
        }
    }

    /// `raise A, b` raises `b` if that is an `A`, and else `A(b)`.
    fn exception_with_value(&mut self, class: Operand, value: Operand) -> Flow {
        let span = self.span;
        if class.as_var().is_some() {
            return Ok(self.emit(Op::ToException, [value], span));
        }
        let (mut outcomes, mut ends) = (Branches::default(), Vec::new());
        self.test_instance(&value, vec![class.clone()], span, &mut outcomes);
        self.arm(outcomes.yes, &mut ends, |_| Ok(value.clone()));
        self.arm(outcomes.no, &mut ends, |builder| {
            let args = match value {
                Operand::Const(Value::Tuple(items)) => {
                    items.iter().cloned().map(Operand::Const).collect()
                }
                _ => vec![value],
            };
            Ok(builder.emit_call(class, args, span))
        });
        self.join(ends, span)
    }

    /// The classes that an `except` clause names, or `BaseException` if they are not constants.
    fn expected_classes(&mut self, clause: &ast::Handler) -> Vec<Rc<Class>> {
        match clause.class.as_ref().and_then(|class| self.peek(class)) {
            Some(classes) => {
                constants::flatten(&classes).iter().filter_map(Value::as_class).cloned().collect()
            }
            None => vec![self.vm.class(Type::BaseException)],
        }
    }

    pub(super) fn try_except(
        &mut self,
        body: &[Stmt],
        clauses: &[ast::Handler],
        orelse: &[Stmt],
    ) -> Flow<()> {
        let classes = clauses.iter().flat_map(|clause| self.expected_classes(clause)).collect();
        let (end, mut enclosing) =
            self.within(EnclosingKind::Except(classes), |builder| builder.statements(body));
        let mut ends = Vec::new();
        self.arm(end, &mut ends, |builder| builder.statements(orelse).map(|()| NONE));
        if let Ok(exception) = self.join(enclosing.take(Leave::Raise), self.span)
            && clauses
                .iter()
                .try_for_each(|clause| self.except_clause(clause, &exception, &mut ends))
                .is_ok()
        {
            self.leave(Leave::Raise, exception);
        }
        self.join(ends, self.span).map(drop)
    }

    /// Builds one `except` clause. Building goes on with the exceptions that it doesn't catch.
    fn except_clause(
        &mut self,
        clause: &ast::Handler,
        exception: &Operand,
        ends: &mut Vec<OpenPath>,
    ) -> Flow<()> {
        let mut outcomes = Branches::default();
        if let Some(class) = &clause.class {
            let classes = self.classes(class)?;
            classes.iter().try_for_each(|caught| self.check_catchable(caught, class.span))?;
            self.test_instance(exception, classes, class.span, &mut outcomes);
        } else {
            outcomes.yes.push(self.suspend(NONE));
        }
        self.arm(outcomes.yes, ends, |builder| {
            builder.bind(builder.slots.last_slot(), exception.clone());
            if let Some(target) = &clause.target {
                builder.assign(target, exception.clone())?;
            }
            builder.statements(&clause.body).map(|()| NONE)
        });
        self.join(outcomes.no, clause.span).map(drop)
    }

    fn check_catchable(&mut self, class: &Operand, span: Span) -> Flow<()> {
        match class {
            Operand::Const(Value::Class(class)) if class.builtin == Some(Type::AssertionError) => {
                let message =
                    "`AssertionError` can't be caught: a failed `assert` stops the program";
                self.refuse_with_help(
                    span,
                    message,
                    "raise and catch an exception class of your own",
                )
            }
            Operand::Const(Value::Class(_)) | Operand::Var(_) => Ok(()),
            Operand::Const(other) => {
                let message = format!(
                    "`except` takes a class, but this is a `{}`",
                    self.vm.class_of(other).name()
                );
                self.refuse(Diagnostic::error(span, message))
            }
        }
    }

    /// Builds `body`, and a copy of `cleanup` for each way of leaving it. `cleanup` gets the
    /// exception, if there is one.
    pub(super) fn with_cleanup(
        &mut self,
        body: impl FnOnce(&mut Self) -> Flow<()>,
        cleanup: impl Fn(&mut Self, Option<&Operand>) -> Flow<()>,
    ) -> Flow<()> {
        let span = self.span;
        let (end, mut enclosing) = self.within(EnclosingKind::Finally, body);
        for how in [Leave::Break, Leave::Continue, Leave::Return, Leave::Raise] {
            if let Ok(value) = self.join(enclosing.take(how), span)
                && self.count_copy(span).is_ok()
                && cleanup(self, (how == Leave::Raise).then_some(&value)).is_ok()
            {
                self.leave(how, value);
            }
        }
        self.join(end, span)?;
        cleanup(self, None)
    }

    /// As in RPython, `__exit__` gets the exception in place of its class too, and can't swallow it.
    pub(super) fn with_statement(
        &mut self,
        manager: &Expr,
        target: Option<&Expr>,
        body: &[Stmt],
    ) -> Flow<()> {
        let (span, manager) = (manager.span, self.expr(manager)?);
        let value = self.call_method(manager.clone(), SpecialMethod::Enter.into(), [], span)?;
        self.with_cleanup(
            |builder| {
                target.map_or(Ok(()), |target| builder.assign(target, value))?;
                builder.statements(body)
            },
            |builder, exception| {
                let exception = exception.cloned().unwrap_or(NONE);
                let args = [exception.clone(), exception, NONE];
                builder
                    .call_method(manager.clone(), SpecialMethod::Exit.into(), args, span)
                    .map(drop)
            },
        )
    }
}
