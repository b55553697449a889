//! The sets of functions, classes and frozen objects that a [`TypeKind::Choice`] ranges over.
//!
//! A small set is *fixed*: interned and exact, and a union is another fixed set. Building a large set
//! that way would intern every step towards it, and type its users again at each. So a union past
//! `largest_exact` members gives a *family*, which grows in place, and families that meet are merged
//! by union-find. A family may thus admit more than can reach some of its users.
//!
//! The classes that `type(x)` can give also grow in place once they are many, but stay exact.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::union_find::UnionFind;
use crate::classes::Classes;
use crate::solver::worklist::{Readers, Worklist};
use crate::typed::BlockRef;
use crate::types::{ClassId, ConstId, SetId};

/// A subset test of more members than this is remembered.
const CHEAP_SUBSET_TEST: usize = 16;

/// What holds of a set whose members are all classes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ClassSummary {
    pub common_base: Option<ClassId>,
    /// Some member is `object` or a mixin: see [`Classes::is_outside_tree`].
    pub leaves_tree: bool,
}

impl ClassSummary {
    fn of(member: ConstId, classes: &Classes) -> Option<ClassSummary> {
        let class = classes.of_constant(member)?;
        Some(ClassSummary { common_base: Some(class), leaves_tree: classes.is_outside_tree(class) })
    }

    fn with(self, member: ConstId, classes: &Classes) -> Option<ClassSummary> {
        let class = classes.of_constant(member)?;
        Some(ClassSummary {
            common_base: self.common_base.and_then(|base| classes.common_base(base, class)),
            leaves_tree: self.leaves_tree || classes.is_outside_tree(class),
        })
    }
}

struct ConstantSet {
    members: SetMembers,
    summary: Option<ClassSummary>,
}

enum SetMembers {
    /// Sorted.
    Fixed(Rc<[ConstId]>),
    Growing(Box<GrowingSet>),
}

#[derive(Default)]
struct GrowingSet {
    /// The members in the order of their arrival, which dispatches rely on to find the new ones.
    members: Vec<ConstId>,
    index: FxHashSet<ConstId>,
    /// The set is that of this class's subclasses with instances, and not a family.
    subclasses_of: Option<ClassId>,
    /// The blocks to wake at any new member.
    readers: Readers,
    /// The blocks to wake when the summary changes, or the set is merged into another.
    summary_readers: Readers,
    /// The blocks to wake at one particular new member.
    awaiting: FxHashMap<ConstId, Readers>,
}

pub(crate) struct ConstantSets {
    sets: PrimaryMap<SetId, ConstantSet>,
    merged: UnionFind<SetId>,
    interned: FxHashMap<Rc<[ConstId]>, SetId>,
    subclasses: FxHashMap<ClassId, SetId>,
    /// The family that an exact set has gone into. Typing a block again thus makes no new family.
    families: FxHashMap<SetId, SetId>,
    /// Pairs of a set and a large subset of it.
    subsets: FxHashSet<(SetId, SetId)>,
    /// The sets that have gained members since [`Self::take_grown`].
    grown: Vec<SetId>,
    largest_exact: usize,
}

impl ConstantSets {
    pub fn new(largest_exact: usize) -> ConstantSets {
        ConstantSets {
            sets: PrimaryMap::new(),
            merged: UnionFind::default(),
            interned: FxHashMap::default(),
            subclasses: FxHashMap::default(),
            families: FxHashMap::default(),
            subsets: FxHashSet::default(),
            grown: Vec::new(),
            largest_exact,
        }
    }

    /// Whether any set may be wider than what reaches it.
    pub fn has_families(&self) -> bool {
        !self.families.is_empty()
    }

    /// The members of all sets together, which measures the memory that they take.
    #[cfg(test)]
    pub fn total_size(&self) -> usize {
        let roots = self.sets.keys().filter(|&set| self.root(set) == set);
        roots.map(|set| self.members(set).len()).sum()
    }

    pub fn take_grown(&mut self) -> Vec<SetId> {
        std::mem::take(&mut self.grown)
    }

