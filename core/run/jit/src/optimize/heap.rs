//! Loads that need not run, and stores that can wait.
//!
//! A store waits until something may read it or a guard comes. It outlasts guards, in their resume
//! data, if that saves an allocation or if it goes into the portal's virtualizable.

use kindling_ir::{FieldId, Mutability, Op, Type};

use super::Optimizer;
use crate::knowledge::Location;
use crate::params::Pass;
use crate::trace::{Expr, Operand, Slot, Store};

impl Optimizer<'_> {
    pub(super) fn location(&self, store: &Store<Operand>) -> Location {
        Location::new(self.knowledge.resolve(store.object), store.slot)
    }

    /// What a load gives, if that is known with no op, and the pass that knows it.
    pub(super) fn peek(&self, location: Location, load: &Expr) -> Option<(Operand, Pass)> {
        let knowledge = &self.knowledge;
        if let Some((object, position)) = self.virtual_slot(location) {
            let part = self.virtuals[&object].parts[position];
            return Some((knowledge.resolve(part), Pass::Virtualize));
        }
        let mut overlapping = false;
        for store in &self.delayed {
            if self.location(store) == location {
                return Some((knowledge.resolve(store.value), Pass::Heap));
            }
            overlapping = overlapping || knowledge.may_overlap(self.location(store), location);
        }
        if overlapping {
            return None;
        }
        if knowledge.is_immutable(load.kind)
            && self.passes.has(Pass::Rewrite)
            && let (Some(object @ 1..), Some(slot)) = (location.object().bits(), location.slot())
        {
            let (offset, storage) = slot.place(self.context.program);
            if let Some(value) = self.world.load_constant(object as u32 + offset, storage) {
                return Some((value.into(), Pass::Rewrite));
            }
        }
        Some((knowledge.lookup(load).filter(|_| self.passes.has(Pass::Heap))?, Pass::Heap))
    }

    pub(super) fn load(&mut self, location: Location, load: Expr, ty: Type) -> Operand {
        if let Some(inner @ Location::Item(string, _, index)) = self.virtual_string_item(location) {
            return self.load(inner, Expr::new(load.kind, &[string, index]), ty);
        }
        if let Some((value, pass)) = self.peek(location, &load) {
            return self.reuse(&load, value, pass);
        }
        self.force(location.object());
        self.flush_overlapping(location);
        let value = self.value(load.kind, &load.args, ty);
        self.knowledge.resolve(value)
    }

    pub(super) fn store(&mut self, location: Location, value: Operand) {
        // A weak reference is virtual only until it has a target, since the collector must not run
        // between its allocation and this store.
        if let Location::Field(_, field) = location
            && self.context.program.is_weak(field)
        {
            let target = self.force(value);
            return self.store_now(location, target);
        }
        if let Some((object, position)) = self.virtual_slot(location) {
            self.virtuals.get_mut(&object).expect("it has a slot").parts[position] = value;
            self.knowledge.note_private(&location.load(), value);
            self.remover = Pass::Virtualize;
            return;
        }
        let object = self.force(location.object());
        let superseded = self.delayed.iter().position(|store| self.location(store) == location);
        superseded.map(|index| self.delayed.remove(index));
        self.flush_overlapping(location);
        let slot = location.slot().filter(|&slot| self.may_wait(slot));
        self.remover = Pass::Heap;
        if self.passes.has(Pass::Heap) && self.knowledge.lookup(&location.load()) == Some(value) {
            return;
        }
        match slot {
            Some(slot) => self.delayed.push(Store { object, slot, value }),
            None => self.store_now(location, value),
        }
    }

    fn may_wait(&self, slot: Slot) -> bool {
        self.passes.has(Pass::Heap)
            && match slot {
                Slot::Field(field) => {
                    let field = &self.context.program.fields[field];
                    field.mutability == Mutability::Mutable && field.virtualizable_items.is_none()
                }
                Slot::Item(..) => true,
            }
    }

    fn store_now(&mut self, location: Location, value: Operand) {
        let store = location.store(value);
        self.effect(store.kind, &store.args);
    }

    fn flush_overlapping(&mut self, location: Location) {
        self.flush_where(|this, store| this.knowledge.may_overlap(this.location(store), location));
    }

    /// Makes each delayed store that `due` picks, also those that forcing its value delays in turn.
    pub(super) fn flush_where(&mut self, due: impl Fn(&Self, &Store<Operand>) -> bool) {
        while let Some(index) = self.delayed.iter().position(|store| due(self, store)) {
            self.flush(index);
        }
    }

    pub(super) fn flush(&mut self, index: usize) {
        let store = self.delayed.remove(index);
        self.store_now(self.location(&store), store.value);
    }

    pub(super) fn flush_cheap_stores(&mut self) {
        let is_cheap = |this: &Self, store: &Store<Operand>| {
            let own = this.virtualizable.map(|(own, _)| this.knowledge.resolve(own));
            let is_own = match store.slot {
                Slot::Field(_) => own == Some(this.knowledge.resolve(store.object)),
                Slot::Item(..) => true,
            };
            !(this.is_virtual(store.value) || is_own && this.is_forceable(store.object, store.slot))
        };
        self.flush_where(is_cheap);
    }

    /// Whether code outside the trace forces a virtualizable before it touches this slot.
    pub(super) fn is_forceable(&self, object: Operand, slot: Slot) -> bool {
        match slot {
            Slot::Field(field) => {
                let field = &self.context.program.fields[field];
                field.virtualizable && field.virtualizable_items.is_none()
            }
            Slot::Item(..) => self.knowledge.info(object).private.is_some(),
        }
    }

    /// Once forced, a virtualizable stays so for as long as this activation runs.
    pub(super) fn force_virtualizable(&mut self, object: Operand, token: FieldId) {
        let force = Expr::new(Op::ForceVirtualizable(token), &[object]);
        self.remover = Pass::Virtualize;
        if !self.is_virtual(object) && self.knowledge.lookup(&force).is_none() {
            self.effect(force.kind, &force.args);
        }
    }
}
