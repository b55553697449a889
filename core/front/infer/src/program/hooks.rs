//! Which `__getattr__` and `__setattr__` methods are called at run time.
//!
//! Many programs have such hooks for import time only, and RPython ignores them. Where a program
//! could do without a hook, it is called *on trial*: see [`Assumptions`]. For the names that a class
//! with declared fields lacks, a tree of classes keeps its hooks *dormant* until no type grows any
//! more and an attribute is still missing, which is where the program would be refused.

use std::rc::Rc;

use kindling_load::{Function, ObjectId};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classes::Classes;
use crate::solver::assumptions::Assumptions;
use crate::solver::worklist::{Readers, Worklist};
use crate::typed::BlockRef;
use crate::types::ClassId;

pub(crate) struct AttributeHooks {
    /// The hooks that an earlier attempt could not type.
    ignored: FxHashSet<ObjectId>,
    on_trial: FxHashMap<ObjectId, Rc<Function>>,
    /// The root of each tree of classes that can't be typed without its hooks.
    awake: FxHashSet<ClassId>,
    /// By the root of their tree, the blocks that would have called a dormant hook.
    waiting: FxHashMap<ClassId, Readers>,
}

impl AttributeHooks {
    pub fn new(assumptions: &Assumptions) -> AttributeHooks {
        let (on_trial, awake, waiting) = Default::default();
        AttributeHooks { ignored: assumptions.import_time_hooks.clone(), on_trial, awake, waiting }
    }

    /// Puts the hooks on trial, unless one of them is for import time only.
    pub fn try_out(&mut self, hooks: Vec<Rc<Function>>) -> bool {
        let are_usable = hooks.iter().all(|hook| !self.ignored.contains(&hook.id));
        if are_usable {
            self.on_trial.extend(hooks.into_iter().map(|hook| (hook.id, hook)));
        }
        are_usable
    }

    pub fn on_trial(&self) -> impl Iterator<Item = &Rc<Function>> {
        self.on_trial.values()
    }

    pub fn are_awake(&self, class: ClassId, classes: &Classes) -> bool {
        self.awake.contains(&classes.root(class))
    }

    /// Types `reader` again if the class's dormant hooks wake.
    pub fn watch(&mut self, class: ClassId, classes: &Classes, reader: Option<BlockRef>) {
        self.waiting.entry(classes.root(class)).or_default().add(reader);
    }

    /// Wakes the dormant hooks that may supply a missing attribute. Tells whether there were any.
    pub fn wake(
        &mut self,
        class: ClassId,
        name: Name,
        classes: &Classes,
        worklist: &mut Worklist,
    ) -> bool {
        let root = classes.root(class);
        if classes.rules_out(class, name)
            && let Some(mut waiting) = self.waiting.remove(&root)
        {
            self.awake.insert(root);
            worklist.wake_all(&mut waiting);
            return true;
        }
        false
    }
}
