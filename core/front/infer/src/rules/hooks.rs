//! Calls of `__getattr__` and `__setattr__`. [`AttributeHooks`](crate::program::hooks::AttributeHooks) decides which are made.

use kindling_flow::Exit;
use kindling_load::{Function, SpecialMethod, Value};
use kindling_syntax::Name;

use crate::errors::warnings::Warning;
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::rules::Typer;
use crate::typed::{BlockRef, Operand};
use crate::types::{ClassId, Type, TypeKind};

impl Typer<'_> {
    /// Whether the name is for a hook in some classes of the instance, and if so whether that is
    /// awake.
    pub(super) fn hook_for(
        &mut self,
        instance: Operand,
        name: Name,
        hook: SpecialMethod,
    ) -> Option<bool> {
        let TypeKind::Instance(class) = instance.ty.kind else { return None };
        let classes = &self.types.classes;
        if !classes.rules_out(class, name)
            || classes.lookup(class, &name).is_some()
            || !self.has_method(instance, hook)
        {
            return None;
        }
        let is_awake = self.hooks.are_awake(class, &self.types.classes);
        if !is_awake {
            self.hooks.watch(class, &self.types.classes, self.here.at);
        }
        Some(is_awake)
    }

    /// Whether the instance can have a hook that the user wrote, and that is to be called. The
    /// library's own hooks serve only the names that their classes lack.
    pub(super) fn calls_own_hook(&mut self, instance: Operand, hook: SpecialMethod) -> bool {
        let defined = self.definitions(instance.ty, hook.into()).values();
        let mut hooks: Vec<_> = defined.filter_map(Value::as_function).cloned().collect();
        hooks.retain(|hook| !self.interpreter.sources.is_builtin(hook.code.span));
        if hooks.is_empty() {
            return false;
        }
        let is_called = self.hooks.try_out(hooks);
        if !is_called {
            self.warn(Warning::IgnoredHook);
        }
        is_called
    }

    /// Reads the attribute, or with a value assigns it, by a copy of the hook for this one name.
    pub(super) fn call_hook(
        &mut self,
        instance: Operand,
        name: Name,
        value: Option<Operand>,
    ) -> RuleResult {
        let mut args = CallArguments { is_for_hook: true, ..CallArguments::default() };
        args.positional.push(self.constant(&Value::str(name.as_str()))?);
        args.positional.extend(value);
        let hook = if value.is_some() { SpecialMethod::SetAttr } else { SpecialMethod::GetAttr };
        let result = self.rewrite(|this| this.call_by_class(instance, hook.into(), &args))?;
        Ok(if value.is_some() { Type::NONE.into() } else { result })
    }

    /// A hook that can only raise says that there is no such attribute. That is an error now rather
    /// than at run time, unless the source is ready to catch it.
    pub(super) fn unless_refused(
        &self,
        outcome: RuleResult,
        class: ClassId,
        name: Name,
    ) -> RuleResult {
        let is_in_try = self.here.at.is_some_and(|BlockRef { body, block }| {
            let data = &self.bodies[body].graph.blocks[block];
            matches!(data.exit, Exit::Try { .. }) && self.here.index + 1 == data.insts.len()
        });
        match outcome {
            Err(Stuck::Never) if !is_in_try => Err(Stuck::Missing(class, name)),
            outcome => outcome,
        }
    }

    /// Whether a hook hands its name on to another, as to that of a base class.
    pub(super) fn delegates_to_hook(&self, function: &Function, args: &[Operand]) -> bool {
        self.here.body().is_some_and(|body| self.bodies[body].is_hook)
            && matches!(
                SpecialMethod::from_name(&function.name()),
                Some(SpecialMethod::GetAttr | SpecialMethod::SetAttr)
            )
            && args.get(1).is_some_and(|name| name.ty.is_known())
    }
}
