//! Statements.

use kindling_syntax::ast::{Expr, ExprKind, Handler, Stmt, StmtKind};

use super::{Completion, Evaluator, ResumePoint, Unwind};
use crate::protocols::print::{print_item, print_text};
use crate::{Exception, Type, Value};

impl Evaluator<'_> {
    /// Where the current statement resumes: at its start, unless a generator is being resumed.
    fn recall(&mut self) -> ResumePoint {
        self.suspension.points.pop().unwrap_or_default()
    }

    /// Records a resume point if `flow` is a `yield` on its way out.
    fn recording<T>(&mut self, flow: Completion<T>, step: usize, value: &Value) -> Completion<T> {
        if let Err(Unwind::Yield) = flow {
            self.suspension.points.push(ResumePoint { step, value: value.clone(), pending: None });
        }
        flow
    }

    fn part(&mut self, step: usize, body: &[Stmt]) -> Completion {
        let flow = self.block(body);
        self.recording(flow, step, &Value::None)
    }

    fn forget_operands(&mut self) {
        if self.can_yield && self.suspension.incoming.is_none() {
            self.suspension.log.clear();
        }
    }

    pub(super) fn block(&mut self, body: &[Stmt]) -> Completion {
        let first = self.suspension.points.pop().map_or(0, |point| point.step);
        for (step, statement) in body.iter().enumerate().skip(first) {
            self.frame.position.set(statement.span);
            let outer = std::mem::replace(&mut self.can_yield, statement.yields > 0);
            self.forget_operands();
            let flow = self.statement(statement);
            self.can_yield = outer;
            if let Err(unwind) = flow {
                if let Unwind::Raise(exception) = &unwind {
                    exception.passes(self.frame, statement.span);
                }
                return self.recording(Err(unwind), step, &Value::None);
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Completion {
        match &statement.kind {
            // With nothing else to do on the way back in, the commonest `yield` needs no log.
            StmtKind::Expr(Expr { kind: ExprKind::Yield(value), .. }) if statement.yields == 1 => {
                if let Some(incoming) = self.suspension.incoming.take() {
                    return Ok(incoming.map(drop)?);
                }
                self.result = self.without_yield(|this| this.eval_or_none(value.as_deref()))?;
                Err(Unwind::Yield)
            }
            StmtKind::Expr(value) => self.eval(value).map(drop),
            StmtKind::Assign { targets, value } => self.assignment(targets, value),
            StmtKind::AugAssign { target, op, value } => self.augment(target, *op, value),
            StmtKind::Delete(targets) => targets.iter().try_for_each(|target| self.delete(target)),
            StmtKind::Print { dest, values, newline } => self.print(dest, values, *newline),
            StmtKind::Pass | StmtKind::Global(_) => Ok(()),
            StmtKind::Break => Err(Unwind::Break),
            StmtKind::Continue => Err(Unwind::Continue),
            StmtKind::Return(value) => {
                self.result = self.eval_or_none(value.as_ref())?;
                Err(Unwind::Return)
            }
            StmtKind::Raise(operands) => self.raise(operands),
            StmtKind::Assert { test, message } => self.assert(test, message.as_deref()),
            StmtKind::If { branches, orelse } => self.branch(branches, orelse),
            StmtKind::While { test, body, orelse } => self.while_loop(test, body, orelse),
            StmtKind::For { target, iterable, body, orelse } => {
                self.for_loop(target, iterable, body, orelse)
            }
            StmtKind::TryExcept { body, handlers, orelse } => {
                self.try_except(body, handlers, orelse)
            }
            StmtKind::TryFinally { body, finally } => self.try_finally(body, finally),
            StmtKind::With { manager, target, body } => self.with(manager, target.as_deref(), body),
            StmtKind::Import { path, target, aliased } => self.import(path, *target, *aliased),
            StmtKind::ImportFrom { level, path, names } => self.import_from(*level, path, names),
            StmtKind::ImportStar { level, path } => self.import_star(*level, path),
            StmtKind::Exec { code, globals, locals } => {
                self.exec(code, globals.as_deref(), locals.as_deref())
            }
        }
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Completion {
        let value = self.eval(value)?;
        match targets {
            [target] => self.assign(target, value),
            _ => targets.iter().try_for_each(|target| self.assign(target, value.clone())),
        }
    }

    fn print(&mut self, dest: &Option<Box<Expr>>, values: &[Expr], newline: bool) -> Completion {
        let first = self.recall().step;
        let dest = self.eval_or_none(dest.as_deref());
        let dest = self.recording(dest, 0, &Value::None)?;
        for (step, value) in values.iter().enumerate().skip(first) {
            let value = self.eval(value);
            let value = self.recording(value, step, &Value::None)?;
            print_item(self.vm, &dest, &value)?;
        }
        if newline {
            print_text(self.vm, &dest, b"\n", false)?;
        }
        Ok(())
    }

    fn raise(&mut self, operands: &[Expr]) -> Completion {
        let operands = self.eval_all(operands)?;
        Err(Unwind::Raise(match (&operands[..], &self.vm.stack.handling) {
            ([], Some(handling)) => handling.clone(),
            ([], None) => raise!(self.vm, TypeError, "there is no exception to raise again"),
            ([_, value, _], Some(handling)) if value.is(handling.value()) => handling.clone(),
            ([raised, rest @ ..], _) => {
                self.vm.instantiate_exception(raised, rest.first().unwrap_or(&Value::None))?
            }
        }))
    }

    fn assert(&mut self, test: &Expr, message: Option<&Expr>) -> Completion {
        if self.test(test)? {
            return Ok(());
        }
        let message = message.map(|message| self.eval(message)).transpose()?;
        Err(self.vm.classes.error_with_args(Type::AssertionError, message.as_slice()).into())
    }

    /// Step `2 * i` is the test of branch `i`, and the next one its body.
    fn branch(&mut self, branches: &[(Expr, Vec<Stmt>)], orelse: &[Stmt]) -> Completion {
        let from = self.recall().step;
        for (index, (test, body)) in branches.iter().enumerate().skip(from / 2) {
            let taken = from == 2 * index + 1 || {
                let taken = self.test(test);
                self.recording(taken, 2 * index, &Value::None)?
            };
            if taken {
                return self.part(2 * index + 1, body);
            }
        }
        self.part(2 * branches.len(), orelse)
    }

    fn while_loop(&mut self, test: &Expr, body: &[Stmt], orelse: &[Stmt]) -> Completion {
        const TEST: usize = 0;
        const BODY: usize = 1;
        const ELSE: usize = 2;
        let mut step = self.recall().step;
        while step != ELSE {
            if step == TEST {
                self.vm.tick()?;
                self.forget_operands();
                let again = self.test(test);
                if !self.recording(again, TEST, &Value::None)? {
                    break;
                }
            }
            match self.part(BODY, body) {
                Ok(()) | Err(Unwind::Continue) => step = TEST,
                Err(Unwind::Break) => return Ok(()),
                leaving => return leaving,
            }
        }
        self.part(ELSE, orelse)
    }

    fn for_loop(
        &mut self,
        target: &Expr,
        iterable: &Expr,
        body: &[Stmt],
        orelse: &[Stmt],
    ) -> Completion {
        const NEXT: usize = 0;
        const BODY: usize = 1;
        const ELSE: usize = 2;
        let ResumePoint { mut step, value: mut iterator, .. } = self.recall();
        if step == NEXT {
            let iterable = self.eval(iterable);
            let iterable = self.recording(iterable, NEXT, &Value::None)?;
            iterator = self.vm.iter(&iterable)?;
        }
        while step != ELSE {
            if step == NEXT {
                let Some(item) = self.vm.next(&iterator)? else { break };
                self.without_yield(|this| this.assign(target, item))?;
            }
            let flow = self.block(body);
            match self.recording(flow, BODY, &iterator) {
                Ok(()) | Err(Unwind::Continue) => step = NEXT,
                Err(Unwind::Break) => return Ok(()),
                leaving => return leaving,
            }
        }
        self.part(ELSE, orelse)
    }

    fn try_except(&mut self, body: &[Stmt], handlers: &[Handler], orelse: &[Stmt]) -> Completion {
        const BODY: usize = 0;
        const ELSE: usize = 1;
        const HANDLERS: usize = 2;
        let point = self.recall();
        let (index, exception) = match point.pending {
            Some(Unwind::Raise(exception)) => (point.step - HANDLERS, exception),
            _ if point.step == ELSE => return self.part(ELSE, orelse),
            _ => match self.with_fallback(body, handlers, |this| this.part(BODY, body)) {
                Ok(()) => return self.part(ELSE, orelse),
                Err(Unwind::Raise(exception)) if !exception.is_timeout() => {
                    (self.without_yield(|this| this.catch(handlers, &exception))?, exception)
                }
                leaving => return leaving,
            },
        };
        self.vm.stack.handling = Some(exception.clone());
        let flow = self.block(&handlers[index].body);
        if let Err(Unwind::Yield) = flow {
            let pending = Some(Unwind::Raise(exception));
            self.suspension.points.push(ResumePoint {
                step: HANDLERS + index,
                value: Value::None,
                pending,
            });
        }
        flow
    }

    /// Finds the handler of an exception and binds its target, or raises the exception again.
    fn catch(&mut self, handlers: &[Handler], exception: &Exception) -> Completion<usize> {
        fn matches(exception: &Exception, classes: &Value) -> bool {
            match classes {
                Value::Class(class) => exception.class().is_subclass(class),
                Value::Tuple(classes) => classes.iter().any(|class| matches(exception, class)),
                _ => false,
            }
        }
        for (index, handler) in handlers.iter().enumerate() {
            if let Some(class) = &handler.class
                && !matches(exception, &self.eval(class)?)
            {
                continue;
            }
            if let Some(target) = &handler.target {
                self.assign(target, exception.value().clone())?;
            }
            return Ok(index);
        }
        Err(exception.clone().into())
    }

    fn try_finally(&mut self, body: &[Stmt], finally: &[Stmt]) -> Completion {
        const BODY: usize = 0;
        const FINALLY: usize = 1;
        let mut point = self.recall();
        if point.step == BODY {
            let pending = match self.part(BODY, body) {
                Err(Unwind::Yield) => return Err(Unwind::Yield),
                Err(Unwind::Raise(timeout)) if timeout.is_timeout() => return Err(timeout.into()),
                flow => flow.err(),
            };
            point = ResumePoint { step: FINALLY, value: std::mem::take(&mut self.result), pending };
        }
        let flow = self.block(finally);
        match flow {
            Ok(()) => {
                self.result = point.value;
                return point.pending.map_or(Ok(()), Err);
            }
            Err(Unwind::Yield) => self.suspension.points.push(point),
            Err(_) => {}
        }
        flow
    }

    fn with(&mut self, manager: &Expr, target: Option<&Expr>, body: &[Stmt]) -> Completion {
        const ENTER: usize = 0;
        const BODY: usize = 1;
        let ResumePoint { step, value: mut exit, .. } = self.recall();
        let mut flow = Ok(());
        if step == ENTER {
            let manager = self.eval(manager);
            let manager = self.recording(manager, ENTER, &Value::None)?;
            exit = self.vm.get_attr(&manager, "__exit__")?;
            let entered = self.vm.call_method(&manager, "__enter__", &[])?;
            if let Some(target) = target {
                flow = self.without_yield(|this| this.assign(target, entered));
            }
        }
        let flow = flow.and_then(|()| self.block(body));
        match &flow {
            Err(Unwind::Yield) => return self.recording(flow, BODY, &exit),
            Err(Unwind::Raise(exception)) if exception.is_timeout() => {}
            Err(Unwind::Raise(exception)) => {
                self.vm.stack.handling = Some(exception.clone());
                let info =
                    [Value::Class(exception.class()), exception.value().clone(), Value::None];
                let swallow = self.vm.call(&exit, &info)?;
                if self.vm.truth(&swallow)? {
                    return Ok(());
                }
            }
            _ => drop(self.vm.call(&exit, &[Value::None, Value::None, Value::None])?),
        }
        flow
    }
}
