//! `__getattr__` and `__setattr__`.
//!
//! Many programs have such methods for import time only, and RPython ignores them. Where a program
//! could do without a hook, it is called *on trial*: see [`attempts`](super::attempts). For the names
//! that a class with declared fields lacks, a family of classes keeps its hooks *dormant* until no type
//! grows any more and an attribute is still missing, which is where the program would be refused.

use std::rc::Rc;

use kindling_flow::Exit;
use kindling_load::{Function, ObjectId, Value};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::calls::Arguments;
use crate::typed::{Operand, Site};
use crate::types::{ClassId, Kind, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome, Stop};

pub(crate) const GET: &str = "__getattr__";
pub(crate) const SET: &str = "__setattr__";

#[derive(Default)]
pub(crate) struct Hooks {
    pub on_trial: FxHashMap<ObjectId, Rc<Function>>,
    /// The highest base of each family that can't be typed without its hooks.
    awake: FxHashSet<ClassId>,
    /// The blocks that would have called a dormant hook.
    waiting: FxHashMap<ClassId, Vec<Site>>,
}

impl Inference<'_> {
    /// Whether the name is for a hook in some classes of the instance, and if so whether that is
    /// awake.
    pub(crate) fn hook_for(&mut self, instance: Operand, name: Name, hook: &str) -> Option<bool> {
        let Kind::Instance(class) = instance.ty.kind else { return None };
        let classes = &self.types.classes;
        if !classes.rules_out(class, name) || classes.lookup(class, &name).is_some() {
            return None;
        }
        let root = classes.root(class);
        if !self.has_method(instance, hook) {
            return None;
        }
        let is_awake = self.hooks.awake.contains(&root);
        if !is_awake {
            self.here.watch(self.hooks.waiting.entry(root).or_default());
        }
        Some(is_awake)
    }

    /// Whether the instance can have a hook that the user wrote, and that is to be called. The
    /// library's own hooks serve only the names that their classes lack.
    pub(crate) fn calls_own_hook(&mut self, instance: Operand, hook: &str) -> bool {
        let mut hooks = self.methods(instance.ty, Name::new(hook));
        hooks.retain(|hook| !self.interpreter.sources.is_builtin(hook.code.span));
        if hooks.is_empty() {
            return false;
        }
        if hooks.iter().any(|hook| self.findings.import_time_hooks.contains(&hook.id)) {
            self.warn(Warning::IgnoredHook);
            return false;
        }
        self.hooks.on_trial.extend(hooks.into_iter().map(|hook| (hook.id, hook)));
        true
    }

    pub(crate) fn hooks_are_awake(&self, class: ClassId) -> bool {
        self.hooks.awake.contains(&self.types.classes.root(class))
    }

    /// Whether there was a dormant hook that may supply what the class misses.
    pub(crate) fn wake_hooks(&mut self, class: ClassId, name: Name) -> bool {
        let root = self.types.classes.root(class);
        if self.types.classes.rules_out(class, name)
            && let Some(waiting) = self.hooks.waiting.remove(&root)
        {
            self.hooks.awake.insert(root);
            self.wake_all(waiting);
            return true;
        }
        false
    }

    /// Reads the attribute, or with a value assigns it, by a copy of the hook for this one name.
    pub(crate) fn call_hook(
        &mut self,
        instance: Operand,
        name: Name,
        value: Option<Operand>,
    ) -> Outcome {
        let mut args = Arguments { is_for_hook: true, ..Arguments::default() };
        args.positional.push(self.constant(&Value::str(name.as_str()))?);
        args.positional.extend(value);
        let hook = Name::new(if value.is_some() { SET } else { GET });
        let result = self.rewrite(|this| this.call_by_class(instance, hook, &args))?;
        Ok(if value.is_some() { Type::NONE.into() } else { result })
    }

    /// A hook that can only raise says that there is no such attribute. That is an error now rather
    /// than at run time, unless the source is ready to catch it.
    pub(crate) fn unless_refused(&self, outcome: Outcome, class: ClassId, name: Name) -> Outcome {
        let is_in_try = self.here.site.is_some_and(|Site { body, block }| {
            let data = &self.bodies[body].graph.blocks[block];
            matches!(data.exit, Exit::Try { .. }) && self.here.index + 1 == data.insts.len()
        });
        match outcome {
            Err(Stop::Never) if !is_in_try => Err(Stop::Missing(class, name)),
            outcome => outcome,
        }
    }

    /// Whether a hook hands its name on to another, as to that of a base class.
    pub(crate) fn delegates_to_hook(&self, function: &Function, args: &[Operand]) -> bool {
        self.here.body().is_some_and(|body| self.bodies[body].is_hook)
            && matches!(function.name().as_str(), GET | SET)
            && args.get(1).is_some_and(|name| name.ty.is_known())
    }
}
