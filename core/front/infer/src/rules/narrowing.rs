//! Tests of truth, of `None` and of classes, and what their outcome tells of the tested value.

use kindling_ir::{Op, Prim};
use kindling_load::{Class, SpecialMethod};

use crate::classes::declarations::integer_class;
use crate::errors::RuleResult;
use crate::errors::warnings::Warning;
use crate::program::arguments::CallArguments;
use crate::program::dispatches::DispatchUse;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{SetId, Type, TypeKind};

impl Typer<'_> {
    /// `bool(value)`.
    pub(super) fn truth(&mut self, value: Operand) -> RuleResult {
        let is_sized = match value.ty.kind {
            TypeKind::Bool => return Ok(value),
            TypeKind::Int(_) => return self.steps().prim_with(Prim::IntNe, value, 0, Type::BOOL),
            TypeKind::Float => {
                let zero = self.types.scalar(TypeKind::Float, 0);
                return self.steps().prim(Prim::FloatNe, &[value, zero], Type::BOOL);
            }
            TypeKind::Tuple(parts) => {
                return Ok(self.types.bool(!self.types.parts(parts).is_empty()));
            }
            TypeKind::Unknown => return self.steps().emit(Action::Copy, &[], Type::BOOL),
            _ if self.types.is_pointer(value) || self.types.is_wide_integer(value) => {
                return self.call_method_named(value, SpecialMethod::NonZero, &[]);
            }
            kind => kind.is_text() || matches!(kind, TypeKind::List(_) | TypeKind::Dict(_)),
        };
        let is_present = self.steps().compare_with_none(value, false)?;
        if !is_sized {
            self.warn_if_defined(
                value,
                &[SpecialMethod::Len, SpecialMethod::NonZero, SpecialMethod::Bool],
                Warning::IgnoredTruth,
            );
            return Ok(is_present);
        }
        let present = Operand { ty: self.types.without_none(value.ty), ..value };
        let is_filled = |this: &mut Self| {
            let length = this.length_of(present)?;
            this.steps().prim_with(Prim::IntNe, length, 0, Type::BOOL)
        };
        let result = self.conditional(is_present, is_filled, |this| Ok(this.types.bool(false)))?;
        self.here.learn(result, true, value, present.ty);
        Ok(result)
    }

    pub(super) fn is_instance(&mut self, value: Operand, class: Operand) -> RuleResult {
        if let TypeKind::Tuple(_) = class.ty.kind {
            let mut any = self.types.bool(false);
            for class in self.steps().all_parts(class)? {
                let test = self.is_instance(value, class)?;
                any = self.steps().either(any, test)?;
            }
            return Ok(any);
        }
        let class = self.present(class)?;
        let (Some((set, summary)), false) =
            (self.steps().class_set(class.ty), value.ty.kind == TypeKind::Unknown)
        else {
            let what = self.types.describe(class.ty);
            return Err(self.error(format!("`isinstance` needs a class, not {what}")).into());
        };
        let own = match value.ty.kind {
            TypeKind::Instance(own) => self.types.classes[own].object.clone(),
            TypeKind::Choice(_) if !value.ty.is_known() && class.ty.is_known() => {
                return self.use_each_value(
                    value,
                    DispatchUse::IsInstance(class.ty),
                    &CallArguments::default(),
                );
            }
            TypeKind::Choice(_) if !value.ty.is_known() => {
                return self
                    .for_each_value(value, &[class], |this, one| this.is_instance(one, class));
            }
            _ => return self.is_builtin_instance(value, class, set),
        };
        if self.steps().every_class(set, |class| own.is_subclass(class)) {
            return self.steps().compare_with_none(value, false);
        }
        if summary.leaves_tree {
            let is_present = self.steps().compare_with_none(value, false)?;
            let has_base = |this: &mut Self| {
                this.steps().class_of(value).and_then(|own| this.is_subclass(own, class))
            };
            return self.conditional(is_present, has_base, |this| Ok(this.types.bool(false)));
        }
        let narrowed = match self.steps().base_in_tree(summary) {
            Some(base) => self.types.as_instance_of(value.ty, base),
            None => value.ty.nullable(false),
        };
        if !self.types.classes.has_instances(narrowed, self.here.at) {
            return Ok(self.types.bool(false));
        }
        let is_present = self.steps().compare_with_none(value, false)?;
        let in_range = |this: &mut Self| {
            let actual = this.steps().emit(Action::Op(Op::ClassOf), &[value], Type::WORD)?;
            this.steps().emit(Action::IsSubclass, &[actual, class], Type::BOOL)
        };
        let result = self.conditional(is_present, in_range, |this| Ok(this.types.bool(false)))?;
        self.here.learn(result, true, value, narrowed);
        Ok(result)
    }

    /// `isinstance` of a value that is no instance of the program's classes. `set` is that of `class`.
    fn is_builtin_instance(&mut self, value: Operand, class: Operand, set: SetId) -> RuleResult {
        let own = self.prebuilt.class_of(value.ty, &self.types, self.interpreter);
        let matches = |class: &Class| match (value.ty.kind, integer_class(class)) {
            (TypeKind::None, _) => false,
            (kind, Some(integer)) => kind == TypeKind::Int(integer),
            _ => own.as_ref().is_some_and(|own| own.is_subclass(class)),
        };
        match self.steps().every_class(set, |class| !matches(class)) {
            true => Ok(self.types.bool(false)),
            false if class.ty.is_known() => self.steps().compare_with_none(value, false),
            false => Err(self.error("this `isinstance` needs a constant class").into()),
        }
    }

    pub(super) fn is_subclass(&mut self, class: Operand, base: Operand) -> RuleResult {
        let (class, base) = (self.present(class)?, self.present(base)?);
        let (Some(classes), Some((bases, summary))) =
            (self.steps().class_set(class.ty), self.steps().class_set(base.ty))
        else {
            return Err(self.error("`issubclass` needs two classes").into());
        };
        let result = match self.steps().known_subclass_test(classes, bases) {
            Some(outcome) => {
                let constant = self.types.bool(outcome);
                self.here.new_slot(constant.ty)
            }
            None if summary.leaves_tree && class.ty.is_known() => {
                return self.for_each_value(base, &[], |this, base| this.is_subclass(class, base));
            }
            None if summary.leaves_tree => {
                return self
                    .for_each_value(class, &[base], |this, class| this.is_subclass(class, base));
            }
            None => self.steps().emit(Action::IsSubclass, &[class, base], Type::BOOL)?,
        };
        self.steps().learn_class(result, class, base);
        Ok(result)
    }
}
