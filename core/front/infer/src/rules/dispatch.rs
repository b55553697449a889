//! Choosing at run time by an instance's class, or among the members of a choice: with a dispatch
//! of the use's own, or with a [shared](crate::program::dispatches) one.

use std::rc::Rc;

use kindling_ir::{Fault, Op};
use kindling_syntax::Name;

use crate::classes::definitions::{Definition, DefinitionGroup};
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::program::dispatches::DispatchUse;
use crate::rules::Typer;
use crate::typed::{Action, DispatchCase, Operand, PathEnd};
use crate::types::{Type, TypeKind};

/// One case of a dispatch, before it is typed.
pub(super) struct PlannedCase {
    /// The classes or the value that pick it.
    keys: Rc<[Type]>,
    /// The subject as the case knows it.
    subject: Operand,
    definition: Definition,
}

impl Typer<'_> {
    /// The cases for each value that a bool or a choice can have.
    pub(super) fn value_cases(&mut self, subject: Operand) -> Vec<PlannedCase> {
        let mut keys = match subject.ty.kind {
            _ if subject.ty.is_known() => vec![subject.ty],
            TypeKind::Choice(set) => {
                self.types.sets.watch(set, self.here.at);
                let members = self.types.sets.members(set).to_vec();
                members.into_iter().map(|one| self.types.choice(&[one])).collect()
            }
            _ => vec![self.types.bool(false).ty, self.types.bool(true).ty],
        };
        keys.extend((subject.ty.nullable && !subject.ty.is_known()).then_some(Type::NONE));
        let case = |key: Type| PlannedCase {
            keys: [key].into(),
            subject: key.at(subject.ty.origin).into(),
            definition: None,
        };
        keys.into_iter().map(case).collect()
    }

    /// The cases for each definition of `name` among the classes of an instance.
    pub(super) fn class_cases(&mut self, instance: Operand, name: Name) -> Vec<PlannedCase> {
        let TypeKind::Instance(base) = instance.ty.kind else { return Vec::new() };
        let table = self.definitions.of(instance.ty, name, &self.types.classes, self.here.at);
        // A lone case is no dispatch, so it need not know its classes.
        let needs_keys = table.groups().len() > 1;
        if needs_keys {
            self.types.classes.watch(base, self.here.at);
        }
        let case = |group: &DefinitionGroup| PlannedCase {
            keys: if needs_keys { group.keys(&mut self.types) } else { Rc::default() },
            subject: Operand {
                ty: Type { kind: TypeKind::Instance(group.base), ..instance.ty },
                ..instance
            },
            definition: group.definition.clone(),
        };
        table.groups().map(case).collect()
    }

    /// Types each case by `rule`, which may use no slot but those of `inputs`. The result has the
    /// join of the cases' types, unless it is given.
    pub(super) fn dispatch(
        &mut self,
        subject: Operand,
        inputs: &[Operand],
        mut planned: Vec<PlannedCase>,
        result: Option<Type>,
        mut rule: impl FnMut(&mut Self, Operand, Definition) -> RuleResult,
    ) -> RuleResult {
        if planned.len() <= 1 {
            let only = planned.pop().ok_or(Stuck::Never)?;
            return rule(self, only.subject, only.definition);
        }
        let mut args = vec![match subject.ty.kind {
            TypeKind::Instance(_) => {
                self.steps().emit(Action::Op(Op::ClassOf), &[subject], Type::WORD)?
            }
            _ => subject,
        }];
        args.extend(inputs);
        let mut cases = Vec::with_capacity(planned.len());
        for PlannedCase { keys, subject, definition } in planned {
            let path = self.path(|this| rule(this, subject, definition).map(PathEnd::Yield))?;
            cases.push(DispatchCase { keys, path });
        }
        let ty = result.unwrap_or_else(|| self.join_yields(cases.iter().map(|case| &case.path)));
        self.steps().emit(Action::Dispatch(cases), &args, ty)
    }

    /// Dispatches on each value that a bool or a choice can have.
    pub(super) fn for_each_value(
        &mut self,
        subject: Operand,
        inputs: &[Operand],
        mut rule: impl FnMut(&mut Self, Operand) -> RuleResult,
    ) -> RuleResult {
        let cases = self.value_cases(subject);
        self.dispatch(subject, inputs, cases, None, |this, one, _| rule(this, one))
    }

    /// Dispatches on the instance's class. Each case gets the instance with a type to match.
    pub(super) fn for_each_definition(
        &mut self,
        instance: Operand,
        name: Name,
        inputs: &[Operand],
        rule: impl FnMut(&mut Self, Operand, Definition) -> RuleResult,
    ) -> RuleResult {
        let cases = self.class_cases(instance, name);
        self.dispatch(instance, inputs, cases, None, rule)
    }

    /// Does the same with each value of a bool or a choice, by a shared dispatch if they are many.
    pub(super) fn use_each_value(
        &mut self,
        subject: Operand,
        usage: DispatchUse,
        args: &CallArguments,
    ) -> RuleResult {
        self.use_shared(subject, &usage, args).unwrap_or_else(|| {
            self.for_each_value(subject, &args.all(), |this, one| {
                this.type_case(&usage, one, None, args)
            })
        })
    }

    /// The rule for one case of a use.
    pub(super) fn type_case(
        &mut self,
        usage: &DispatchUse,
        subject: Operand,
        definition: Definition,
        args: &CallArguments,
    ) -> RuleResult {
        let value = self.types.value(subject.ty).cloned().unwrap_or_default();
        match *usage {
            DispatchUse::Read(name) if matches!(subject.ty.kind, TypeKind::Instance(_)) => {
                self.read_definition(subject, name, definition)
            }
            DispatchUse::Read(name) => match self.run(|vm| vm.find_attr(&value, name))? {
                Some(attribute) => self.constant(&attribute),
                None => self.fail(Fault::Unreachable),
            },
            DispatchUse::CallMethod(_) => self.call_definition(subject, definition, args),
            DispatchUse::Call => self.call_value(&value, args),
            DispatchUse::HasAttr(name) => {
                let found = self.run(|vm| vm.find_attr(&value, name))?;
                Ok(self.types.bool(found.is_some()))
            }
            DispatchUse::Instantiate => {
                match value.as_class().and_then(|class| self.types.classes.id(class)) {
                    Some(class) => self.new_instance(class),
                    None => Err(self
                        .explain()
                        .wrong_type(subject, "`instantiate` needs a class")
                        .into()),
                }
            }
            DispatchUse::IsInstance(class) => self.is_instance(subject, class.into()),
            DispatchUse::Memo(function, ref known, index) => {
                let mut args: Vec<Operand> = known.iter().map(|&ty| ty.into()).collect();
                args[index] = subject;
                let function =
                    self.types.constant(function).as_function().cloned().ok_or(Stuck::Never)?;
                self.call_memo(&function, &args)
            }
        }
    }
}
