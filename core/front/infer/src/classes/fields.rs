//! Which class each field belongs to. A field moves up when it is used through a base class.

use kindling_load::rpython::Mark;
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::classes::Classes;
use crate::solver::worklist::{Readers, Worklist};
use crate::typed::BlockRef;
use crate::types::{CellId, ClassId};

/// A *holder* of a name is a class that has it as a field, or in one of its prebuilt instances.
#[derive(Default)]
pub(super) struct Holders {
    all: FxHashSet<(ClassId, Name)>,
    /// For each class, the holders at or below it, oldest first.
    below: FxHashMap<(ClassId, Name), SmallVec<[ClassId; 1]>>,
    /// How many holders a name has, and the blocks to wake at a new one.
    by_name: FxHashMap<Name, (usize, Readers)>,
    /// The classes through which an attribute is assigned.
    assigners: FxHashSet<(ClassId, Name)>,
}

/// What [`Classes::add_field`] leaves to be done.
pub(crate) struct NewField {
    pub owner: ClassId,
    /// The cells of the subclasses' fields that the new one replaces.
    pub replaced: Vec<CellId>,
    /// The classes with instances that had no such field before.
    pub gaining: Vec<ClassId>,
}

impl Classes {
    /// The field that instances of the class have under a name, and the class that introduces it.
    pub fn field(&self, class: ClassId, name: Name) -> Option<(ClassId, CellId)> {
        self.ancestry(class).find_map(|class| Some((class, *self[class].fields.get(&name)?)))
    }
    /// Wakes `reader` when some class gains an attribute of this name.
    pub(crate) fn watch_field(&mut self, name: Name, reader: Option<BlockRef>) {
        self.holders.by_name.entry(name).or_default().1.add(reader);
    }

    /// Gives a field to a class that lacks it. The caller then calls [`Self::add_holder`].
    pub(crate) fn add_field(&mut self, class: ClassId, name: Name, cell: CellId) -> NewField {
        // The JIT takes a virtualizable's fields from the class that lists them.
        let lists = |&base: &ClassId| self.marking(base, Mark::Virtualizable, name).is_some();
        let owner = self.ancestry(class).take_while(lists).last().unwrap_or(class);
        let live = self.live(owner).iter().copied();
        let gaining = live.filter(|&live| self.field(live, name).is_none()).collect();
        let below = self.holders.below.get(&(owner, name)).into_iter().flatten();
        let replaced =
            below.filter_map(|&holder| self.defs[holder].fields.shift_remove(&name)).collect();
        self.defs[owner].fields.insert(name, cell);
        NewField { owner, replaced, gaining }
    }

    pub(crate) fn add_holder(&mut self, class: ClassId, name: Name, worklist: &mut Worklist) {
        if !self.holders.all.insert((class, name)) {
            return;
        }
        for base in self.ancestry(class).collect::<SmallVec<[_; 8]>>() {
            self.holders.below.entry((base, name)).or_default().push(class);
        }
        let (count, readers) = self.holders.by_name.entry(name).or_default();
        *count += 1;
        worklist.wake_all(readers);
    }

    /// The oldest holder of the name at or below the class.
    pub(crate) fn holder(&self, class: ClassId, name: Name) -> Option<ClassId> {
        self.holders.below.get(&(class, name))?.first().copied()
    }

    /// Whether the field may have moved up from a subclass.
    pub(crate) fn has_several_holders(&self, name: Name) -> bool {
        self.holders.by_name.get(&name).is_some_and(|&(count, _)| count > 1)
    }

    pub(crate) fn note_assignment(&mut self, class: ClassId, name: Name) {
        self.holders.assigners.insert((class, name));
    }

    /// A class at or below this one whose instances are never given the attribute.
    pub(crate) fn lacking(&self, class: ClassId, name: Name) -> Option<ClassId> {
        self.live(class).iter().copied().find(|&live| {
            !self.ancestry(live).any(|base| self.holders.assigners.contains(&(base, name)))
                && self.lookup(live, &name).is_none()
                && self[live].prebuilt.iter().all(|it| it.dict().get_name(name).is_none())
        })
    }
}
