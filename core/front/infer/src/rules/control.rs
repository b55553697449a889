//! Steps that branch, raise or stop the program.

use kindling_ir::{Fault, Op};
use kindling_load::Type as BuiltinClass;
use kindling_load::rpython::Mark;

use crate::errors::conflicts::JoinPoint;
use crate::errors::{RuleResult, Stuck};
use crate::rules::Typer;
use crate::typed::{Action, Operand, Operands, PathEnd, Slot, TryPaths, TypedPath};
use crate::types::{Type, TypeKind};

impl Typer<'_> {
    /// Builds a path apart from the current one. What it narrows does not hold afterwards.
    pub(super) fn path(
        &mut self,
        build: impl FnOnce(&mut Self) -> RuleResult<PathEnd>,
    ) -> RuleResult<TypedPath> {
        let start = self.here.path_start();
        let end = build(self);
        let steps = self.here.steps.split_off(start.steps);
        self.here.forget_narrowing(start);
        match end {
            Ok(end) => Ok(TypedPath { steps, end, span: self.here.span }),
            Err(Stuck::Never) => {
                Ok(TypedPath { steps, end: PathEnd::Unreachable, span: self.here.span })
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn assume(&mut self, test: Operand, outcome: bool) -> RuleResult<()> {
        self.here.assume(test, outcome, &mut self.types)
    }

    pub(super) fn branch(
        &mut self,
        test: Operand,
        yes: impl FnOnce(&mut Self) -> RuleResult<PathEnd>,
        no: impl FnOnce(&mut Self) -> RuleResult<PathEnd>,
    ) -> RuleResult<PathEnd> {
        match self.types.known_bool(test) {
            Some(true) => self.assume(test, true).and_then(|()| yes(self)),
            Some(false) => self.assume(test, false).and_then(|()| no(self)),
            None => {
                let yes = self.path(|this| this.assume(test, true).and_then(|()| yes(this)))?;
                let no = self.path(|this| this.assume(test, false).and_then(|()| no(this)))?;
                Ok(PathEnd::Branch(test, Box::new([yes, no])))
            }
        }
    }

    /// `yes() if test else no()`.
    pub(super) fn conditional(
        &mut self,
        test: Operand,
        yes: impl FnOnce(&mut Self) -> RuleResult,
        no: impl FnOnce(&mut Self) -> RuleResult,
    ) -> RuleResult {
        match self.types.known_bool(test) {
            Some(true) => yes(self),
            Some(false) => no(self),
            None => {
                let yes = self.path(|this| yes(this).map(PathEnd::Yield))?;
                let no = self.path(|this| no(this).map(PathEnd::Yield))?;
                let ty = self.join_yields([&yes, &no].into_iter());
                self.steps().emit(Action::If(Box::new([yes, no])), &[test], ty)
            }
        }
    }

    pub(super) fn join_yields<'p>(&mut self, paths: impl Iterator<Item = &'p TypedPath>) -> Type {
        // `source` is the path that gave the type its kind.
        let (mut ty, mut source) = (Type::NEVER, None);
        for path in paths {
            let PathEnd::Yield(value) = &path.end else { continue };
            let joined = self.join(ty, value.ty).unwrap_or_else(|mut conflict| {
                for (ty, path) in [(&mut conflict.0, source), (&mut conflict.1, Some(path))] {
                    ty.origin =
                        path.and_then(|path| self.bodies.returned_at(path)).unwrap_or(ty.origin);
                }
                self.report_conflict(&conflict, JoinPoint::Alternatives);
                Type::UNKNOWN
            });
            if matches!(ty.kind, TypeKind::Never | TypeKind::None) {
                source = Some(path);
            }
            ty = joined;
        }
        ty
    }
    /// Runs `risky`, then `normal` on its value or `handler` on what it raises.
    pub(super) fn guarded<T>(
        &mut self,
        risky: impl FnOnce(&mut Self) -> RuleResult<T>,
        normal: impl FnOnce(&mut Self, T) -> RuleResult<PathEnd>,
        handler: impl FnOnce(&mut Self, Operand) -> RuleResult<PathEnd>,
    ) -> RuleResult<PathEnd> {
        let start = self.here.path_start();
        self.here.raised = Type::NEVER;
        let outcome = risky(self);
        let raised = self.here.raised;
        if raised.is_never() || matches!(outcome, Err(Stuck::Error(_) | Stuck::Missing(..))) {
            return normal(self, outcome?);
        }
        let normal = self.path(|this| normal(this, outcome?))?;
        self.here.forget_narrowing(start);
        let exception = self.here.new_slot(raised.at(self.here.span));
        let handler = self.path(|this| handler(this, exception))?;
        let (guarded, exception) =
            (self.here.steps.split_off(start.steps), exception.slot.unwrap_or(Slot(0)));
        Ok(PathEnd::Try(Box::new(TryPaths { guarded, normal, exception, handler })))
    }
    pub(super) fn may_raise(&mut self, exception: Type) {
        self.here.raised = self.join(self.here.raised, exception).unwrap_or(Type::UNKNOWN);
    }

    pub(super) fn may_raise_anything(&mut self) {
        self.here.raised =
            Type::of(TypeKind::Instance(self.builtin_class(BuiltinClass::BaseException)));
    }

    pub(super) fn raise_if(
        &mut self,
        condition: Operand,
        exception: BuiltinClass,
    ) -> RuleResult<()> {
        if self.types.known_bool(condition) == Some(false) {
            return Ok(());
        }
        let exception = self.prebuilt_exception(exception)?;
        self.may_raise(exception.ty);
        let paths = [PathEnd::Raise(exception), PathEnd::Yield(Type::NONE.into())];
        let paths = paths.map(|end| TypedPath { steps: Vec::new(), end, span: self.here.span });
        self.steps().effect(Action::If(Box::new(paths)), &[condition]).map(drop)
    }

    /// Goes on only if the condition holds. A fault that the source catches is raised.
    pub(super) fn check(&mut self, fault: Fault, condition: Operand) -> RuleResult<()> {
        self.check_with(fault, condition, &[])
    }

    /// As [`Self::check`], with values for the message of a run that stops here.
    pub(super) fn check_with(
        &mut self,
        fault: Fault,
        condition: Operand,
        details: &[Operand],
    ) -> RuleResult<()> {
        let catches = self.here.catches;
        let exception = match fault {
            _ if self.types.known_bool(condition) == Some(true) => return Ok(()),
            _ if self.here.body().is_some_and(|body| self.bodies[body].raw) => return Ok(()),
            Fault::IndexOutOfRange if catches.index_error => BuiltinClass::IndexError,
            Fault::DivisionByZero if catches.zero_division_error => BuiltinClass::ZeroDivisionError,
            Fault::BadUnpack | Fault::BadCharacter | Fault::BadSlice if catches.value_error => {
                BuiltinClass::ValueError
            }
            _ if self.is_trusted() => return Ok(()),
            _ => {
                let args: Operands = [condition].iter().chain(details).copied().collect();
                return self.steps().effect(Action::Op(Op::Check(fault)), &args).map(drop);
            }
        };
        let failed = self.steps().not(condition)?;
        self.raise_if(failed, exception)
    }

    fn is_trusted(&self) -> bool {
        let is_marked = |body| Mark::Unchecked.is_set(&self.bodies[body].function.globals);
        !cfg!(debug_assertions) && self.here.body().is_some_and(is_marked)
    }

    /// Stops the program.
    pub(super) fn fail<T>(&mut self, fault: Fault) -> RuleResult<T> {
        let never = self.types.bool(false);
        self.steps().effect(Action::Op(Op::Check(fault)), &[never])?;
        Err(Stuck::Never)
    }

    /// Checks that the value is not `None`, which then holds for the rest of the path.
    pub(super) fn present(&mut self, value: Operand) -> RuleResult {
        let value = if value.ty.nullable { self.here.refined(value) } else { value };
        if !value.ty.nullable {
            return Ok(value);
        }
        if value.ty.kind == TypeKind::None {
            return self.fail(Fault::NoneUsed);
        }
        let is_present = self.steps().compare_with_none(value, false)?;
        self.check(Fault::NoneUsed, is_present)?;
        let ty = self.types.without_none(value.ty);
        self.here.narrow(value, ty);
        Ok(Operand { ty, ..value })
    }

    pub(super) fn allocate(&mut self, action: Action, args: &[Operand], ty: Type) -> RuleResult {
        let exception = self.prebuilt_exception(BuiltinClass::MemoryError)?;
        self.may_raise(exception.ty);
        self.steps().emit(action, args, ty)
    }
}
