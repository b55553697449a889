//! The tables that the ids within a [`Type`] refer to.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap};
use indexmap::{IndexMap, IndexSet};
use kindling_load::{Class, Identity, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::containers::TypeCell;
use super::snapshots::SnapshotShape;
use super::union_find::UnionFind;
use crate::classes::{Classes, real_bases};
use crate::types::sets::ConstantSets;
use crate::types::{
    CellId, ClassId, ConstId, DictDef, DictId, ListDef, ListId, PartsId, Type, TypeKind,
};

pub struct Types {
    pub classes: Classes,
    /// The type of all that is erased under a key.
    pub erased: FxHashMap<Identity, CellId>,
    /// The type of each prebuilt list, dict and instance.
    pub prebuilt: FxHashMap<Identity, Type>,
    pub(crate) sets: ConstantSets,
    /// Whether any value is a unicode string or character. If none is, their library is not loaded.
    pub(crate) uses_unicode: bool,
    /// Whether an int has met a float or an unsigned int, and become one.
    pub(crate) converts_numbers: bool,
    pub(super) cells: Mergeable<CellId, TypeCell>,
    pub(super) lists: Mergeable<ListId, ListDef>,
    pub(super) dicts: Mergeable<DictId, DictDef>,
    pub(super) snapshots: FxHashMap<SnapshotShape, TypeKind>,
    constants: IndexMap<Identity, Value, FxBuildHasher>,
    parts: IndexSet<Rc<[Type]>, FxBuildHasher>,
}

/// A table whose entries can be merged. Indexing by any id of a merged group gives the one entry.
pub(super) struct Mergeable<K: EntityRef, V> {
    entries: PrimaryMap<K, V>,
    groups: UnionFind<K>,
}

impl<K: EntityRef + Ord, V> Mergeable<K, V> {
    fn new() -> Self {
        Mergeable { entries: PrimaryMap::new(), groups: UnionFind::default() }
    }

    pub fn push(&mut self, entry: V) -> K {
        self.entries.push(entry)
    }

    pub fn root(&self, id: K) -> K {
        self.groups.root(id)
    }

    /// Keeps the entry of the older of two roots.
    pub fn merge(&mut self, a: K, b: K) {
        self.groups.link(a.max(b), a.min(b));
    }
}

impl<K: EntityRef, V> Index<K> for Mergeable<K, V> {
    type Output = V;

    fn index(&self, id: K) -> &V {
        &self.entries[self.groups.root(id)]
    }
}

impl<K: EntityRef, V> IndexMut<K> for Mergeable<K, V> {
    fn index_mut(&mut self, id: K) -> &mut V {
        &mut self.entries[self.groups.root(id)]
    }
}

impl Types {
    pub(crate) fn new(largest_exact_set: usize) -> Types {
        Types {
            classes: Classes::default(),
            erased: FxHashMap::default(),
            prebuilt: FxHashMap::default(),
            sets: ConstantSets::new(largest_exact_set),
            uses_unicode: false,
            converts_numbers: false,
            cells: Mergeable::new(),
            lists: Mergeable::new(),
            dicts: Mergeable::new(),
            snapshots: FxHashMap::default(),
            constants: IndexMap::default(),
            parts: IndexSet::default(),
        }
    }

    pub(crate) fn intern(&mut self, value: &Value) -> ConstId {
        let entry = self.constants.entry(value.identity());
        let id = ConstId::new(entry.index());
        entry.or_insert_with(|| value.clone());
        id
    }

    pub fn constant(&self, id: ConstId) -> &Value {
        &self.constants[id.index()]
    }

    pub(crate) fn intern_parts(&mut self, parts: &[Type]) -> PartsId {
        let known = self.parts.get_index_of(parts);
        PartsId::new(known.unwrap_or_else(|| self.parts.insert_full(parts.into()).0))
    }

    pub fn parts(&self, id: PartsId) -> Rc<[Type]> {
        self.parts[id.index()].clone()
    }

    pub fn part(&self, id: PartsId, index: usize) -> Type {
        self.parts[id.index()][index]
    }

    /// The type of a value that is one of these constants, which are sorted and distinct.
    pub(crate) fn choice(&mut self, members: &[ConstId]) -> Type {
        let constant = if let [only] = members { Some(*only) } else { None };
        Type { constant, ..Type::of(TypeKind::Choice(self.sets.fixed(members, &self.classes))) }
    }

    /// The type of a class as a value.
    pub(crate) fn class_constant(&mut self, class: ClassId) -> Type {
        self.choice(&[self.classes[class].constant])
    }

    /// Enters the class and its bases into the tree, if they are new.
    pub(crate) fn class_id(&mut self, class: &Rc<Class>) -> ClassId {
        if let Some(id) = self.classes.id(class) {
            return id;
        }
        let chain = std::iter::successors(Some(class), |class| real_bases(class).next());
        let new: Vec<_> = chain.take_while(|class| self.classes.id(class).is_none()).collect();
        let added = new.into_iter().rev().map(|object| {
            let constant = self.intern(&Value::Class(object.clone()));
            self.classes.add(object, constant)
        });
        added.fold(None, |_, id| Some(id)).expect("the class itself is new")
    }
}
