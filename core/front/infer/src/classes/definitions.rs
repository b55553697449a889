//! What the classes that an instance can have define under a name: methods, properties and values.
//!
//! Each table is extended as classes get instances, and wakes a block only for a change that the
//! block can see, so a new class costs nothing at the uses that it does not affect.

use std::rc::Rc;

use indexmap::IndexMap;
use kindling_load::{Identity, Value};
use kindling_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::classes::Classes;
use crate::solver::worklist::{Readers, Worklist};
use crate::typed::BlockRef;
use crate::types::{ClassId, Type, TypeKind, Types};

/// An attribute as it stands in a class. A mixin's comes with the class that has its own copy of it.
pub type Definition = Option<(Value, Option<ClassId>)>;

pub(crate) fn is_method(value: &Value) -> bool {
    matches!(value, Value::Function(_) | Value::ClassMethod(_))
}

/// The classes that have one definition of a name, or that have none.
pub(crate) struct DefinitionGroup {
    pub definition: Definition,
    /// The nearest common base of `classes`.
    pub base: ClassId,
    classes: Vec<ClassId>,
    /// The last result of [`Self::keys`], which the steps of all uses share.
    keys: std::cell::RefCell<Rc<[Type]>>,
}

impl DefinitionGroup {
    /// The classes as constants, for a case of a dispatch.
    pub fn keys(&self, types: &mut Types) -> Rc<[Type]> {
        let mut keys = self.keys.borrow_mut();
        if keys.len() != self.classes.len() {
            *keys = self.classes.iter().map(|&class| types.class_constant(class)).collect();
        }
        keys.clone()
    }
}

#[derive(Default)]
pub(crate) struct DefinitionTable {
    groups: IndexMap<Option<(Identity, Option<ClassId>)>, DefinitionGroup, FxBuildHasher>,
    /// The blocks to wake at a new group, or a new base of one.
    readers: Readers,
}

impl DefinitionTable {
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &DefinitionGroup> {
        self.groups.values()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.groups().filter_map(|group| Some(&group.definition.as_ref()?.0))
    }

    pub fn some_class_has_it(&self) -> bool {
        self.values().next().is_some()
    }

    pub fn some_class_lacks_it(&self) -> bool {
        self.groups.contains_key(&None)
    }

    /// Tells whether readers can see the change.
    fn add(&mut self, class: ClassId, name: Name, classes: &Classes) -> bool {
        let definition = classes.lookup(class, &name);
        let identity = definition.as_ref().map(|(value, mixer)| (value.identity(), *mixer));
        let new = || DefinitionGroup {
            definition,
            base: class,
            classes: Vec::new(),
            keys: Default::default(),
        };
        let group = self.groups.entry(identity).or_insert_with(new);
        group.classes.push(class);
        let base = classes.common_base(group.base, class).unwrap_or(group.base);
        std::mem::replace(&mut group.base, base) != base || group.classes.len() == 1
    }
}

#[derive(Default)]
pub(crate) struct Definitions {
    /// The tables for instances of a class or its subclasses.
    by_base: FxHashMap<ClassId, IndexMap<Name, DefinitionTable, FxBuildHasher>>,
    /// The tables for prebuilt instances, whose class is exact.
    exact: FxHashMap<(ClassId, Name), DefinitionTable>,
    /// The table for values that are no instances.
    empty: DefinitionTable,
}

impl Definitions {
    /// The table for values of a type. `reader` is typed again when its groups change.
    pub fn of(
        &mut self,
        ty: Type,
        name: Name,
        classes: &Classes,
        reader: Option<BlockRef>,
    ) -> &DefinitionTable {
        let TypeKind::Instance(class) = ty.kind else { return &self.empty };
        let table_of = |members: &[ClassId]| {
            let mut table = DefinitionTable::default();
            members.iter().for_each(|&member| _ = table.add(member, name, classes));
            table
        };
        if ty.is_known() {
            return self.exact.entry((class, name)).or_insert_with(|| table_of(&[class]));
        }
        let tables = self.by_base.entry(class).or_default();
        let table = tables.entry(name).or_insert_with(|| table_of(classes.live(class)));
        table.readers.add(reader);
        table
    }

    /// Whether any class of the type defines the name. If none does yet, `reader` waits for one.
    pub fn any(
        &mut self,
        ty: Type,
        name: Name,
        classes: &Classes,
        reader: Option<BlockRef>,
    ) -> bool {
        self.of(ty, name, classes, None).some_class_has_it()
            || self.of(ty, name, classes, reader).some_class_has_it()
    }

    /// Takes in a class that has just got its first instance.
    pub fn add_live_class(&mut self, class: ClassId, classes: &Classes, worklist: &mut Worklist) {
        for base in classes.ancestry(class) {
            for (&name, table) in self.by_base.get_mut(&base).into_iter().flatten() {
                if table.add(class, name, classes) {
                    worklist.wake_all(&mut table.readers);
                }
            }
        }
    }
}
