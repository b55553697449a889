//! Statements.

use kindling_syntax::ast::{Expr, ExprKind, Handler, Stmt, StmtKind};

use super::{Completion, Evaluator, Unwind};
use crate::protocols::print::{print_item, print_text};
use crate::{Exception, Result, Type, Value};

impl Evaluator<'_> {
    /// Where the current statement resumes: at its start, unless a generator is being resumed.
    #[inline(always)]
    fn recall(&mut self) -> usize {
        self.suspension.steps.pop().unwrap_or(0)
    }

    /// Records the step to resume at, if `unwind` is a `yield` on its way out.
    #[inline(always)]
    fn record(&mut self, unwind: Unwind, step: usize) -> Unwind {
        if let Unwind::Yield = unwind {
            self.suspension.steps.push(step);
        }
        unwind
    }

    /// Passes a `yield` on from a step that needs `held` to go on.
    #[inline(always)]
    fn hold(&mut self, step: usize, held: Value) -> Completion {
        self.suspension.held.push(held);
        Err(self.record(Unwind::Yield, step))
    }

    /// Passes on the outcome of one step of a statement.
    #[inline(always)]
    fn recording<T>(
        &mut self,
        flow: std::result::Result<T, impl Into<Unwind>>,
        step: usize,
    ) -> Completion<T> {
        flow.map_err(|unwind| self.record(unwind.into(), step))
    }

    #[inline(always)]
    fn part(&mut self, step: usize, body: &[Stmt]) -> Completion {
        let flow = if body.is_empty() { Ok(()) } else { self.block(body) };
        self.recording(flow, step)
    }

    #[inline]
    fn forget_operands(&mut self) {
        if self.can_yield && !self.suspension.is_resuming {
            self.suspension.log.clear();
        }
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, statement: &Stmt) {
        self.frame.position.set(statement.span);
        self.can_yield = statement.yields > 0;
        self.other_comprehensions = statement.list_comprehensions;
        self.forget_operands();
    }

    pub(super) fn block(&mut self, body: &[Stmt]) -> Completion {
        let first = self.recall();
        for (step, statement) in body.iter().enumerate().skip(first) {
            let outer = (self.can_yield, self.other_comprehensions);
            self.begin(statement);
            let flow = self.statement(statement);
            (self.can_yield, self.other_comprehensions) = outer;
            if let Err(unwind) = flow {
                if let Unwind::Raise(exception) = &unwind {
                    exception.passes(self.frame, statement.span);
                }
                return Err(self.record(unwind, step));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn statement(&mut self, statement: &Stmt) -> Completion {
        match &statement.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Yield(value), .. }) if statement.yields == 1 => {
                self.yield_statement(value.as_deref())
            }
            StmtKind::Expr(value) => Ok(self.with_value(value, |_, _| Ok(()))?),
            StmtKind::Assign { targets, value } => Ok(self.assignment(targets, value)?),
            StmtKind::AugAssign { target, op, value } => Ok(self.augment(target, *op, value)?),
            StmtKind::If { branches, orelse } => self.branch(branches, orelse),
            StmtKind::For { target, iterable, body, orelse } => {
                self.for_loop(target, iterable, body, orelse)
            }
            _ => self.rarer_statement(statement),
        }
    }

    #[inline(never)]
    fn rarer_statement(&mut self, statement: &Stmt) -> Completion {
        match &statement.kind {
            StmtKind::Delete(targets) => {
                Ok(targets.iter().try_for_each(|target| self.delete(target))?)
            }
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
            StmtKind::While { test, body, orelse } => self.while_loop(test, body, orelse),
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
            _ => unreachable!("`statement` has the other kinds"),
        }
    }

    /// With nothing else to do on the way back in, the commonest `yield` needs no log.
    #[inline(never)]
    fn yield_statement(&mut self, value: Option<&Expr>) -> Completion {
        if std::mem::take(&mut self.suspension.is_resuming) {
            if self.suspension.incoming.is_some() {
                self.suspension.incoming.take().transpose()?;
            }
            return Ok(());
        }
        self.result = self.without_yield(|this| this.eval_or_none(value))?;
        Err(Unwind::Yield)
    }

    #[inline(never)]
    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Result<()> {
        match &self.fetch(value) {
            Ok(value) => targets.iter().try_for_each(|target| self.assign(target, value)),
            Err(exception) => Err(self.leaving(value, exception)),
        }
    }

    fn print(&mut self, dest: &Option<Box<Expr>>, values: &[Expr], newline: bool) -> Completion {
        let first = self.recall();
        let dest = self.eval_or_none(dest.as_deref());
        let dest = self.recording(dest, 0)?;
        for (step, value) in values.iter().enumerate().skip(first) {
            let value = self.eval(value);
            let value = self.recording(value, step)?;
            print_item(self.vm, &dest, &value)?;
        }
        if newline {
            print_text(self.vm, &dest, b"\n", false)?;
        }
        Ok(())
    }

    fn raise(&mut self, operands: &[Expr]) -> Completion {
        if let [raised] = operands {
            let instantiate =
                |this: &mut Self, raised: &_| this.vm.instantiate_exception(raised, &Value::None);
            return Err(Unwind::Raise(self.with_value(raised, instantiate)?));
        }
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
    #[inline(never)]
    fn branch(&mut self, branches: &[(Expr, Vec<Stmt>)], orelse: &[Stmt]) -> Completion {
        let from = self.recall();
        for (index, (test, body)) in branches.iter().enumerate().skip(from / 2) {
            let taken = from == 2 * index + 1 || {
                let taken = self.test(test);
                self.recording(taken, 2 * index)?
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
        let mut step = self.recall();
        while step != ELSE {
            if step == TEST {
                self.vm.tick()?;
                self.forget_operands();
                let again = self.test(test);
                if !self.recording(again, TEST)? {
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

    #[inline(never)]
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
        let mut step = self.recall();
        let iterator = match step {
            NEXT => {
                let iterator = self.with_value(iterable, |this, it| this.vm.iter(it));
                self.recording(iterator, NEXT)?
            }
            BODY => self.suspension.held.pop().unwrap_or_default(),
            _ => Value::None,
        };
        while step != ELSE {
            if step == NEXT && !self.without_yield(|this| this.assign_next(target, &iterator))? {
                break;
            }
            match self.block(body) {
                Ok(()) | Err(Unwind::Continue) => step = NEXT,
                Err(Unwind::Break) => return Ok(()),
                Err(Unwind::Yield) => return self.hold(BODY, iterator),
                leaving => return leaving,
            }
        }
        self.part(ELSE, orelse)
    }

    fn try_except(&mut self, body: &[Stmt], handlers: &[Handler], orelse: &[Stmt]) -> Completion {
        const BODY: usize = 0;
        const ELSE: usize = 1;
        const HANDLERS: usize = 2;
        let (index, exception) = match self.recall() {
            ELSE => return self.part(ELSE, orelse),
            step @ HANDLERS..
                if let Some(Some(Unwind::Raise(caught))) = self.suspension.pending.pop() =>
            {
                (step - HANDLERS, caught)
            }
            _ => match self.with_fallback(body, handlers, |this| this.part(BODY, body)) {
                Ok(()) => return self.part(ELSE, orelse),
                Err(Unwind::Raise(exception)) if !exception.is_timeout() => {
                    (self.without_yield(|this| this.catch(handlers, &exception))?, exception)
                }
                leaving => return leaving,
            },
        };
        self.vm.stack.handling = Some(exception.clone());
        let flow = self.part(HANDLERS + index, &handlers[index].body);
        if let Err(Unwind::Yield) = flow {
            self.suspension.pending.push(Some(Unwind::Raise(exception)));
        }
        flow
    }

    /// Finds the handler of an exception and binds its target, or raises the exception again.
    fn catch(&mut self, handlers: &[Handler], exception: &Exception) -> Result<usize> {
        fn matches(exception: &Exception, classes: &Value) -> bool {
            match classes {
                Value::Class(class) => exception.class().is_subclass(class),
                Value::Tuple(classes) => classes.iter().any(|class| matches(exception, class)),
                _ => false,
            }
        }
        for (index, handler) in handlers.iter().enumerate() {
            if let Some(class) = &handler.class
                && !self.with_value(class, |_, classes| Ok(matches(exception, classes)))?
            {
                continue;
            }
            if let Some(target) = &handler.target {
                self.assign(target, exception.value())?;
            }
            return Ok(index);
        }
        Err(exception.clone())
    }

    fn try_finally(&mut self, body: &[Stmt], finally: &[Stmt]) -> Completion {
        const BODY: usize = 0;
        const FINALLY: usize = 1;
        let (pending, result) = if self.recall() == BODY {
            let pending = match self.part(BODY, body) {
                Err(Unwind::Yield) => return Err(Unwind::Yield),
                Err(Unwind::Raise(timeout)) if timeout.is_timeout() => return Err(timeout.into()),
                flow => flow.err(),
            };
            (pending, std::mem::take(&mut self.result))
        } else {
            (
                self.suspension.pending.pop().flatten(),
                self.suspension.held.pop().unwrap_or_default(),
            )
        };
        match self.block(finally) {
            Ok(()) => {
                self.result = result;
                pending.map_or(Ok(()), Err)
            }
            Err(Unwind::Yield) => {
                self.suspension.pending.push(pending);
                self.hold(FINALLY, result)
            }
            leaving => leaving,
        }
    }

    fn with(&mut self, manager: &Expr, target: Option<&Expr>, body: &[Stmt]) -> Completion {
        const ENTER: usize = 0;
        const BODY: usize = 1;
        let mut flow = Ok(());
        let exit;
        if self.recall() == BODY {
            exit = self.suspension.held.pop().unwrap_or_default();
        } else {
            let manager = self.eval(manager);
            let manager = self.recording(manager, ENTER)?;
            exit = self.vm.get_attr(&manager, "__exit__")?;
            let entered = self.vm.call_method(&manager, "__enter__", &[])?;
            if let Some(target) = target {
                flow =
                    self.without_yield(|this| this.assign(target, &entered)).map_err(Unwind::from);
            }
        }
        let flow = flow.and_then(|()| self.block(body));
        match &flow {
            Err(Unwind::Yield) => return self.hold(BODY, exit),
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
