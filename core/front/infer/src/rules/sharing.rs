//! Joining a use to a [shared dispatch](crate::program::dispatches), and typing its cases.

use std::rc::Rc;

use kindling_load::{Function, SpecialMethod, Value};

use crate::block::CurrentBlock;
use crate::classes::definitions::is_method;
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::program::copies::is_operator_method;
use crate::program::dispatches::{
    ArgumentsAlike, DispatchKey, DispatchState, DispatchSubject, DispatchUse, FEW_CASES,
};
use crate::rules::Typer;
use crate::rules::calls::is_made_by_init;
use crate::typed::{
    Action, BodyId, DispatchId, Operand, Operands, PathEnd, SharedDispatch, TypedPath,
};
use crate::types::{ClassId, Lattice, Type, TypeKind};

impl Typer<'_> {
    /// Gives None if the use needs a dispatch of its own.
    pub(super) fn use_shared(
        &mut self,
        subject: Operand,
        usage: &DispatchUse,
        args: &CallArguments,
    ) -> Option<RuleResult> {
        let id = self.join_dispatch(subject.ty, usage, args)?;
        let DispatchState { status, result, .. } = self.dispatches[id];
        let result = self.read(result);
        match (usage, status.has_methods, status.has_values) {
            _ if result.kind == TypeKind::Unknown => None,
            (&DispatchUse::Read(name), true, false) => Some(self.bound(subject, name)),
            (DispatchUse::Read(_), true, true) | (DispatchUse::Read(_), false, false) => None,
            // As in RPython, the only value that there is also serves the members that lack it.
            (DispatchUse::Read(_), ..)
                if result.is_known() && matches!(subject.ty.kind, TypeKind::Choice(_)) =>
            {
                Some(Ok(result.at(self.here.span).into()))
            }
            _ => {
                self.may_raise(status.raised);
                Some(self.steps().emit(Action::Shared(id), &args.after(subject).all(), result))
            }
        }
    }

    /// The first dispatch that can serve the use, from the one that asks least of its arguments.
    fn join_dispatch(
        &mut self,
        subject: Type,
        usage: &DispatchUse,
        args: &CallArguments,
    ) -> Option<DispatchId> {
        let subject = match subject.kind {
            TypeKind::Instance(class)
                if !subject.is_known() && self.types.classes.live(class).len() > FEW_CASES =>
            {
                DispatchSubject::Instance(class)
            }
            TypeKind::Choice(set) if self.types.sets.members(set).len() > FEW_CASES => {
                self.types.sets.watch_root(set, self.here.at);
                DispatchSubject::Choice {
                    set: self.types.sets.root(set),
                    nullable: subject.nullable,
                }
            }
            _ => return None,
        };
        let values = args.all();
        let arguments = match *usage {
            DispatchUse::CallMethod(name) if is_operator_method(name) => ArgumentsAlike::InOperand(
                values.first().map(|it| it.ty.kind).filter(|kind| kind.is_number()),
            ),
            _ => ArgumentsAlike::Not,
        };
        let (positional, keywords) =
            (args.positional.len(), args.keywords.iter().map(|it| it.0).collect());
        let mut key =
            DispatchKey { subject, usage: usage.clone(), positional, keywords, arguments };
        self.join_by_key(&key, &values).or_else(|| {
            key.arguments = ArgumentsAlike::InOutline(
                values.iter().map(|it| self.types.outline(it.ty)).collect(),
            );
            self.join_by_key(&key, &values)
        })
    }

    fn join_by_key(&mut self, key: &DispatchKey, args: &[Operand]) -> Option<DispatchId> {
        let known = self.dispatches.find(key);
        let id = known.unwrap_or_else(|| {
            self.bodies.dispatches.push(SharedDispatch::default());
            self.dispatches.add(key.clone(), self.types.new_cell(), (self.here.at, self.here.span))
        });
        if self.dispatches[id].status.gave_up {
            return None;
        }
        self.dispatches.admit(
            id,
            args,
            &mut Lattice { types: &mut self.types, worklist: &mut self.worklist },
        );
        if known.is_none() {
            let first_new = self.bodies.all.next_key();
            self.catch_up(id);
            self.type_first(first_new);
        }
        let state = &mut self.dispatches[id];
        state.users.add(self.here.at);
        (!state.status.gave_up).then_some(id)
    }

    /// Gives new cases and wider arguments to the dispatches. Tells whether any was behind.
    pub(crate) fn update_shared_dispatches(&mut self) -> bool {
        let behind = self.dispatches.take_behind(&mut self.types.sets);
        behind.iter().for_each(|&id| self.catch_up(id));
        !behind.is_empty()
    }

    /// Runs `work` apart from the current block, as if at the dispatch's first use.
    fn at_first_use<T>(&mut self, id: DispatchId, work: impl FnOnce(&mut Self) -> T) -> T {
        let (at, span) = self.dispatches[id].first_use;
        let outer = std::mem::replace(&mut self.here, CurrentBlock::new(at, span));
        let result = work(self);
        self.here = outer;
        result
    }

    fn catch_up(&mut self, id: DispatchId) {
        let before = self.dispatches[id].status;
        while !self.dispatches[id].status.gave_up
            && let Some(subject) = self.next_case(id)
        {
            let (is_added, raised) = self.at_first_use(id, |this| {
                this.here.raised = this.dispatches[id].status.raised;
                (this.add_case(id, subject.at(this.here.span).into()).is_some(), this.here.raised)
            });
            let status = &mut self.dispatches[id].status;
            (status.gave_up, status.raised) = (!is_added, raised);
        }
        let state = &mut self.dispatches[id];
        if state.status != before {
            self.worklist.wake_all(&mut state.users);
        }
    }

    /// The type of the subject in the first case that the dispatch has not reached.
    fn next_case(&mut self, id: DispatchId) -> Option<Type> {
        let state = &mut self.dispatches[id];
        let subject = match state.key.subject {
            DispatchSubject::Instance(base) => {
                Type::of(TypeKind::Instance(*self.types.classes.live(base).get(state.reached)?))
            }
            // The users of a family that has been merged have moved on to another dispatch.
            DispatchSubject::Choice { set, .. } if self.types.sets.root(set) != set => return None,
            DispatchSubject::Choice { set, nullable } => match state
                .reached
                .checked_sub(nullable.into())
            {
                Some(index) => self.types.choice(&[*self.types.sets.members(set).get(index)?]),
                None => Type::NONE,
            },
        };
        state.reached += 1;
        Some(subject)
    }

    /// Passes the arguments to one case, and its type to the result. Gives None if that can't be done
    /// for all uses at once.
    fn add_case(&mut self, id: DispatchId, subject: Operand) -> Option<()> {
        let state = &mut self.dispatches[id];
        if state.arguments.contains(&Type::UNKNOWN) {
            return None;
        }
        let (usage, args) = (state.key.usage.clone(), state.call_arguments(Operand::from));
        let definition = match (&usage, subject.ty.kind) {
            (
                &(DispatchUse::Read(name) | DispatchUse::CallMethod(name)),
                TypeKind::Instance(class),
            ) => {
                let Some(found) = self.types.classes.lookup(class, &name) else { return Some(()) };
                Some(found)
            }
            _ => None,
        };
        match (&usage, &definition) {
            (DispatchUse::Read(_), Some((value, _))) if is_method(value) => {
                state.status.has_methods = true;
                Some(())
            }
            (DispatchUse::Read(_), Some((Value::Property(property), mixer))) => self
                .add_function_case(
                    id,
                    property.getter.as_function()?,
                    &args.after(subject),
                    *mixer,
                ),
            (&DispatchUse::CallMethod(name), Some((method, mixer))) => {
                let function = method.as_function()?;
                if is_operator_method(name) {
                    self.mark_as_operator(function).ok()?;
                }
                self.add_function_case(id, function, &args.after(subject), *mixer)
            }
            (DispatchUse::Call, _) => {
                self.add_callee_case(id, &self.types.value(subject.ty)?.clone(), &args)
            }
            // These rules call no function, so their type is final at once.
            _ => match self.type_case(&usage, subject, definition, &args) {
                _ if self.here.steps.iter().any(|step| step.action.callee().is_some()) => None,
                Ok(value) => self.add_result(id, value.ty),
                Err(Stuck::Never) => Some(()),
                Err(_) => None,
            },
        }
    }

    /// The counterpart of [`Self::call_value`].
    fn add_callee_case(
        &mut self,
        id: DispatchId,
        callee: &Value,
        args: &CallArguments,
    ) -> Option<()> {
        match callee {
            Value::Function(function) => self.add_function_case(id, function, args, None),
            Value::Method(method) => {
                let receiver = self.constant(method.receiver.as_ref()?).ok()?;
                self.add_callee_case(id, &method.function, &args.after(receiver))
            }
            Value::Instance(_) => {
                match self.interpreter.find_attr(callee, SpecialMethod::Call.name()).ok()?? {
                    method @ Value::Method(_) => self.add_callee_case(id, &method, args),
                    _ => None,
                }
            }
            Value::Class(class) if is_made_by_init(class) => {
                let (instance, init) = self.begin_construction(class).ok()?;
                match init {
                    Some((init, mixer)) => {
                        _ = self.enter_for_all(
                            id,
                            init.as_function()?,
                            &args.after(instance),
                            mixer,
                        )?
                    }
                    // An exception keeps its arguments in a way that depends on their types.
                    None if args.all().is_empty()
                        || matches!(
                            self.dispatches[id].key.arguments,
                            ArgumentsAlike::InOutline(_)
                        ) =>
                    {
                        self.builtin_init(instance, &args.all()).ok()?;
                    }
                    None => return None,
                }
                self.add_result(id, instance.ty)
            }
            _ => None,
        }
    }

    fn add_function_case(
        &mut self,
        id: DispatchId,
        function: &Rc<Function>,
        args: &CallArguments,
        mixer: Option<ClassId>,
    ) -> Option<()> {
        if let (body, true) = self.enter_for_all(id, function, args, mixer)? {
            let (from, to) = (self.bodies[body].result, self.dispatches[id].result);
            self.lattice().feed(from, to);
        }
        self.dispatches[id].status.has_values = true;
        Some(())
    }

    /// Gives the copy that all uses call, if there is one, and whether it is new to the dispatch.
    fn enter_for_all(
        &mut self,
        id: DispatchId,
        function: &Rc<Function>,
        args: &CallArguments,
        mixer: Option<ClassId>,
    ) -> Option<(BodyId, bool)> {
        let info = self.function_info(function).ok()?;
        if !self.dispatches[id].key.arguments.suffices_for(function, info) {
            return None;
        }
        let (body, _) = self.enter(function, args, mixer).ok()?;
        self.may_raise_anything();
        Some((body, self.bodies.dispatches[id].callees.insert(body)))
    }

    fn add_result(&mut self, id: DispatchId, ty: Type) -> Option<()> {
        let state = &mut self.dispatches[id];
        state.status.has_values = true;
        let result = state.result;
        self.lattice().grow(result, ty).ok()
    }

    /// Makes the steps of each shared dispatch that can run. No type grows any more by now.
    pub(crate) fn finish_shared_dispatches(&mut self) -> RuleResult<()> {
        if self.bodies.dispatches.is_empty() {
            return Ok(());
        }
        for id in self.bodies.reachable_with_dispatches().1 {
            let typed = self.at_first_use(id, |this| this.type_all_cases(id))?;
            self.bodies.dispatches[id].typed = Some(typed);
        }
        Ok(())
    }

    fn type_all_cases(&mut self, id: DispatchId) -> RuleResult<(Operands, TypedPath)> {
        let state = &self.dispatches[id];
        let (usage, result) = (state.key.usage.clone(), self.types.content(state.result));
        let subject = self.here.new_slot(state.key.subject.ty());
        let args = state.call_arguments(|ty| self.here.new_slot(ty));
        let (cases, inputs) = match (&usage, subject.ty.kind) {
            (&(DispatchUse::Read(name) | DispatchUse::CallMethod(name)), TypeKind::Instance(_)) => {
                (self.class_cases(subject, name), args.after(subject).all())
            }
            _ => (self.value_cases(subject), args.all()),
        };
        let rule =
            |this: &mut Self, one, definition| this.type_case(&usage, one, definition, &args);
        let path = self.path(|this| {
            this.dispatch(subject, &inputs, cases, Some(result), rule).map(PathEnd::Yield)
        })?;
        Ok((args.after(subject).all(), path))
    }
}
