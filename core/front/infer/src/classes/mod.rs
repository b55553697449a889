//! The tree of classes, which of them have instances, and where each attribute lives.
//!
//! An attribute that is assigned through an instance is a field of the highest class that it is
//! used through. Any other is found in the classes themselves.

pub(crate) mod declarations;
pub(crate) mod definitions;
mod fields;

use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;
use kindling_load::rpython::Mark;
use kindling_load::{Class, Instance, ObjectId, Type as BuiltinClass, Value};
use kindling_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::classes::definitions::Definition;
use crate::solver::worklist::{Readers, Worklist};
use crate::typed::{BlockRef, BodyId};
use crate::types::{CellId, ClassId, ConstId, Type, TypeKind};

pub use declarations::FieldMarking;
use fields::Holders;
pub(crate) use fields::NewField;

pub struct ClassDef {
    pub object: Rc<Class>,
    pub constant: ConstId,
    pub parent: Option<ClassId>,
    pub children: Vec<ClassId>,
    pub fields: IndexMap<Name, CellId, FxBuildHasher>,
    pub finalizer: Option<BodyId>,
    pub(crate) prebuilt: Vec<Rc<Instance>>,
    depth: u32,
    is_outside_tree: bool,
    instantiated: bool,
    /// The classes with instances, among this one and its subclasses.
    live: Vec<ClassId>,
    /// The blocks to wake when `live` grows.
    readers: Readers,
}

#[derive(Default)]
pub struct Classes {
    pub defs: PrimaryMap<ClassId, ClassDef>,
    ids: FxHashMap<ObjectId, ClassId>,
    by_constant: FxHashMap<ConstId, ClassId>,
    holders: Holders,
}

impl Index<ClassId> for Classes {
    type Output = ClassDef;

    fn index(&self, id: ClassId) -> &ClassDef {
        &self.defs[id]
    }
}

fn is_mixin(class: &Class) -> bool {
    matches!(Mark::Mixin.get(&class.dict), Some(Value::Bool(true) | Value::Int(1)))
}

/// The bases that count for the tree: neither `object` nor a mixin.
pub(crate) fn real_bases(class: &Class) -> impl Iterator<Item = &Rc<Class>> {
    class.bases.iter().filter(|base| base.builtin != Some(BuiltinClass::Object) && !is_mixin(base))
}

impl Classes {
    /// The class's base must be in the tree already.
    pub(crate) fn add(&mut self, object: &Rc<Class>, constant: ConstId) -> ClassId {
        let parent = real_bases(object).next().and_then(|base| self.id(base));
        let id = self.defs.push(ClassDef {
            object: object.clone(),
            constant,
            parent,
            children: Vec::new(),
            fields: IndexMap::default(),
            finalizer: None,
            prebuilt: Vec::new(),
            depth: parent.map_or(0, |parent| self[parent].depth + 1),
            is_outside_tree: is_mixin(object) || object.builtin == Some(BuiltinClass::Object),
            instantiated: false,
            live: Vec::new(),
            readers: Readers::default(),
        });
        self.ids.insert(object.id, id);
        self.by_constant.insert(constant, id);
        if let Some(parent) = parent {
            self.defs[parent].children.push(id);
        }
        id
    }

    pub fn id(&self, class: &Class) -> Option<ClassId> {
        self.ids.get(&class.id).copied()
    }
    pub(crate) fn of_constant(&self, constant: ConstId) -> Option<ClassId> {
        self.by_constant.get(&constant).copied()
    }

    /// All classes, each before its subclasses. Lowering numbers them in this order.
    pub fn preorder(&self) -> impl Iterator<Item = ClassId> {
        let mut stack: Vec<_> =
            self.defs.keys().rev().filter(|&it| self[it].parent.is_none()).collect();
        std::iter::from_fn(move || {
            let class = stack.pop()?;
            stack.extend(self[class].children.iter().rev());
            Some(class)
        })
    }

    /// The class, then its bases.
    pub fn ancestry(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self[class].parent)
    }

    pub fn is_subclass(&self, class: ClassId, base: ClassId) -> bool {
        let steps = self[class].depth.checked_sub(self[base].depth);
        steps.is_some_and(|steps| self.ancestry(class).nth(steps as usize) == Some(base))
    }
    /// Whether the class is `object` or a mixin, and so a base of classes that are not below it.
    pub(crate) fn is_outside_tree(&self, class: ClassId) -> bool {
        self[class].is_outside_tree
    }

    /// The highest of the class and its bases.
    pub(crate) fn root(&self, class: ClassId) -> ClassId {
        self.ancestry(class).last().unwrap_or(class)
    }

    pub(crate) fn common_base(&self, a: ClassId, b: ClassId) -> Option<ClassId> {
        self.ancestry(a).find(|&base| self.is_subclass(b, base))
    }

    /// What the program, as opposed to a built-in base, gives the class under a name.
    pub fn lookup(&self, class: ClassId, name: &str) -> Definition {
        let found = self[class].object.lookup_with_owner(name);
        let (owner, value) = found.filter(|(owner, _)| owner.builtin.is_none())?;
        let value = match value {
            Value::Method(unbound) if unbound.receiver.is_none() => unbound.function.clone(),
            value => value,
        };
        let mixes_in = |&class: &ClassId| self[class].object.is_subclass(&owner);
        let user = is_mixin(&owner).then(|| self.ancestry(class).take_while(mixes_in).last());
        Some((value, user.flatten()))
    }
    pub(crate) fn is_instantiated(&self, class: ClassId) -> bool {
        self[class].instantiated
    }

    /// Notes that the class has instances.
    pub(crate) fn instantiate(&mut self, class: ClassId, worklist: &mut Worklist) {
        self.defs[class].instantiated = true;
        let mut next = Some(class);
        while let Some(base) = next {
            let def = &mut self.defs[base];
            def.live.push(class);
            worklist.wake_all(&mut def.readers);
            next = def.parent;
        }
    }

    /// The classes with instances so far, among `base` and its subclasses.
    pub(crate) fn live(&self, base: ClassId) -> &[ClassId] {
        &self[base].live
    }

    /// The exact classes that a value of the type can have. `reader` is typed again if more turn up.
    pub(crate) fn possible(&mut self, ty: Type, reader: Option<BlockRef>) -> Vec<ClassId> {
        let TypeKind::Instance(class) = ty.kind else { return Vec::new() };
        if ty.is_known() {
            return self[class].instantiated.then_some(class).into_iter().collect();
        }
        self.watch(class, reader);
        self[class].live.clone()
    }

    /// Whether any instance has the type. If none does yet, `reader` is typed again once one does.
    pub(crate) fn has_instances(&mut self, ty: Type, reader: Option<BlockRef>) -> bool {
        match ty.kind {
            TypeKind::Instance(class) if !ty.is_known() && !self[class].live.is_empty() => true,
            _ => !self.possible(ty, reader).is_empty(),
        }
    }

    /// Wakes `reader` when [`Self::live`] grows.
    pub(crate) fn watch(&mut self, base: ClassId, reader: Option<BlockRef>) {
        self.defs[base].readers.add(reader);
    }
}
