//! Objects and arrays that are not allocated until they escape.

use kindling_ir::{LayoutId, Op, Type};

use super::Optimizer;
use super::calls::LastCall;
use crate::knowledge::Location;
use crate::params::Pass;
use crate::trace::{Expr, Made, Operand, Slot, Store, TraceOp, Var, Virtual};

/// Every guard describes each slot of a virtual array, so long ones are allocated.
const MAX_VIRTUAL_LENGTH: i64 = 300;
/// A copy of up to this many items becomes loads and stores, whatever the arrays.
const MAX_UNROLLED_COPY: i64 = 4;

impl Optimizer<'_> {
    pub(super) fn is_virtual(&self, operand: Operand) -> bool {
        operand.var().is_some_and(|var| self.virtuals.contains_key(&var))
    }

    pub(super) fn allocate(
        &mut self,
        kind: TraceOp,
        layout: LayoutId,
        args: &[Operand],
    ) -> Operand {
        let program = self.context.program;
        let length = args.first().map_or(Some(0), |length| length.as_int());
        let length = length.filter(|length| (0..=MAX_VIRTUAL_LENGTH).contains(length));
        let allowed =
            self.passes.has(Pass::Virtualize) && program.layouts[layout].finalizer.is_none();
        let Some(length) = length.filter(|_| allowed) else {
            self.flush_cheap_stores();
            let object = self.value(kind, args, Type::Ref);
            self.last_call = LastCall::Made(object.var());
            return object;
        };
        let slots = program.layouts[layout].fields.len() + length as usize;
        let zero =
            |position| Operand::zero(Slot::at(program, layout, position).place(program).1.ty());
        let object = self.fresh(Type::Ref);
        self.add_virtual(
            object,
            Virtual { made: Made::New(layout), parts: (0..slots).map(zero).collect() },
        );
        (self.last_call, self.remover) = (LastCall::Removed, Pass::Virtualize);
        object.into()
    }

    pub(super) fn add_virtual(&mut self, var: Var, object: Virtual<Operand>) {
        match object.made {
            Made::New(layout) => {
                self.knowledge.learn_allocation(var, layout, None);
                let fields = &self.context.program.layouts[layout].fields;
                for (&field, &part) in fields.iter().zip(&object.parts) {
                    self.knowledge.note_private(&Location::Field(var.into(), field).load(), part);
                }
            }
            _ => self.knowledge.update(var.into(), |info| info.non_zero = true),
        }
        self.virtuals.insert(var, object);
    }

    /// Where a location lies among the parts of a virtual object.
    pub(super) fn virtual_slot(&self, location: Location) -> Option<(Var, usize)> {
        let var = location.object().var()?;
        let object = self.virtuals.get(&var)?;
        let Made::New(layout) = object.made else { return None };
        let fields = &self.context.program.layouts[layout].fields;
        let position = match location.slot()? {
            Slot::Field(field) => fields.iter().position(|&own| own == field)?,
            Slot::Item(_, index) => fields.len() + index as usize,
        };
        (position < object.parts.len()).then_some((var, position))
    }

    /// Makes a value real, with all that it holds.
    pub(super) fn force(&mut self, operand: Operand) -> Operand {
        let operand = self.knowledge.resolve(operand);
        if !self.is_virtual(operand) {
            return operand;
        }
        let program = self.context.program;
        let mut objects = Vec::new();
        let mut pending = vec![operand];
        while let Some(next) = pending.pop() {
            let Some((var, object)) = next.var().and_then(|var| self.virtuals.remove_entry(&var))
            else {
                continue;
            };
            let Made::New(layout) = object.made else {
                self.force_string(var, &object);
                continue;
            };
            // A string that is forced after this one may be made of it.
            if program.layouts[layout]
                .items
                .is_some_and(|it| it.offset == kindling_abi::CHARS_OFFSET)
            {
                self.build(vec![(var, layout, object)]);
                continue;
            }
            for (position, &part) in object.parts.iter().enumerate() {
                let slot = Slot::at(program, layout, position);
                if !self.may_stay_virtual(next, slot) {
                    pending.push(part);
                }
            }
            objects.push((var, layout, object));
        }
        self.build(objects);
        operand
    }

    /// Allocates all the objects before it fills any, so that cycles close and one nursery check
    /// serves them.
    fn build(&mut self, objects: Vec<(Var, LayoutId, Virtual<Operand>)>) {
        let program = self.context.program;
        for (var, layout, object) in &objects {
            let length = [Operand::int(object.length(program, *layout).into())];
            match program.layouts[*layout].items {
                Some(_) => self.emit(Op::NewArray(*layout).into(), &length, Some(*var)),
                None => self.emit(Op::New(*layout).into(), &[], Some(*var)),
            };
        }
        for (var, layout, object) in objects {
            self.fill(var.into(), layout, &object.parts);
        }
    }

    /// What a virtualizable holds need not escape with it, since nothing reads it without forcing.
    fn may_stay_virtual(&self, object: Operand, slot: Slot) -> bool {
        self.passes.has(Pass::Heap) && self.is_forceable(object, slot)
    }

    fn fill(&mut self, object: Operand, layout: LayoutId, parts: &[Operand]) {
        let program = self.context.program;
        if let Some(token) = program.layouts[layout].token {
            self.built_virtualizables.push((object, token));
            let forced = Expr::new(Op::ForceVirtualizable(token), &[object]);
            self.knowledge.remember(forced, Operand::bool(true));
        }
        for (position, &part) in parts.iter().enumerate() {
            let (slot, value) = (Slot::at(program, layout, position), self.knowledge.resolve(part));
            let location = Location::new(object, slot);
            if self.is_virtual(value) {
                self.delayed.push(Store { object, slot, value });
            } else if value.bits() == Some(0) {
                self.knowledge.remember(location.load(), value);
            } else {
                let store = location.store(value);
                self.effect(store.kind, &store.args);
            }
        }
    }

    /// The arguments end with the layout of the source, which the recorder adds.
    pub(super) fn copy_items(&mut self, array: LayoutId, args: &[Operand]) {
        let &[from, to, from_index, to_index, count, source] = args else {
            unreachable!("copy_items takes six operands in a recording");
        };
        let source = LayoutId::from_u32(source.bits().expect("a constant") as u32);
        let is_virtual = self.is_virtual(to) && to_index.bits().is_some()
            || self.is_virtual(from) && from_index.bits().is_some();
        let limit = if is_virtual { MAX_VIRTUAL_LENGTH } else { MAX_UNROLLED_COPY };
        let limit = if self.passes.has(Pass::Virtualize) { limit } else { -1 };
        let Some(count) = count.as_int().filter(|count| (0..=limit).contains(count)) else {
            let (from, to) = (self.force(from), self.force(to));
            self.flush_where(|this, store| match store.slot {
                Slot::Item(layout, _) if layout == array || layout == source => {
                    [from, to].iter().any(|&a| this.knowledge.may_share_items(a, store.object))
                }
                _ => false,
            });
            return self.effect(Op::CopyItems(array).into(), &args[..5]);
        };
        let ty = self.context.program.items(array).storage.ty();
        let location = |this: &mut Self, object, layout, start, offset| {
            let index = this.prim(kindling_ir::Prim::IntAdd, &[start, Operand::int(offset)]);
            Location::Item(object, layout, index)
        };
        let mut items = Vec::new();
        for offset in 0..count {
            let at = location(self, from, source, from_index, offset);
            items.push(self.load(at, at.load(), ty));
        }
        for (offset, item) in (0..).zip(items) {
            let at = location(self, to, array, to_index, offset);
            self.store(at, item);
        }
        self.remover = Pass::Virtualize;
    }
}
