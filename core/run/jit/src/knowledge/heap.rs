//! What memory is known to hold, and which stores and calls can change it.

use indexmap::IndexMap;
use kindling_analysis::Effects;
use kindling_ir::{FieldId, LayoutId, Mutability, Op};
use rustc_hash::FxBuildHasher;

use super::Knowledge;
use crate::trace::{Expr, Operand, Slot, TraceOp};

/// Past this many entries of one field or array type the oldest goes, so a store stays cheap.
const MAX_ENTRIES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Field(Operand, FieldId),
    Item(Operand, LayoutId, Operand),
}

/// Locations of different families never overlap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Field(FieldId),
    Items(LayoutId),
}

impl Location {
    /// What a load or a store addresses.
    pub fn of(expr: &Expr) -> Option<Location> {
        Location::accessed(expr.kind, &expr.args)
    }

    pub fn accessed(kind: TraceOp, args: &[Operand]) -> Option<Location> {
        match kind {
            TraceOp::Ir(Op::GetField(field) | Op::SetField(field)) => {
                Some(Location::Field(args[0], field))
            }
            TraceOp::Ir(Op::GetItem(array) | Op::GetFrozenItem(array) | Op::SetItem(array)) => {
                Some(Location::Item(args[0], array, args[1]))
            }
            _ => None,
        }
    }

    pub fn new(object: Operand, slot: Slot) -> Location {
        match slot {
            Slot::Field(field) => Location::Field(object, field),
            Slot::Item(array, index) => Location::Item(object, array, Operand::int(index.into())),
        }
    }

    pub fn object(self) -> Operand {
        let (Location::Field(object, _) | Location::Item(object, ..)) = self;
        object
    }

    /// The location's slot in its object, unless it is an item at a variable index.
    pub fn slot(self) -> Option<Slot> {
        match self {
            Location::Field(_, field) => Some(Slot::Field(field)),
            Location::Item(_, array, index) => {
                Some(Slot::Item(array, index.bits()?.try_into().ok()?))
            }
        }
    }

    pub fn load(self) -> Expr {
        match self {
            Location::Field(object, field) => Expr::new(Op::GetField(field), &[object]),
            Location::Item(object, array, index) => Expr::new(Op::GetItem(array), &[object, index]),
        }
    }

    pub fn store(self, value: Operand) -> Expr {
        match self {
            Location::Field(object, field) => Expr::new(Op::SetField(field), &[object, value]),
            Location::Item(object, array, index) => {
                Expr::new(Op::SetItem(array), &[object, index, value])
            }
        }
    }

    pub fn is_read_by(self, effects: &Effects) -> bool {
        match self {
            Location::Field(_, field) => effects.reads_field(field),
            Location::Item(_, array, _) => effects.reads_items(array),
        }
    }

    pub fn is_written_by(self, effects: &Effects) -> bool {
        match self {
            Location::Field(_, field) => effects.writes_field(field),
            Location::Item(_, array, _) => effects.writes_items(array),
        }
    }