    /// The set of these members, which are sorted and distinct, and at least one.
    pub fn fixed(&mut self, members: &[ConstId], classes: &Classes) -> SetId {
        if let Some(&set) = self.interned.get(members) {
            return set;
        }
        let first = ClassSummary::of(members[0], classes);
        let summary = members[1..].iter().fold(first, |all, &next| all?.with(next, classes));
        let members: Rc<[ConstId]> = members.into();
        let set =
            self.sets.push(ConstantSet { members: SetMembers::Fixed(members.clone()), summary });
        self.interned.insert(members, set);
        set
    }

    /// The growing set of a class's subclasses with instances, if those are too many for a fixed one.
    pub fn subclasses(&mut self, base: ClassId, classes: &Classes) -> Option<SetId> {
        let live = classes.live(base);
        if live.len() > self.largest_exact && !self.subclasses.contains_key(&base) {
            let mut members: Vec<_> = live.iter().map(|&class| classes[class].constant).collect();
            members.sort_unstable();
            let so_far = self.fixed(&members, classes);
            let set = self.growing_copy(so_far, Some(base));
            self.subclasses.insert(base, set);
        }
        self.subclasses.get(&base).copied()
    }

    /// The base class, if the set came from [`Self::subclasses`].
    pub fn base_of_subclasses(&self, set: SetId) -> Option<ClassId> {
        self.growing(set)?.subclasses_of
    }

    /// Takes in a class that has just got its first instance.
    pub fn add_live_class(&mut self, class: ClassId, classes: &Classes, worklist: &mut Worklist) {
        for base in classes.ancestry(class) {
            let Some(&set) = self.subclasses.get(&base) else { continue };
            for set in std::iter::once(set).chain(self.families.get(&set).copied()) {
                self.add(set, classes[class].constant, classes, worklist);
            }
        }
    }

    pub fn root(&self, set: SetId) -> SetId {
        self.merged.root(set)
    }

    /// The members so far. A block that depends on there being no others must [`Self::watch`] the set.
    pub fn members(&self, set: SetId) -> &[ConstId] {
        match &self.sets[self.root(set)].members {
            SetMembers::Fixed(members) => members,
            SetMembers::Growing(growing) => &growing.members,
        }
    }

    pub fn watch(&mut self, set: SetId, reader: Option<BlockRef>) {
        if let Some(growing) = self.growing_mut(set) {
            growing.readers.add(reader);
        }
    }

    /// Wakes `reader` when the set gets another [`Self::root`].
    pub fn watch_root(&mut self, set: SetId, reader: Option<BlockRef>) {
        if let Some(growing) = self.growing_mut(set) {
            growing.summary_readers.add(reader);
        }
    }

    /// None unless all members are classes. `reader` is typed again if the answer changes.
    pub fn class_summary(&mut self, set: SetId, reader: Option<BlockRef>) -> Option<ClassSummary> {
        let summary = self.sets[self.root(set)].summary?;
        self.watch_root(set, reader);
        Some(summary)
    }

    /// Whether two sets have a member in common. `reader` is typed again if they may come to.
    pub fn overlap(&mut self, a: SetId, b: SetId, reader: Option<BlockRef>) -> bool {
        let (small, large) =
            if self.members(a).len() <= self.members(b).len() { (a, b) } else { (b, a) };
        if self.members(small).iter().any(|&member| self.contains(large, member)) {
            return true;
        }
        if let [only] = *self.members(small) {
            self.watch_root(large, reader);
            if let Some(growing) = self.growing_mut(large) {
                growing.awaiting.entry(only).or_default().add(reader);
            }
        } else {
            self.watch(small, reader);
            self.watch(large, reader);
        }
        false
    }

    /// A set with the members of both. It is `old` if that has them all, or can grow to.
    pub fn union(
        &mut self,
        old: SetId,
        new: SetId,
        classes: &Classes,
        worklist: &mut Worklist,
    ) -> SetId {
        let (a, b) = (self.root(old), self.root(new));
        if self.includes(a, b, classes) {
            return old;
        }
        if self.includes(b, a, classes) {
            return new;
        }
        if self.is_small(a) && self.is_small(b) {
            let mut members = [self.members(a), self.members(b)].concat();
            members.sort_unstable();
            members.dedup();
            if members.len() <= self.largest_exact {
                return self.fixed(&members, classes);
            }
        }
        let (large, other) =
            if self.members(a).len() >= self.members(b).len() { (a, b) } else { (b, a) };
        let family = self.family_for(large);
        if self.is_small(other) {
            for index in 0..self.members(other).len() {
                self.add(family, self.members(other)[index], classes, worklist);
            }
        } else {
            let other = self.family_for(other);
            self.merge(family, other, classes, worklist);
        }
        if self.root(old) == self.root(family) { old } else { self.root(family) }
    }

