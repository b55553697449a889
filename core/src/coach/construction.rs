//! Proves that a field is written only while its object is built: before anything has read it.

use super::facts::{At, Facts, MAX_CALLS, Root};
use crate::ir::{FieldId, Mutability, Op, Value};

impl Facts<'_> {
    /// Whether every read of the field of one object gives the same value.
    pub fn is_settled(&self, field: FieldId) -> bool {
        if let Some(&known) = self.settled_fields.borrow().get(&field) {
            return known;
        }
        let is_settled = self.stores[field].iter().all(|&store| self.initializes(store));
        self.settled_fields.borrow_mut().insert(field, is_settled);
        is_settled
    }

    /// The same, or declared to be so.
    pub fn never_changes(&self, field: FieldId) -> bool {
        self.program.fields[field].mutability == Mutability::Immutable || self.is_settled(field)
    }

    pub fn initializes(&self, store: At) -> bool {
        let inst = self.inst(store);
        matches!(inst.op, Op::SetField(field) if self.is_unread(store, inst.args[0], field, false, MAX_CALLS))
    }

    /// Whether nothing can have read the object's field at a place. `is_read_later` says that the
    /// field of some object is read between there and the store.
    fn is_unread(
        &self,
        at: At,
        object: Value,
        field: FieldId,
        is_read_later: bool,
        fuel: u32,
    ) -> bool {
        let (since, param) = match self.roots(at.function, object)[..] {
            [(Root::Result(new), root)]
                if root == object && matches!(self.inst(new).op, Op::New(_)) =>
            {
                (Some(new), None)
            }
            [(Root::Param(position), root)] if root == object => (None, Some(position)),
            _ => return false,
        };
        let is_before = self.before(at, since);
        let ends = self.terminators(at.function).filter(|(end, _)| is_before(*end));
        let mut is_shared = ends.flat_map(|(_, end)| end.uses()).any(|value| value == object);
        let mut is_read = is_read_later;
        for (_, inst) in self.insts(at.function).filter(|(it, _)| is_before(*it)) {
            if inst.op == Op::GetField(field) && inst.args[0] == object {
                return false;
            }
            is_read |= matches!(inst.op, Op::MergePoint(_))
                || inst.op == Op::GetField(field)
                || self.effects.of_op(inst.op).is_some_and(|effects| effects.reads_field(field));
            is_shared |= match inst.op {
                Op::GetField(_) | Op::ClassOf | Op::Prim(_) | Op::ForceVirtualizable(_) => false,
                Op::SetField(_) => inst.args[1] == object,
                _ => inst.args.contains(&object),
            };
        }
        let Some(position) = param.filter(|_| !(is_shared && is_read)) else {
            return !(is_shared && is_read);
        };
        let Some(callers) = self.callers(at.function).filter(|_| fuel > 0) else { return false };
        callers.iter().all(|&call| {
            let args = &self.inst(call).args;
            let has_two_names = args.iter().filter(|&&arg| arg == args[position]).count() > 1;
            !(has_two_names && is_read)
                && self.is_unread(call, args[position], field, is_read, fuel - 1)
        })
    }
}