    fn family(self) -> Family {
        match self {
            Location::Field(_, field) => Family::Field(field),
            Location::Item(_, array, _) => Family::Items(array),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Memory {
    /// The immutable fields of new objects whose values are known.
    constructed: Vec<Location>,
    families: IndexMap<Family, Vec<(Location, Operand)>, FxBuildHasher>,
    /// Flags of invalidation that were read since the last op that could set one.
    flags: Vec<(Expr, Operand)>,
    /// Lookups in dicts, since the last write to anything that they read.
    lookups: Vec<(Expr, Operand)>,
}

impl Memory {
    pub(super) fn entries(&self) -> impl Iterator<Item = (Expr, Operand)> {
        let loads = self.families.values().flatten().map(|(at, value)| (at.load(), *value));
        self.flags.iter().cloned().chain(loads)
    }
}

impl Knowledge<'_> {
    pub fn resolve_location(&self, location: Location) -> Location {
        match location {
            Location::Field(object, field) => Location::Field(self.resolve(object), field),
            Location::Item(object, array, index) => {
                Location::Item(self.resolve(object), array, self.resolve(index))
            }
        }
    }

    pub fn is_immutable(&self, kind: TraceOp) -> bool {
        match kind {
            TraceOp::Ir(Op::GetField(field) | Op::SetField(field)) => {
                self.context.program.fields[field].mutability == Mutability::Immutable
            }
            kind => matches!(kind, TraceOp::Ir(Op::GetFrozenItem(_))),
        }
    }

    pub(super) fn load(&self, location: &Location, expr: &Expr) -> Option<Operand> {
        if self.is_immutable(expr.kind)
            && let Some(value) = self.cached(expr)
        {
            return Some(value);
        }
        let entries = self.memory.families.get(&location.family())?;
        let (at, value) = entries.iter().rev().find(|(at, _)| at == location)?;
        self.consult(&at.load());
        Some(*value)
    }

    pub(super) fn validity(&self, expr: &Expr) -> Option<Operand> {
        let (_, flag) = self.memory.flags.iter().find(|(read, _)| read == expr)?;
        self.consult(expr);
        Some(*flag)
    }

    /// Every name of a virtualizable's array must be marked, or it would pass for another array.
    pub fn note_private(&mut self, load: &Expr, value: Operand) {
        if let TraceOp::Ir(Op::GetField(field)) = load.kind
            && self.context.program.fields[field].virtualizable_items.is_some()
        {
            self.update(value, |info| info.private = Some(field));
        }
    }

    /// Notes the result of an op, with no effect on what else is known.
    pub fn remember(&mut self, expr: Expr, value: Operand) {
        self.note_private(&expr, value);
        // A zero in an immutable field may only mean that a constructor has yet to write it.
        let is_unset = matches!(expr.kind, TraceOp::Ir(Op::GetField(_))) && value.bits() == Some(0);
        match Location::of(&expr) {
            Some(location) if is_unset || !self.is_immutable(expr.kind) => {
                let entries = self.memory.families.entry(location.family()).or_default();
                entries.retain(|(at, _)| *at != location);
                if entries.len() == MAX_ENTRIES {
                    entries.remove(0);
                }
                entries.push((location, value));
            }
            Some(location @ Location::Field(object, _)) if self.is_allocated(object) => {
                self.memory.constructed.push(location);
                self.pure.insert(expr, value);
            }
            None if matches!(expr.kind, TraceOp::Invalidated(_)) => {
                self.memory.flags.push((expr, value))
            }
            _ => drop(self.pure.insert(expr, value)),
        }
    }

    pub(super) fn learn_store(&mut self, location: Location, value: Operand) {
        if let Location::Item(object, array, index) = location {
            self.pure.swap_remove(&Expr::new(Op::GetFrozenItem(array), &[object, index]));
        }
        self.forget_lookups(|lookup| location.is_read_by(lookup));
        self.forget_in(location.family(), |this, at| this.may_overlap(at, location));
        self.remember(location.load(), value);
    }

    pub(super) fn forget_items(&mut self, object: Operand, array: LayoutId) {
        self.forget_lookups(|lookup| lookup.reads_items(array));
        self.forget_in(Family::Items(array), |this, at| this.may_share_items(at.object(), object));
    }

    pub fn earlier_lookup(&self, call: &Expr) -> Option<Operand> {
        let (_, entry) = self.memory.lookups.iter().find(|(earlier, _)| earlier == call)?;
        Some(self.resolve(*entry))
    }

    pub(super) fn remember_lookup(&mut self, call: Expr, entry: Operand) {
        self.memory.lookups.push((call, entry));
    }

    pub(super) fn forget_lookups(&mut self, is_affected: impl Fn(&Effects) -> bool) {
        let effects = |call: &Expr| self.context.codes.effects(call.kind.callee().expect("a call"));
        self.memory.lookups.retain(|(call, _)| !is_affected(effects(call)));
    }

    pub(super) fn forget_validity(&mut self) {
        self.memory.flags.clear();
    }

    pub fn forget_memory(&mut self) {
        self.memory = Memory::default();
    }

    fn forget_in(&mut self, family: Family, lost: impl Fn(&Self, Location) -> bool) {
        if let Some(entries) = self.memory.families.get_mut(&family) {
            let mut entries = std::mem::take(entries);
            entries.retain(|&(at, _)| !lost(self, at));
            self.memory.families[&family] = entries;
        }
    }

    /// `shielded` are the virtualizables, and their arrays, that the call can reach only by forcing.
    pub(super) fn forget_written(
        &mut self,
        effects: &Effects,
        args: &[Operand],
        shielded: &[Operand],
    ) {
        for index in 0..self.memory.families.len() {
            let (&family, entries) = self.memory.families.get_index(index).expect("in range");
            if entries.first().is_some_and(|(at, _)| at.is_written_by(effects)) {
                self.forget_in(family, |this, at| this.is_exposed(at, effects, args, shielded));
            }
        }
        if effects.invalidates {
            self.forget_validity();
        }
        // The call may go on constructing an object that the trace has made.
        for location in self.memory.constructed.extract_if(.., |at| at.is_written_by(effects)) {
            self.pure.swap_remove(&location.load());
        }
    }

    /// Whether a call may touch a location whose family it touches.
    pub fn is_exposed(
        &self,
        location: Location,
        effects: &Effects,
        args: &[Operand],
        shielded: &[Operand],
    ) -> bool {
        let object = self.resolve(location.object());
        match location {
            Location::Field(_, field) => {
                !(self.context.program.fields[field].virtualizable && shielded.contains(&object))
            }
            Location::Item(..) if self.info(object).private.is_some() => {
                let maybe_passed = args.iter().any(|&arg| self.info(arg).private.is_some());
                maybe_passed || effects.forces && !shielded.contains(&object)
            }
            Location::Item(..) => true,
        }
    }

    /// The virtualizables, and those of their arrays that are known.
    pub fn with_arrays(&self, owners: &[Operand]) -> Vec<Operand> {
        let owners: Vec<Operand> = owners.iter().map(|&owner| self.resolve(owner)).collect();
        let mut objects = owners.clone();
        for (&family, entries) in &self.memory.families {
            let Family::Field(field) = family else { continue };
            if self.context.program.fields[field].virtualizable_items.is_some() {
                for (at, array) in entries {
                    if owners.contains(&self.resolve(at.object())) {
                        self.consult(&at.load());
                        objects.push(self.resolve(*array));
                    }
                }
            }
        }
        objects
    }

    pub fn may_overlap(&self, a: Location, b: Location) -> bool {
        a.family() == b.family()
            && match (a, b) {
                (Location::Item(first, _, i), Location::Item(second, _, j)) => {
                    !self.indexes_differ(i, j) && self.may_share_items(first, second)
                }
                _ => !self.are_distinct(a.object(), b.object()),
            }
    }

    fn indexes_differ(&self, i: Operand, j: Operand) -> bool {
        if let (Some(i), Some(j)) = (i.bits(), j.bits()) {
            return i != j;
        }
        let ((first, a), (second, b)) = (self.offset_form(i), self.offset_form(j));
        first == second && a != b || self.range(i).meet(self.range(j)).is_none()
    }

    pub fn may_share_items(&self, a: Operand, b: Operand) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        if a == b || self.are_distinct(a, b) {
            return a == b;
        }
        // A constant carries no mark, so it may be anyone's array.
        if a.bits().is_some() || b.bits().is_some() {
            return true;
        }
        let owner = |array| self.def(array).and_then(Location::of).map(Location::object);
        match (self.info(a).private, self.info(b).private) {
            (None, None) => true,
            (first, second) if first != second => false,
            _ => !owner(a).zip(owner(b)).is_some_and(|(a, b)| self.are_distinct(a, b)),
        }
    }
}
