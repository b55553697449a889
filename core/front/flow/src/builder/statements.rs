//! Statements, other than loops, `raise`, `try` and `with`.

use kindling_load::ImportRequest;
use kindling_syntax::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind, Variable};

use super::*;

const KEEP_STATE_IN_AN_INSTANCE: &str =
    "keep what changes in an attribute of an instance: `state = State()` at import time, then";

/// An attribute, an item or a slice, with its parts evaluated.
pub enum Lvalue {
    Attribute(Operand, Name),
    Item(Operand, Operand),
    Slice([Operand; 3]),
}

impl GraphBuilder<'_> {
    /// Builds a block of statements. Afterwards `self.span` is the enclosing statement's again.
    pub(super) fn statements(&mut self, body: &[Stmt]) -> Flow<()> {
        let outer = self.span;
        self.last_join = None;
        let flow = body.iter().try_for_each(|stmt| self.statement(stmt));
        self.span = outer;
        flow
    }

    fn statement(&mut self, stmt: &Stmt) -> Flow<()> {
        let span = stmt.span;
        self.span = span;
        let last_join = self.last_join.take();
        match &stmt.kind {
            StmtKind::Expr(value) => {
                self.note_append(value);
                self.note_merge_point(value);
                self.expr(value).map(drop)
            }
            StmtKind::Assign { targets, value } => self.assignment(targets, value),
            StmtKind::AugAssign { target, op, value } => {
                self.augmented_assignment(target, *op, value)
            }
            StmtKind::Delete(targets) => targets.iter().try_for_each(|target| self.delete(target)),
            StmtKind::Print { dest, values, newline } => {
                self.print_statement(dest.as_deref(), values, *newline)
            }
            StmtKind::Pass | StmtKind::Global(_) => Ok(()),
            StmtKind::Break => Err(self.leave(Leave::Break, NONE)),
            StmtKind::Continue => Err(self.leave(Leave::Continue, NONE)),
            StmtKind::Return(value) => {
                let value = self.optional(value.as_ref())?;
                Err(self.leave(Leave::Return, value))
            }
            StmtKind::Raise(parts) => self.raise(parts),
            StmtKind::Assert { test, message } => self.assert(test, message.as_deref()),
            StmtKind::If { branches, orelse } => self.if_statement(branches, orelse, last_join),
            StmtKind::While { test, body, orelse } => self.while_statement(test, body, orelse),
            StmtKind::For { target, iterable, body, orelse } => self.gather(|builder| {
                let body = &mut |builder: &mut Self| builder.statements(body);
                builder.for_loop(span.start, target, iterable, body, orelse, None)
            }),
            StmtKind::TryExcept { body, handlers, orelse } => {
                self.try_except(body, handlers, orelse)
            }
            StmtKind::TryFinally { body, finally } => self.with_cleanup(
                |builder| builder.statements(body),
                |builder, _| builder.statements(finally),
            ),
            StmtKind::With { manager, target, body } => {
                self.with_statement(manager, target.as_deref(), body)
            }
            StmtKind::Import { path, target, aliased } => {
                let mut module = self.import(0, path)?;
                if !aliased && path.len() > 1 {
                    module = self.import(0, &path[..1])?;
                }
                self.store(*target, Operand::Const(module), span)
            }
            StmtKind::ImportFrom { level, path, names } => {
                let module = self.import(*level, path)?;
                names.iter().try_for_each(|imported| {
                    let found =
                        self.vm.importer().import_from(path, &module, imported.name, imported.span);
                    let value = self.imported(found, imported.span)?;
                    self.store(imported.target, Operand::Const(value), imported.span)
                })
            }
            StmtKind::ImportStar { .. } => self.refuse_with_help(
                span,
                "`import *` can't be used at run time",
                "move it to the top of the module",
            ),
            StmtKind::Exec { .. } => {
                let help =
                    "`exec` a definition at import time, and call the function that it makes";
                self.refuse_with_help(span, "`exec` can't be used at run time", help)
            }
        }
    }

    fn if_statement(
        &mut self,
        branches: &[(Expr, Vec<Stmt>)],
        orelse: &[Stmt],
        mut last_join: Option<Join>,
    ) -> Flow<()> {
        let mut ends = Vec::new();
        let mut remaining = vec![self.suspend(NONE)];
        for (test, body) in branches {
            if self.join(std::mem::take(&mut remaining), test.span).is_err() {
                break;
            }
            let outcomes = last_join.take().and_then(|join| self.test_flag(test, join));
            let outcomes = outcomes.unwrap_or_else(|| self.test(test));
            self.arm(outcomes.yes, &mut ends, |builder| builder.statements(body).map(|()| NONE));
            remaining = outcomes.no;
        }
        self.arm(remaining, &mut ends, |builder| builder.statements(orelse).map(|()| NONE));
        self.join(ends, self.span).map(drop)
    }

    fn import(&mut self, level: u32, path: &[Name]) -> Flow<Value> {
        let modules = self.vm.importer().import_path(ImportRequest {
            globals: &self.function.globals,
            span: self.span,
            level,
            is_implicitly_relative: !self.function.code.scope.future.absolute_import,
            path,
        });
        self.imported(modules.map(|(_, last)| last), self.span)
    }

    /// The result of an import. A failure raises at run time if the function catches `ImportError`,
    /// and is refused otherwise.
    fn imported(&mut self, outcome: kindling_load::Result, span: Span) -> Flow<Value> {
        match outcome {
            Err(error) if error.is(Type::ImportError) && self.is_caught(Type::ImportError) => {
                Err(self.leave(Leave::Raise, Operand::Const(error.value().clone())))
            }
            _ => self.require(outcome, span),
        }
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Flow<()> {
        // `a, b = b, a` needs no tuple.
        if let ([Expr { kind: ExprKind::Tuple(targets), .. }], ExprKind::Tuple(items)) =
            (targets, &value.kind)
            && targets.len() == items.len()
        {
            let items = self.exprs(items)?;
            return targets
                .iter()
                .zip(items)
                .try_for_each(|(target, item)| self.assign(target, item));
        }
        let result = self.expr(value)?;
        targets.iter().try_for_each(|target| self.assign(target, result.clone()))?;
        if let [target] = targets {
            self.note_empty_list(target, value);
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &Expr, value: Operand) -> Flow<()> {
        match &target.kind {
            ExprKind::Variable(variable) => self.store(*variable, value, target.span),
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                let items = self.unpack(value, targets, target.span);
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item))
            }
            // `object.__dict__[name] = value`: how a `__setattr__` stores without calling itself.
            ExprKind::Subscript(dict, name)
                if let ExprKind::Attribute(object, attribute) = &dict.kind
                    && *attribute == "__dict__" =>
            {
                let args = [self.expr(object)?, self.expr(name)?, value];
                let object = self.builtin_class(Type::Object);
                let store = self.vm.get_attr(&object, SpecialMethod::SetAttr.name());
                let store = self.require(store, target.span)?;
                self.emit_call(Operand::Const(store), args, target.span);
                Ok(())
            }
            _ => {
                let place = self.place(target)?;
                self.write(place, value, target.span)
            }
        }
    }

    fn unpack(&mut self, mut sequence: Operand, targets: &[Expr], span: Span) -> Vec<Operand> {
        if sequence
            .as_const()
            .and_then(Value::as_sequence)
            .is_none_or(|items| items.len() != targets.len())
        {
            sequence = self.emit(Op::Unpack(targets.len() as u32), [sequence], span);
        }
        let item = |(index, target): (usize, &Expr)| {
            self.get_item(sequence.clone(), Operand::Const(index.into()), target.span)
        };
        targets.iter().enumerate().map(item).collect()
    }

    fn augmented_assignment(&mut self, target: &Expr, op: BinaryOp, value: &Expr) -> Flow<()> {
        let span = self.span;
        let update = |builder: &mut Self, old| {
            let value = builder.expr(value)?;
            Ok(builder.binary(Op::InPlace, op, old, value, span))
        };
        if let ExprKind::Variable(variable) = target.kind {
            let old = self.load(variable, target.span)?;
            let new = update(self, old)?;
            return self.store(variable, new, target.span);
        }
        let place = self.place(target)?;
        let old = self.read(&place, target.span)?;
        let new = update(self, old)?;
        self.write(place, new, target.span)
    }

    fn delete(&mut self, target: &Expr) -> Flow<()> {
        let span = target.span;
        match &target.kind {
            ExprKind::Variable(variable) => {
                let slot = self.assignable_slot(*variable, span)?;
                self.unbind(slot);
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                return targets.iter().try_for_each(|target| self.delete(target));
            }
            _ => match self.place(target)? {
                Lvalue::Item(object, index) => _ = self.emit(Op::DelItem, [object, index], span),
                Lvalue::Slice(parts) => _ = self.emit(Op::DelSlice, parts, span),
                Lvalue::Attribute(..) => {
                    return self.refuse_with_help(
                        span,
                        "an attribute can't be deleted at run time",
                        "set it to `None`",
                    );
                }
            },
        }
        Ok(())
    }

    fn store(&mut self, variable: Variable, value: Operand, span: Span) -> Flow<()> {
        let slot = self.assignable_slot(variable, span)?;
        self.bind(slot, value);
        Ok(())
    }

    fn assignable_slot(&mut self, variable: Variable, span: Span) -> Flow<usize> {
        self.slot_of(variable)
            .map_or_else(|| self.refuse_store("the global", variable.name, span), Ok)
    }

    fn refuse_store<T>(&mut self, what: &str, name: Name, span: Span) -> Flow<T> {
        let message = format!("{what} `{name}` is a constant at run time, and can't be assigned");
        self.refuse_with_help(
            span,
            message,
            format!("{KEEP_STATE_IN_AN_INSTANCE} `state.{name} = ...`"),
        )
    }

    pub(super) fn place(&mut self, target: &Expr) -> Flow<Lvalue> {
        let (object, index) = match &target.kind {
            ExprKind::Attribute(object, name) => {
                return Ok(Lvalue::Attribute(self.expr(object)?, *name));
            }
            ExprKind::Subscript(object, index) => (self.expr(object)?, index),
            _ => unreachable!("the parser admits no other target"),
        };
        let ExprKind::Slice(slice) = &index.kind else {
            return Ok(Lvalue::Item(object, self.expr(index)?));
        };
        let (start, stop) =
            (self.optional(slice.start.as_ref())?, self.optional(slice.stop.as_ref())?);
        match self.optional(slice.step.as_ref())? {
            Operand::Const(Value::None | Value::Int(1)) => Ok(Lvalue::Slice([object, start, stop])),
            _ => {
                let help =
                    "loop over `range(start, stop, step)`, or copy a list and `reverse()` it";
                self.refuse_with_help(index.span, "a slice can't have a step at run time", help)
            }
        }
    }

    pub(super) fn read(&mut self, place: &Lvalue, span: Span) -> Flow {
        match place {
            Lvalue::Attribute(object, name) => self.get_attr(object.clone(), *name, span),
            Lvalue::Item(object, index) => Ok(self.get_item(object.clone(), index.clone(), span)),
            Lvalue::Slice(parts) => Ok(self.get_slice(parts.clone(), span)),
        }
    }

    pub(super) fn write(&mut self, place: Lvalue, value: Operand, span: Span) -> Flow<()> {
        match place {
            Lvalue::Attribute(Operand::Const(Value::Module(_)), name) => {
                return self.refuse_store("the global", name, span);
            }
            Lvalue::Attribute(Operand::Const(Value::Class(_)), name) => {
                return self.refuse_store("the class attribute", name, span);
            }
            Lvalue::Attribute(Operand::Const(object), name) if self.is_frozen(&object) => {
                return self.refuse_store(
                    "since its object has `_freeze_`, the attribute",
                    name,
                    span,
                );
            }
            Lvalue::Attribute(object, name) => self.emit(Op::SetAttr(name), [object, value], span),
            Lvalue::Item(object, index) => self.emit(Op::SetItem, [object, index, value], span),
            Lvalue::Slice(parts) => self.emit(Op::SetSlice, parts.into_iter().chain([value]), span),
        };
        Ok(())
    }
}
