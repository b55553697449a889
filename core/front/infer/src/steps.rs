//! Building blocks of the typing rules: each appends steps to the current path.

use std::rc::Rc;

use kindling_ir::{Fault, Op, Prim};
use kindling_source::Span;

use crate::calls::Arguments;
use crate::errors::Place;
use crate::typed::{Action, Case, End, Operand, Operands, Path, Slot, Step};
use crate::types::{Kind, PartsId, Type};
use crate::{Inference, Outcome, Stop};

impl Inference<'_> {
    pub(crate) fn emit(&mut self, action: Action, args: &[Operand], ty: Type) -> Outcome {
        self.uses_unicode |= ty.kind.is_unicode();
        let result = self.here.new_slot(ty);
        let (slot, span) = (result.slot.unwrap_or(Slot(0)), self.here.span);
        self.here.steps.push(Step { action, args: args.into(), result: slot, ty, span });
        if ty.is_never() { Err(Stop::Never) } else { Ok(result) }
    }

    pub(crate) fn effect(&mut self, action: Action, args: &[Operand]) -> Outcome {
        self.emit(action, args, Type::NONE)
    }

    pub(crate) fn allocate(&mut self, action: Action, args: &[Operand], ty: Type) -> Outcome {
        let exception = self.prebuilt_exception(kindling_load::Type::MemoryError)?;
        self.may_raise(exception.ty);
        self.emit(action, args, ty)
    }

    /// A primitive op, done at once on constants.
    pub(crate) fn prim(&mut self, prim: Prim, args: &[Operand], ty: Type) -> Outcome {
        let bits: Option<smallvec::SmallVec<[u64; 2]>> =
            args.iter().map(|arg| self.types.bits(arg.ty)).collect();
        match bits {
            Some(bits) => {
                let constant = self.scalar(ty.kind, prim.eval(&bits));
                Ok(self.here.new_slot(constant.ty))
            }
            None => self.emit(Action::Op(prim.into()), args, ty),
        }
    }

    pub(crate) fn prim_with(&mut self, prim: Prim, left: Operand, right: i64, ty: Type) -> Outcome {
        let right = self.int(right);
        self.prim(prim, &[left, right], ty)
    }

    pub(crate) fn select(&mut self, test: Operand, yes: Operand, no: Operand, ty: Type) -> Outcome {
        match self.known_bool(test) {
            Some(flag) => Ok(if flag { yes } else { no }),
            None => self.emit(Action::Op(Op::Select), &[test, yes, no], ty),
        }
    }

    /// The same bits as a number or a character of another type.
    pub(crate) fn reinterpret(&mut self, value: Operand, ty: Type) -> Outcome {
        match self.types.bits(value.ty) {
            Some(bits) => Ok(self.scalar(ty.kind, bits)),
            None => self.emit(Action::Copy, &[value], ty),
        }
    }

    /// The value as a number or a string of a wider kind.
    pub(crate) fn convert(&mut self, value: Operand, kind: Kind) -> Outcome {
        if value.ty.kind == kind {
            return Ok(value);
        }
        match (value.ty.kind, self.types.bits(value.ty)) {
            (Kind::Int(from), Some(bits)) if kind == Kind::Float => {
                let number = if from.signed { bits as i64 as f64 } else { bits as f64 };
                Ok(self.scalar(kind, number.to_bits()))
            }
            (from, Some(bits)) if from.is_integer() && kind != Kind::Float => {
                Ok(self.scalar(kind, bits))
            }
            _ => {
                let is_nullable = value.ty.nullable && kind.is_text();
                let ty = Type::of(kind).at(value.ty.origin).nullable(is_nullable);
                let nonneg = ty.nonneg || value.ty.nonneg && kind.is_integer();
                self.emit(Action::Convert, &[value], ty.nonneg(nonneg))
            }
        }
    }

    pub(crate) fn pack(
        &mut self,
        kind: impl FnOnce(PartsId) -> Kind,
        parts: &[Operand],
    ) -> Outcome {
        let types: smallvec::SmallVec<[Type; 4]> = parts.iter().map(|part| part.ty).collect();
        if types.contains(&Type::UNKNOWN) {
            return Ok(Type::UNKNOWN.into());
        }
        let kind = kind(self.types.intern_parts(&types));
        self.emit(Action::Pack, parts, Type::of(kind))
    }

    pub(crate) fn part(&mut self, whole: Operand, index: usize) -> Outcome {
        let Some(parts) = whole.ty.kind.parts() else { return Err(Stop::Never) };
        let ty = self.types.part(parts, index).at(whole.ty.origin);
        if ty.is_known() {
            return Ok(self.here.new_slot(ty));
        }
        let action = if matches!(whole.ty.kind, Kind::Method(..)) {
            Action::Copy
        } else {
            Action::Part(index)
        };
        self.emit(action, &[whole], ty)
    }

    pub(crate) fn all_parts(&mut self, whole: Operand) -> Outcome<Operands> {
        let count = whole.ty.kind.parts().map_or(0, |parts| self.types.parts(parts).len());
        (0..count).map(|index| self.part(whole, index)).collect()
    }

    /// Builds a path apart from the current one. What it narrows does not hold afterwards.
    pub(crate) fn path(&mut self, build: impl FnOnce(&mut Self) -> Outcome<End>) -> Outcome<Path> {
        let (first, narrowed) = (self.here.steps.len(), self.here.narrowed.len());
        let end = build(self);
        let steps = self.here.steps.split_off(first);
        self.here.narrowed.truncate(narrowed);
        match end {
            Ok(end) => Ok(Path { steps, end, span: self.here.span }),
            Err(Stop::Never) => Ok(Path { steps, end: End::Unreachable, span: self.here.span }),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn branch(
        &mut self,
        test: Operand,
        yes: impl FnOnce(&mut Self) -> Outcome<End>,
        no: impl FnOnce(&mut Self) -> Outcome<End>,
    ) -> Outcome<End> {
        match self.known_bool(test) {
            Some(true) => self.assume(test, true).and_then(|()| yes(self)),
            Some(false) => self.assume(test, false).and_then(|()| no(self)),
            None => {
                let yes = self.path(|this| this.assume(test, true).and_then(|()| yes(this)))?;
                let no = self.path(|this| this.assume(test, false).and_then(|()| no(this)))?;
                Ok(End::Branch(test, Box::new([yes, no])))
            }
        }
    }

    /// `yes() if test else no()`.
    pub(crate) fn conditional(
        &mut self,
        test: Operand,
        yes: impl FnOnce(&mut Self) -> Outcome,
        no: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        match self.known_bool(test) {
            Some(true) => yes(self),
            Some(false) => no(self),
            None => {
                let yes = self.path(|this| yes(this).map(End::Yield))?;
                let no = self.path(|this| no(this).map(End::Yield))?;
                let ty = self.join_yields([&yes, &no].into_iter());
                self.emit(Action::If(Box::new([yes, no])), &[test], ty)
            }
        }
    }

    fn join_yields<'p>(&mut self, paths: impl Iterator<Item = &'p Path>) -> Type {
        // `source` is the path that gave the type its kind.
        let (mut ty, mut source) = (Type::NEVER, None);
        for path in paths {
            let End::Yield(value) = &path.end else { continue };
            let joined = self.join(ty, value.ty).unwrap_or_else(|mut conflict| {
                for (ty, path) in [(&mut conflict.0, source), (&mut conflict.1, Some(path))] {
                    ty.origin = path.and_then(|path| self.returned_at(path)).unwrap_or(ty.origin);
                }
                self.report_conflict(&conflict, Place::Alternatives);
                Type::UNKNOWN
            });
            if matches!(ty.kind, Kind::Never | Kind::None) {
                source = Some(path);
            }
            ty = joined;
        }
        ty
    }

    /// The `return` that gives a path its value, if the path ends in a call.
    fn returned_at(&self, path: &Path) -> Option<Span> {
        let callee = &self.bodies[path.steps.last()?.action.callee()?];
        let returns = callee.blocks.iter().filter_map(|block| match block.path.end {
            End::Return(value) => Some((value.ty.kind == Kind::None, block.path.span)),
            _ => None,
        });
        returns.min().map(|(_, span)| span)
    }

    /// Does for each group of keys what `case` says, and at run time what the selector picks. The
    /// cases may use no slot but those of `inputs`.
    pub(crate) fn dispatch<T>(
        &mut self,
        selector: impl FnOnce(&mut Self) -> Outcome,
        inputs: &[Operand],
        mut groups: Vec<(Rc<[Type]>, T)>,
        mut case: impl FnMut(&mut Self, T) -> Outcome,
    ) -> Outcome {
        if groups.len() <= 1 {
            return case(self, groups.pop().ok_or(Stop::Never)?.1);
        }
        let mut args = vec![selector(self)?];
        args.extend(inputs);
        let mut cases = Vec::with_capacity(groups.len());
        for (keys, detail) in groups {
            let path = self.path(|this| case(this, detail).map(End::Yield))?;
            cases.push(Case { keys, path });
        }
        let ty = self.join_yields(cases.iter().map(|case| &case.path));
        self.emit(Action::Dispatch(cases), &args, ty)
    }

    /// Dispatches on each value that a bool or a choice can have.
    pub(crate) fn for_each_value(
        &mut self,
        selector: Operand,
        inputs: &[Operand],
        case: impl FnMut(&mut Self, Operand) -> Outcome,
    ) -> Outcome {
        let mut keys = match selector.ty.kind {
            _ if selector.ty.is_known() => vec![selector.ty],
            Kind::Choice(set) => {
                self.types.members(set).iter().map(|&one| self.types.choice(&[one])).collect()
            }
            _ => vec![self.bool(false).ty, self.bool(true).ty],
        };
        keys.extend((selector.ty.nullable && !selector.ty.is_known()).then_some(Type::NONE));
        let groups = keys.into_iter().map(|key| ([key].into(), key.at(selector.ty.origin).into()));
        self.dispatch(|_| Ok(selector), inputs, groups.collect(), case)
    }

    pub(crate) fn may_raise(&mut self, exception: Type) {
        self.here.raised = self.join(self.here.raised, exception).unwrap_or(Type::UNKNOWN);
    }

    pub(crate) fn may_raise_anything(&mut self) {
        self.here.raised =
            Type::of(Kind::Instance(self.builtin_class(kindling_load::Type::BaseException)));
    }

    pub(crate) fn raise_if(
        &mut self,
        condition: Operand,
        exception: kindling_load::Type,
    ) -> Outcome<()> {
        if self.known_bool(condition) == Some(false) {
            return Ok(());
        }
        let exception = self.prebuilt_exception(exception)?;
        self.may_raise(exception.ty);
        let paths = [End::Raise(exception), End::Yield(Type::NONE.into())];
        let paths = paths.map(|end| Path { steps: Vec::new(), end, span: self.here.span });
        self.effect(Action::If(Box::new(paths)), &[condition]).map(drop)
    }

    /// Goes on only if the condition holds. A fault that the source catches is raised.
    pub(crate) fn check(&mut self, fault: Fault, condition: Operand) -> Outcome<()> {
        self.check_with(fault, condition, &[])
    }

    /// The same, with values for the message of a run that stops here.
    pub(crate) fn check_with(
        &mut self,
        fault: Fault,
        condition: Operand,
        details: &[Operand],
    ) -> Outcome<()> {
        let catches = self.here.catches;
        let exception = match fault {
            _ if self.known_bool(condition) == Some(true) => return Ok(()),
            _ if self.here.body().is_some_and(|body| self.bodies[body].raw) => return Ok(()),
            Fault::IndexOutOfRange if catches.index_error => kindling_load::Type::IndexError,
            Fault::DivisionByZero if catches.zero_division_error => {
                kindling_load::Type::ZeroDivisionError
            }
            Fault::BadUnpack | Fault::BadCharacter | Fault::BadSlice if catches.value_error => {
                kindling_load::Type::ValueError
            }
            _ => {
                let args: Operands = [condition].iter().chain(details).copied().collect();
                return self.effect(Action::Op(Op::Check(fault)), &args).map(drop);
            }
        };
        let failed = self.not(condition)?;
        self.raise_if(failed, exception)
    }

    /// Stops the program.
    pub(crate) fn fail<T>(&mut self, fault: Fault) -> Outcome<T> {
        let never = self.bool(false);
        self.effect(Action::Op(Op::Check(fault)), &[never])?;
        Err(Stop::Never)
    }

    /// Checks that the value is not `None`, which then holds for the rest of the path.
    pub(crate) fn present(&mut self, value: Operand) -> Outcome {
        let value = if value.ty.nullable { self.here.refined(value) } else { value };
        if !value.ty.nullable {
            return Ok(value);
        }
        if value.ty.kind == Kind::None {
            return self.fail(Fault::NoneUsed);
        }
        let is_present = self.compare_with_none(value, false)?;
        self.check(Fault::NoneUsed, is_present)?;
        let ty = self.types.without_none(value.ty);
        self.here.narrowed.extend(value.slot.map(|slot| (slot, ty)));
        Ok(Operand { ty, ..value })
    }

    /// An ordinary call of a function of the library.
    pub(crate) fn call_library(
        &mut self,
        module: &'static str,
        name: &'static str,
        args: &[Operand],
    ) -> Outcome {
        let function = self.library(module, name)?;
        self.call_value(&function, &Arguments::from(args))
    }

    /// A call of a list or dict function whose result a typing rule has given.
    pub(crate) fn call_helper(
        &mut self,
        module: &'static str,
        name: &'static str,
        args: &[Operand],
        result: Type,
    ) -> Outcome {
        self.may_raise_anything();
        self.here.incomplete |= !self.settled;
        if !self.settled || args.iter().any(|arg| arg.ty.kind == Kind::Unknown) {
            return self.emit(Action::Copy, &[], result);
        }
        let kindling_load::Value::Function(function) = self.library(module, name)? else {
            return Err(self.error(format!("`{module}.{name}` is not a function")).into());
        };
        let (body, args) = self.enter(&function, &Arguments::from(args), None)?;
        self.emit(Action::Call(body), &args, result)
    }
}
