//! Tests, and what their outcome tells of the values that they test.

use cranelift_entity::EntityRef;
use kindling_ir::{Op, Prim, Storage};
use kindling_load::{Class, Value};

use crate::blocks::Here;
use crate::constants::integer_class;
use crate::typed::{Action, Operand, Site, Slot};
use crate::types::{ClassId, Integer, Kind, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome, Stop};

/// When the bool in `test` is `outcome`, the value in `subject` has this type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Fact {
    test: Slot,
    outcome: bool,
    subject: Slot,
    ty: Type,
}

/// A fact without its type: the test, the subject and the outcome.
type Claim = (Slot, Slot, bool);

impl Fact {
    fn claim(&self) -> Claim {
        (self.test, self.subject, self.outcome)
    }
}

impl Here {
    /// The operand with all that the current path has learnt of it.
    pub fn refined(&self, operand: Operand) -> Operand {
        match self.narrowed.iter().rfind(|&&(slot, _)| Some(slot) == operand.slot) {
            Some(&(_, ty)) => Operand { ty: ty.at(operand.ty.origin), ..operand },
            None => operand,
        }
    }

    pub fn learn(&mut self, test: Operand, outcome: bool, subject: Operand, ty: Type) {
        if let (Some(test), Some(subject)) = (test.slot, subject.slot) {
            self.facts.push(Fact { test, outcome, subject, ty });
        }
    }
}

