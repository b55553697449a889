//! Steps that combine tests, or that test for `None` or a class, and the facts that they give.

use kindling_ir::{Op, Prim, Storage};
use kindling_load::Class;

use crate::block::steps::StepWriter;
use crate::errors::RuleResult;
use crate::typed::{Action, Operand};
use crate::types::sets::ClassSummary;
use crate::types::{ClassId, ConstId, SetId, Type, TypeKind, Types};

impl StepWriter<'_> {
    pub fn not(&mut self, test: Operand) -> RuleResult {
        let result = self.prim(Prim::Not, &[test], Type::BOOL)?;
        self.here.learn_opposite(result, test);
        Ok(result)
    }

    pub fn both(&mut self, a: Operand, b: Operand) -> RuleResult {
        match (self.types.known_bool(a), self.types.known_bool(b)) {
            (Some(true), _) | (_, Some(false)) => Ok(b),
            (Some(false), _) | (_, Some(true)) => Ok(a),
            _ => self.prim(Prim::WordAnd, &[a, b], Type::BOOL),
        }
    }

    pub fn either(&mut self, a: Operand, b: Operand) -> RuleResult {
        match (self.types.known_bool(a), self.types.known_bool(b)) {
            (Some(false), _) | (_, Some(true)) => Ok(b),
            (Some(true), _) | (_, Some(false)) => Ok(a),
            _ => self.prim(Prim::WordOr, &[a, b], Type::BOOL),
        }
    }

    /// `value is None`, or its opposite.
    pub fn compare_with_none(&mut self, value: Operand, is_none: bool) -> RuleResult {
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
    pub fn class_of(&mut self, instance: Operand) -> RuleResult {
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
    pub fn learn_class(&mut self, test: Operand, class: Operand, other: Operand) {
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
    pub fn class_set(&mut self, ty: Type) -> Option<(SetId, ClassSummary)> {
        let TypeKind::Choice(set) = ty.kind else { return None };
        Some((set, self.types.sets.class_summary(set, self.here.at)?))
    }

    pub fn base_in_tree(&self, summary: ClassSummary) -> Option<ClassId> {
        summary.common_base.filter(|&base| !self.types.classes.is_outside_tree(base))
    }

    /// Whether all members pass a test. If so, the block is typed again when there are more.
    pub fn every_member(&mut self, set: SetId, test: impl Fn(&Types, ConstId) -> bool) -> bool {
        let holds = self.types.sets.members(set).iter().all(|&member| test(self.types, member));
        if holds {
            self.types.sets.watch(set, self.here.at);
        }
        holds
    }

    pub fn every_class(&mut self, set: SetId, test: impl Fn(&Class) -> bool) -> bool {
        self.every_member(set, |types, member| {
            types.constant(member).as_class().is_some_and(|class| test(class))
        })
    }

    /// The outcome of `issubclass`, if it is the same for every class and every base.
    pub fn known_subclass_test(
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
}
