//! `raise`, `try` and `with`.

use kindling_load::Class;
use kindling_syntax::ast::{self, Expr, ExprKind, Stmt};

use super::conditions::Outcomes;
use super::paths::FrameKind;
use super::*;

impl Builder<'_> {
    /// Whether an exception from here passes through more of this function.
    pub(super) fn is_guarded(&self) -> bool {
        self.frames.iter().any(|frame| frame.intercepts(Leave::Raise))
    }

    pub(super) fn is_caught(&self, exception: Type) -> bool {
        self.frames.iter().any(|frame| match &frame.kind {
            FrameKind::Except(classes) => classes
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

    /// The way from here to the innermost `try`.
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
            [] => match self.slots.last() {
                Some(Slot::Bound(caught)) => caught.clone(),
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
        let (mut outcomes, mut ends) = (Outcomes::default(), Vec::new());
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

    /// The classes that a clause names. One that can't be told before the body runs might be any.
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
        let (end, mut frame) =
            self.within(FrameKind::Except(classes), |builder| builder.statements(body));
        let mut ends = Vec::new();
        self.arm(end, &mut ends, |builder| builder.statements(orelse).map(|()| NONE));
        if let Ok(exception) = self.join(frame.take(Leave::Raise), self.span)
            && clauses
                .iter()
                .try_for_each(|clause| self.except_clause(clause, &exception, &mut ends))
                .is_ok()
        {
            self.leave(Leave::Raise, exception);
        }
        self.join(ends, self.span).map(drop)
    }

    /// Goes on with the exceptions that the clause doesn't catch.
    fn except_clause(
        &mut self,
        clause: &ast::Handler,
        exception: &Operand,
        ends: &mut Vec<Path>,
    ) -> Flow<()> {
        let mut outcomes = Outcomes::default();
        if let Some(class) = &clause.class {
            let classes = self.classes(class)?;
            classes.iter().try_for_each(|caught| self.check_catchable(caught, class.span))?;
            self.test_instance(exception, classes, class.span, &mut outcomes);
        } else {
            outcomes.yes.push(self.suspend(NONE));
        }
        self.arm(outcomes.yes, ends, |builder| {
            builder.bind(builder.slots.len() - 1, exception.clone());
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

    /// Builds `cleanup` once for each way in which `body` is left. It is told of an exception.
    pub(super) fn with_cleanup(
        &mut self,
        body: impl FnOnce(&mut Self) -> Flow<()>,
        cleanup: impl Fn(&mut Self, Option<&Operand>) -> Flow<()>,
    ) -> Flow<()> {
        let span = self.span;
        let (end, mut frame) = self.within(FrameKind::Finally, body);
        for how in [Leave::Break, Leave::Continue, Leave::Return, Leave::Raise] {
            if let Ok(value) = self.join(frame.take(how), span)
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
