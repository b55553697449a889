//! Tests of truth, of `None` and of classes, and what their outcome tells of the tested value.

use kindling_ir::{Op, Prim, Storage};
use kindling_load::{Class, SpecialMethod};

use crate::classes::declarations::integer_class;
use crate::errors::RuleResult;
use crate::errors::warnings::Warning;
use crate::program::arguments::CallArguments;
use crate::program::dispatches::DispatchUse;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::sets::ClassSummary;
use crate::types::{ClassId, ConstId, SetId, Type, TypeKind, Types};

impl Typer<'_> {
    pub(super) fn not(&mut self, test: Operand) -> RuleResult {
        let result = self.prim(Prim::Not, &[test], Type::BOOL)?;
        self.here.learn_opposite(result, test);
        Ok(result)
    }

    /// `bool(value)`.
    pub(super) fn truth(&mut self, value: Operand) -> RuleResult {
        let is_sized = match value.ty.kind {
            TypeKind::Bool => return Ok(value),
            TypeKind::Int(_) => return self.prim_with(Prim::IntNe, value, 0, Type::BOOL),
            TypeKind::Float => {
                let zero = self.types.scalar(TypeKind::Float, 0);
                return self.prim(Prim::FloatNe, &[value, zero], Type::BOOL);
            }
            TypeKind::Tuple(parts) => {
                return Ok(self.types.bool(!self.types.parts(parts).is_empty()));
            }
            TypeKind::Unknown => return self.emit(Action::Copy, &[], Type::BOOL),
            _ if self.types.is_pointer(value) || self.types.is_wide_integer(value) => {
                return self.call_method_named(value, SpecialMethod::NonZero, &[]);
            }
            kind => kind.is_text() || matches!(kind, TypeKind::List(_) | TypeKind::Dict(_)),
        };
        let is_present = self.compare_with_none(value, false)?;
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
            this.prim_with(Prim::IntNe, length, 0, Type::BOOL)
        };
        let result = self.conditional(is_present, is_filled, |this| Ok(this.types.bool(false)))?;
        self.here.learn(result, true, value, present.ty);
        Ok(result)
    }

    /// `value is None`, or its opposite.
    pub(super) fn compare_with_none(&mut self, value: Operand, is_none: bool) -> RuleResult {
        let result = if !value.ty.nullable || value.ty.kind == TypeKind::None {
            let constant = self.types.bool(value.ty.nullable == is_none);
            self.here.new_slot(constant.ty)
        } else {
            let prim = match (self.types.storage(value.ty) == Some(Storage::Ref), is_none) {
                (true, true) => Prim::RefEq,
                (true, false) => Prim::RefNe,
                (false, true) => Prim::WordEq,
                (false, false) => Prim::WordNe,
            };
            self.emit(Action::Op(prim.into()), &[value, value.ty.into()], Type::BOOL)?
        };
        self.here.learn(result, is_none, value, Type::NONE);
        self.here.learn(result, !is_none, value, self.types.without_none(value.ty));
        Ok(result)
    }
    /// `type(instance)`, of one that is not `None`.
    pub(super) fn class_of(&mut self, instance: Operand) -> RuleResult {
        let Types { sets, classes, .. } = &mut self.types;
        let ty = if let (TypeKind::Instance(base), false) =
            (instance.ty.kind, instance.ty.is_known())
            && let Some(subclasses) = sets.subclasses(base, classes)
        {
            Type::of(TypeKind::Choice(subclasses))
        } else {
            let possible = classes.possible(instance.ty, self.here.at);
            let mut members: Vec<_> =
                possible.into_iter().map(|class| classes[class].constant).collect();
            members.sort_unstable();
            if members.is_empty() { Type::NEVER } else { self.types.choice(&members) }
        };
        let class = self.emit(Action::Op(Op::ClassOf), &[instance], ty)?;
        self.here.note_class_of(class, instance);
        Ok(class)
    }

    /// Notes that if `test` holds, `class` is `other` or below it. If `class` is `type(x)`, that narrows `x`.
    pub(super) fn learn_class(&mut self, test: Operand, class: Operand, other: Operand) {
        if let Some(instance) = self.here.instance_behind(class)
            && let Some(base) =
                self.class_set(other.ty).and_then(|(_, summary)| self.base_in_tree(summary))
            && !(class.ty.nullable && other.ty.nullable)
        {
            let ty = self.types.as_instance_of(instance.ty, base);
            self.here.learn(test, true, instance, ty);
        }
    }

    /// The set of a choice that holds nothing but classes.
    pub(super) fn class_set(&mut self, ty: Type) -> Option<(SetId, ClassSummary)> {
        let TypeKind::Choice(set) = ty.kind else { return None };
        Some((set, self.types.sets.class_summary(set, self.here.at)?))
    }

    fn base_in_tree(&self, summary: ClassSummary) -> Option<ClassId> {
        summary.common_base.filter(|&base| !self.types.classes.is_outside_tree(base))
    }

    /// Whether all members pass a test. If so, the block is typed again when there are more.
    pub(super) fn every_member(
        &mut self,
        set: SetId,
        test: impl Fn(&Types, ConstId) -> bool,
    ) -> bool {
        let holds = self.types.sets.members(set).iter().all(|&member| test(&self.types, member));
        if holds {
            self.types.sets.watch(set, self.here.at);
        }
        holds
    }

    fn every_class(&mut self, set: SetId, test: impl Fn(&Class) -> bool) -> bool {
        self.every_member(set, |types, member| {
            types.constant(member).as_class().is_some_and(|class| test(class))
        })
    }

    pub(super) fn is_instance(&mut self, value: Operand, class: Operand) -> RuleResult {
        if let TypeKind::Tuple(_) = class.ty.kind {
            let mut any = self.types.bool(false);
            for class in self.all_parts(class)? {
                let test = self.is_instance(value, class)?;
                any = self.either(any, test)?;
            }
            return Ok(any);
        }
        let class = self.present(class)?;
        let (Some((set, summary)), false) =
            (self.class_set(class.ty), value.ty.kind == TypeKind::Unknown)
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
        if self.every_class(set, |class| own.is_subclass(class)) {
            return self.compare_with_none(value, false);
        }
        if summary.leaves_tree {
            let is_present = self.compare_with_none(value, false)?;
            let has_base =
                |this: &mut Self| this.class_of(value).and_then(|own| this.is_subclass(own, class));
            return self.conditional(is_present, has_base, |this| Ok(this.types.bool(false)));
        }
        let narrowed = match self.base_in_tree(summary) {
            Some(base) => self.types.as_instance_of(value.ty, base),
            None => value.ty.nullable(false),
        };
        if !self.types.classes.has_instances(narrowed, self.here.at) {
            return Ok(self.types.bool(false));
        }
        let is_present = self.compare_with_none(value, false)?;
        let in_range = |this: &mut Self| {
            let actual = this.emit(Action::Op(Op::ClassOf), &[value], Type::WORD)?;
            this.emit(Action::IsSubclass, &[actual, class], Type::BOOL)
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
        match self.every_class(set, |class| !matches(class)) {
            true => Ok(self.types.bool(false)),
            false if class.ty.is_known() => self.compare_with_none(value, false),
            false => Err(self.error("this `isinstance` needs a constant class").into()),
        }
    }

    pub(super) fn is_subclass(&mut self, class: Operand, base: Operand) -> RuleResult {
        let (class, base) = (self.present(class)?, self.present(base)?);
        let (Some(classes), Some((bases, summary))) =
            (self.class_set(class.ty), self.class_set(base.ty))
        else {
            return Err(self.error("`issubclass` needs two classes").into());
        };
        let result = match self.known_subclass_test(classes, bases) {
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
            None => self.emit(Action::IsSubclass, &[class, base], Type::BOOL)?,
        };
        self.learn_class(result, class, base);
        Ok(result)
    }

    /// The outcome of `issubclass`, if it is the same for every class and every base.
    fn known_subclass_test(
        &mut self,
        (set, summary): (SetId, ClassSummary),
        bases: SetId,
    ) -> Option<bool> {
        let Types { sets, classes, .. } = &mut self.types;
        // The tree answers the usual question, about one base, without a look at each class.
        if let [only] = *sets.members(bases)
            && let Some(base) =
                classes.of_constant(only).filter(|&base| !classes.is_outside_tree(base))
        {
            if summary.common_base.is_some_and(|common| classes.is_subclass(common, base)) {
                return Some(true);
            }
            if let Some(top) = sets.base_of_subclasses(set) {
                let may_hold = classes.is_subclass(base, top)
                    && classes.has_instances(Type::of(TypeKind::Instance(base)), self.here.at);
                return (!may_hold).then_some(false);
            }
        }
        let objects = |set| {
            self.types.sets.members(set).iter().filter_map(|&it| self.types.constant(it).as_class())
        };
        let mut outcomes =
            objects(set).flat_map(|class| objects(bases).map(|base| class.is_subclass(base)));
        let first = outcomes.next()?;
        let is_uniform = outcomes.all(|outcome| outcome == first);
        drop(outcomes);
        if is_uniform {
            self.types.sets.watch(set, self.here.at);
            self.types.sets.watch(bases, self.here.at);
        }
        is_uniform.then_some(first)
    }

    pub(super) fn both(&mut self, a: Operand, b: Operand) -> RuleResult {
        match (self.types.known_bool(a), self.types.known_bool(b)) {
            (Some(true), _) | (_, Some(false)) => Ok(b),
            (Some(false), _) | (_, Some(true)) => Ok(a),
            _ => self.prim(Prim::WordAnd, &[a, b], Type::BOOL),
        }
    }

    pub(super) fn either(&mut self, a: Operand, b: Operand) -> RuleResult {
        match (self.types.known_bool(a), self.types.known_bool(b)) {
            (Some(false), _) | (_, Some(true)) => Ok(b),
            (Some(true), _) | (_, Some(false)) => Ok(a),
            _ => self.prim(Prim::WordOr, &[a, b], Type::BOOL),
        }
    }
}