impl Inference<'_> {
    /// Takes it that a test has this outcome, for the rest of the path.
    pub(crate) fn assume(&mut self, test: Operand, outcome: bool) -> Outcome<()> {
        for index in 0..self.here.facts.len() {
            let fact = self.here.facts[index];
            if Some(fact.test) == test.slot && fact.outcome == outcome {
                let known = self.here.refined(Operand { slot: Some(fact.subject), ty: fact.ty }).ty;
                let ty = if known.nullable { fact.ty } else { self.types.without_none(fact.ty) };
                if ty.is_never() {
                    return Err(Stop::Never);
                }
                self.here.narrowed.push((fact.subject, ty));
            }
        }
        let constant = self.bool(outcome).ty;
        self.here.narrowed.extend(test.slot.map(|slot| (slot, constant)));
        Ok(())
    }

    /// Hands a block the facts that hold on every edge to it. Call this before its parameters grow.
    pub(crate) fn pass_facts(&mut self, site: Site, args: &[Operand]) {
        let places = |slot| (0u32..).zip(args).filter(move |(_, arg)| arg.slot == Some(slot));
        let mut incoming = Vec::new();
        for fact in &self.here.facts {
            for (test, _) in places(fact.test) {
                let moved =
                    |(subject, _)| Fact { test: Slot(test), subject: Slot(subject), ..*fact };
                incoming.extend(places(fact.subject).map(moved));
            }
        }
        let block = site.block.index();
        let Some(params) = &self.bodies[site.body].blocks[block].params else {
            return self.progress[site.body].blocks[block].facts = incoming;
        };
        let old = std::mem::take(&mut self.progress[site.body].blocks[block].facts);
        let mut claims: Vec<_> = old.iter().chain(&incoming).map(Fact::claim).collect();
        // In `a and b`, the edge that skips `b` has a constant, and only the other narrows `a`.
        let pairs = || (0..).map(Slot).zip(params.iter().zip(args));
        for (test, (param, arg)) in pairs().filter(|(_, (param, _))| param.kind == Kind::Bool) {
            if param.constant != arg.ty.constant {
                for (subject, _) in pairs().filter(|&(_, (&param, arg))| param != arg.ty) {
                    claims.extend([(test, subject, false), (test, subject, true)]);
                }
            }
        }
        if claims.is_empty() {
            return;
        }
        claims.sort_by_key(|&(test, subject, outcome)| (test.0, subject.0, outcome));
        claims.dedup();
        let sides = [(&old, params.clone()), (&incoming, args.iter().map(|arg| arg.ty).collect())];
        let merged: Vec<_> =
            claims.into_iter().filter_map(|claim| self.merge_claim(claim, &sides)).collect();
        if merged != old {
            self.wake(site);
        }
        self.progress[site.body].blocks[block].facts = merged;
    }

    /// What holds of a subject on both of two ways into a block, if that is more than its type says.
    fn merge_claim(&mut self, claim: Claim, sides: &[(&Vec<Fact>, Vec<Type>); 2]) -> Option<Fact> {
        let (test, subject, outcome) = claim;
        let [old, new] = sides.each_ref().map(|(facts, types)| {
            let fact = facts.iter().find(|fact| fact.claim() == claim);
            match self.known_bool(types[test.0 as usize].into()) {
                Some(known) if known != outcome => Type::NEVER,
                _ => fact.map_or(types[subject.0 as usize], |fact| fact.ty),
            }
        });
        let [first, second] = sides.each_ref().map(|(_, types)| types[subject.0 as usize]);
        let (ty, whole) = (self.join(old, new).ok()?, self.join(first, second).ok()?);
        let is_stored_alike =
            ty.kind == whole.kind || matches!(ty.kind, Kind::Instance(_) | Kind::None);
        (is_stored_alike && ty != whole).then_some(Fact { test, outcome, subject, ty })
    }

    pub(crate) fn not(&mut self, test: Operand) -> Outcome {
        let result = self.prim(Prim::Not, &[test], Type::BOOL)?;
        for index in 0..self.here.facts.len() {
            let fact = self.here.facts[index];
            if let (true, Some(test)) = (Some(fact.test) == test.slot, result.slot) {
                self.here.facts.push(Fact { test, outcome: !fact.outcome, ..fact });
            }
        }
        Ok(result)
    }

    /// `bool(value)`.
    pub(crate) fn truth(&mut self, value: Operand) -> Outcome {
        let is_sized = match value.ty.kind {
            Kind::Bool => return Ok(value),
            Kind::Int(_) => return self.prim_with(Prim::IntNe, value, 0, Type::BOOL),
            Kind::Float => {
                let zero = self.scalar(Kind::Float, 0);
                return self.prim(Prim::FloatNe, &[value, zero], Type::BOOL);
            }
            Kind::Tuple(parts) => return Ok(self.bool(!self.types.parts(parts).is_empty())),
            Kind::Unknown => return self.emit(Action::Copy, &[], Type::BOOL),
            _ if self.is_pointer(value) || self.is_wide_integer(value) => {
                return self.call_method_named(value, "__nonzero__", &[]);
            }
            kind => kind.is_text() || matches!(kind, Kind::List(_) | Kind::Dict(_)),
        };
        let is_present = self.compare_with_none(value, false)?;
        if !is_sized {
            self.warn_if_defined(
                value,
                &["__len__", "__nonzero__", "__bool__"],
                Warning::IgnoredTruth,
            );
            return Ok(is_present);
        }
        let present = Operand { ty: self.types.without_none(value.ty), ..value };
        let is_filled = |this: &mut Self| {
            let length = this.length_of(present)?;
            this.prim_with(Prim::IntNe, length, 0, Type::BOOL)
        };
        let result = self.conditional(is_present, is_filled, |this| Ok(this.bool(false)))?;
        self.here.learn(result, true, value, present.ty);
        Ok(result)
    }

    /// `value is None`, or its opposite.
    pub(crate) fn compare_with_none(&mut self, value: Operand, is_none: bool) -> Outcome {
        let result = if !value.ty.nullable || value.ty.kind == Kind::None {
            let constant = self.bool(value.ty.nullable == is_none);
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
    pub(crate) fn class_of(&mut self, instance: Operand) -> Outcome {
        let live = self.live_classes(instance.ty).to_vec();
        let mut members: Vec<_> =
            live.iter().map(|&class| self.types.classes[class].constant).collect();
        members.sort();
        let ty = if members.is_empty() { Type::NEVER } else { self.types.choice(&members) };
        let class = self.emit(Action::Op(Op::ClassOf), &[instance], ty)?;
        self.here.classes_of.extend(class.slot.map(|slot| (slot, instance)));
        Ok(class)
    }

    /// Notes that if `test` holds, `class` is `other`: so if one is `type(x)`, that narrows `x`.
    pub(crate) fn learn_class(&mut self, test: Operand, class: Operand, other: Operand) {
        let found = self.here.classes_of.iter().find(|&&(slot, _)| Some(slot) == class.slot);
        if let (Some(&(_, instance)), Some(base)) = (found, self.common_class(other.ty))
            && !(class.ty.nullable && other.ty.nullable)
        {
            let ty = self.as_instance_of(instance.ty, base);
            self.here.learn(test, true, instance, ty);
        }
    }

    /// The classes in a choice that holds nothing else.
    pub(crate) fn classes_in(&self, ty: Type) -> Option<Vec<ClassId>> {
        let Kind::Choice(set) = ty.kind else { return None };
        let class = |&member| self.types.classes.id(self.types.constant(member).as_class()?);
        self.types.members(set).iter().map(class).collect()
    }

    fn common_class(&self, ty: Type) -> Option<ClassId> {
        let classes = self.classes_in(ty)?;
        let common = |base, &class| self.types.classes.common_base(base, class);
        let base = classes.iter().try_fold(*classes.first()?, common);
        base.filter(|&base| !self.types.classes.is_outside_tree(base))
    }

    /// The type of those values that are instances of a class.
    pub(crate) fn as_instance_of(&self, ty: Type, class: ClassId) -> Type {
        let classes = &self.types.classes;
        match ty.kind {
            Kind::Instance(own) if classes.is_subclass(own, class) => ty.nullable(false),
            Kind::Instance(own) if classes.is_subclass(class, own) && ty.constant.is_none() => {
                Type::of(Kind::Instance(class)).at(ty.origin)
            }
            _ => Type::NEVER,
        }
    }

    pub(crate) fn is_instance(&mut self, value: Operand, class: Operand) -> Outcome {
        if let Kind::Tuple(_) = class.ty.kind {
            let mut any = self.bool(false);
            for class in self.all_parts(class)? {
                let test = self.is_instance(value, class)?;
                any = self.either(any, test)?;
            }
            return Ok(any);
        }
        let class = self.present(class)?;
        let (Some(classes), false) = (self.classes_in(class.ty), value.ty.kind == Kind::Unknown)
        else {
            let what = self.describe(class.ty);
            return Err(self.error(format!("`isinstance` needs a class, not {what}")).into());
        };
        if matches!(value.ty.kind, Kind::Choice(_)) && !value.ty.is_known() {
            return self.for_each_value(value, &[class], |this, one| this.is_instance(one, class));
        }
        let Kind::Instance(own) = value.ty.kind else {
            let matches = |&class: &ClassId| {
                self.has_builtin_class(value.ty, &self.types.classes[class].object)
            };
            return match classes.iter().any(matches) {
                true if classes.len() == 1 => self.compare_with_none(value, false),
                true => Err(self.error("this `isinstance` needs a constant class").into()),
                false => Ok(self.bool(false)),
            };
        };
        let object = &self.types.classes[own].object;
        if classes.iter().all(|&class| object.is_subclass(&self.types.classes[class].object)) {
            return self.compare_with_none(value, false);
        }
        if classes.iter().any(|&class| self.types.classes.is_outside_tree(class)) {
            let is_present = self.compare_with_none(value, false)?;
            let has_base =
                |this: &mut Self| this.class_of(value).and_then(|own| this.is_subclass(own, class));
            return self.conditional(is_present, has_base, |this| Ok(this.bool(false)));
        }
        let narrowed = match self.common_class(class.ty) {
            Some(base) => self.as_instance_of(value.ty, base),
            None => value.ty.nullable(false),
        };
        if self.live_classes(narrowed).is_empty() {
            return Ok(self.bool(false));
        }
        let is_present = self.compare_with_none(value, false)?;
        let in_range = |this: &mut Self| {
            let actual = this.emit(Action::Op(Op::ClassOf), &[value], Type::WORD)?;
            this.emit(Action::IsSubclass, &[actual, class], Type::BOOL)
        };
        let result = self.conditional(is_present, in_range, |this| Ok(this.bool(false)))?;
        self.here.learn(result, true, value, narrowed);
        Ok(result)
    }

    pub(crate) fn is_subclass(&mut self, class: Operand, base: Operand) -> Outcome {
        let (class, base) = (self.present(class)?, self.present(base)?);
        let (Some(classes), Some(bases)) = (self.classes_in(class.ty), self.classes_in(base.ty))
        else {
            return Err(self.error("`issubclass` needs two classes").into());
        };
        let object = |&class: &ClassId| &self.types.classes[class].object;
        let pairs = classes.iter().flat_map(|class| bases.iter().map(move |base| (class, base)));
        let mut outcomes = pairs.map(|(class, base)| object(class).is_subclass(object(base)));
        let first = outcomes.next().unwrap_or(false);
        let result = match outcomes.all(|outcome| outcome == first) {
            true => {
                let constant = self.bool(first);
                self.here.new_slot(constant.ty)
            }
            false if bases.iter().any(|&base| self.types.classes.is_outside_tree(base)) => {
                return match class.ty.is_known() {
                    true => {
                        self.for_each_value(base, &[], |this, base| this.is_subclass(class, base))
                    }
                    false => self.for_each_value(class, &[base], |this, class| {
                        this.is_subclass(class, base)
                    }),
                };
            }
            false => self.emit(Action::IsSubclass, &[class, base], Type::BOOL)?,
        };
        self.learn_class(result, class, base);
        Ok(result)
    }

    /// The class of a value that is no instance of the program's classes.
    pub(crate) fn builtin_class_of(&self, ty: Type) -> Option<std::rc::Rc<Class>> {
        let builtin = match ty.kind {
            Kind::None => kindling_load::Type::NoneType,
            Kind::Bool => kindling_load::Type::Bool,
            Kind::Int(Integer::INT) => kindling_load::Type::Int,
            Kind::Int(integer) => return self.integer_classes.get(&integer).cloned(),
            Kind::Float => kindling_load::Type::Float,
            Kind::Char | Kind::Str => kindling_load::Type::Str,
            Kind::UniChar | Kind::Unicode => kindling_load::Type::Unicode,
            Kind::ByteArray => kindling_load::Type::ByteArray,
            Kind::Tuple(_) => kindling_load::Type::Tuple,
            Kind::List(_) => kindling_load::Type::List,
            Kind::Dict(_) => kindling_load::Type::Dict,
            Kind::Method(..) => kindling_load::Type::Method,
            Kind::WeakRef(_) => kindling_load::Type::WeakRef,
            Kind::Choice(set) => {
                let first: &Value = self.types.constant(*self.types.members(set).first()?);
                return Some(self.interpreter.class_of(first));
            }
            _ => return None,
        };
        Some(self.interpreter.class(builtin))
    }

    fn has_builtin_class(&self, ty: Type, class: &Class) -> bool {
        match (ty.kind, integer_class(class)) {
            (Kind::None, _) => false,
            (kind, Some(integer)) => kind == Kind::Int(integer),
            _ => self.builtin_class_of(ty).is_some_and(|own| own.is_subclass(class)),
        }
    }

    pub(crate) fn both(&mut self, a: Operand, b: Operand) -> Outcome {
        match (self.known_bool(a), self.known_bool(b)) {
            (Some(true), _) | (_, Some(false)) => Ok(b),
            (Some(false), _) | (_, Some(true)) => Ok(a),
            _ => self.prim(Prim::WordAnd, &[a, b], Type::BOOL),
        }
    }

    pub(crate) fn either(&mut self, a: Operand, b: Operand) -> Outcome {
        match (self.known_bool(a), self.known_bool(b)) {
            (Some(false), _) | (_, Some(true)) => Ok(b),
            (Some(true), _) | (_, Some(false)) => Ok(a),
            _ => self.prim(Prim::WordOr, &[a, b], Type::BOOL),
        }
    }
}