    fn growing(&self, set: SetId) -> Option<&GrowingSet> {
        match &self.sets[self.root(set)].members {
            SetMembers::Fixed(_) => None,
            SetMembers::Growing(growing) => Some(growing),
        }
    }

    fn growing_mut(&mut self, set: SetId) -> Option<&mut GrowingSet> {
        match &mut self.sets[self.merged.root(set)].members {
            SetMembers::Fixed(_) => None,
            SetMembers::Growing(growing) => Some(growing),
        }
    }

    fn is_small(&self, set: SetId) -> bool {
        self.growing(set).is_none() && self.members(set).len() <= self.largest_exact
    }

    fn contains(&self, set: SetId, member: ConstId) -> bool {
        match self.growing(set) {
            Some(growing) => growing.index.contains(&member),
            None => self.members(set).binary_search(&member).is_ok(),
        }
    }

    /// Whether `whole` has all the members that `part` has or will have. Both are roots.
    fn includes(&mut self, whole: SetId, part: SetId, classes: &Classes) -> bool {
        if whole == part || self.families.get(&part).is_some_and(|&it| self.root(it) == whole) {
            return true;
        }
        if self.growing(part).is_some() {
            let bases = self.base_of_subclasses(part).zip(self.base_of_subclasses(whole));
            return bases.is_some_and(|(lower, higher)| classes.is_subclass(lower, higher));
        }
        if self.subsets.contains(&(whole, part)) {
            return true;
        }
        let members = self.members(part);
        let is_subset = members.len() <= self.members(whole).len()
            && members.iter().all(|&member| self.contains(whole, member));
        if is_subset && members.len() > CHEAP_SUBSET_TEST {
            self.subsets.insert((whole, part));
        }
        is_subset
    }

    /// The set itself if it is a family, and else a family that includes it. An exact set never
    /// changes by this, so the values that have only its type stay exact.
    fn family_for(&mut self, set: SetId) -> SetId {
        if self.growing(set).is_some_and(|growing| growing.subclasses_of.is_none()) {
            return set;
        }
        let family = self.families.get(&set).copied();
        let family = family.unwrap_or_else(|| self.growing_copy(set, None));
        self.families.insert(set, family);
        family
    }

    fn growing_copy(&mut self, set: SetId, subclasses_of: Option<ClassId>) -> SetId {
        let members = self.members(set).to_vec();
        let index = members.iter().copied().collect();
        let growing = GrowingSet { members, index, subclasses_of, ..GrowingSet::default() };
        let summary = self.sets[set].summary;
        self.sets.push(ConstantSet { members: SetMembers::Growing(Box::new(growing)), summary })
    }

    fn add(&mut self, set: SetId, member: ConstId, classes: &Classes, worklist: &mut Worklist) {
        let root = self.root(set);
        let ConstantSet { members: SetMembers::Growing(growing), summary } = &mut self.sets[root]
        else {
            unreachable!("a fixed set does not grow")
        };
        if !growing.index.insert(member) {
            return;
        }
        growing.members.push(member);
        worklist.wake_all(&mut growing.readers);
        worklist.wake_all(&mut growing.awaiting.remove(&member).unwrap_or_default());
        let wider = summary.and_then(|summary| summary.with(member, classes));
        if std::mem::replace(summary, wider) != wider {
            worklist.wake_all(&mut growing.summary_readers);
        }
        if self.grown.last() != Some(&root) {
            self.grown.push(root);
        }
    }

    /// Moves the smaller of two families into the larger, so no member moves more than log n times.
    fn merge(&mut self, a: SetId, b: SetId, classes: &Classes, worklist: &mut Worklist) {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return;
        }
        let (large, small) =
            if self.members(a).len() >= self.members(b).len() { (a, b) } else { (b, a) };
        let mut moved = self.growing_mut(small).map(std::mem::take).unwrap_or_default();
        self.merged.link(small, large);
        for member in moved.members {
            self.add(large, member, classes, worklist);
        }
        worklist.wake_all(&mut moved.readers);
        worklist.wake_all(&mut moved.summary_readers);
    }
}
