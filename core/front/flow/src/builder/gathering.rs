//! A comprehension that is written out: `items = []`, then a `for` that only appends to it.
//!
//! As in RPython, what comes out of the loop has a fixed length unless something else resizes it, so
//! it can be stored in a field that is declared `items[*]`.

use kindling_syntax::ast::{Expr, ExprKind};

use super::*;

/// An empty list that only one variable holds.
pub struct Gathering {
    slot: usize,
    list: Var,
    /// Reads of the variable, and those of them that were to append.
    reads: usize,
    appends: usize,
}

impl Builder<'_> {
    /// After `target = value`.
    pub(super) fn note_empty_list(&mut self, target: &Expr, value: &Expr) {
        if let (ExprKind::Variable(variable), ExprKind::List(items)) = (&target.kind, &value.kind)
            && let Some(slot) = self.slot_of(*variable).filter(|_| items.is_empty())
            && let Slot::Bound(Operand::Var(list)) = self.slots[slot]
        {
            self.gatherings.retain(|it| it.slot != slot);
            self.gatherings.push(Gathering { slot, list, reads: 0, appends: 0 });
        }
    }

    pub(super) fn note_read(&mut self, slot: usize) {
        self.gatherings.iter_mut().filter(|it| it.slot == slot).for_each(|it| it.reads += 1);
    }

    /// Before a statement that is only this expression.
    pub(super) fn note_append(&mut self, statement: &Expr) {
        if let ExprKind::Call(call) = &statement.kind
            && let ExprKind::Attribute(object, name) = &call.callee.kind
            && let ExprKind::Variable(variable) = &object.kind
            && BuiltinMethod::from_name(name) == Some(BuiltinMethod::Append)
            && let Some(slot) = self.slot_of(*variable)
        {
            self.gatherings.iter_mut().filter(|it| it.slot == slot).for_each(|it| it.appends += 1);
        }
    }

    /// Builds a `for` statement, and then finishes the lists that it filled.
    pub(super) fn gather(&mut self, build: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        // A list from before an enclosing loop comes round again, and must stay the one that it is.
        let is_fresh = |it: &&Gathering| it.reads == 0 && it.list >= self.first_of_round;
        let fresh: Vec<Var> = self.gatherings.iter().filter(is_fresh).map(|it| it.list).collect();
        build(self)?;
        let is_used = |it: &mut Gathering| it.reads > 0 && fresh.contains(&it.list);
        for used in self.gatherings.extract_if(.., is_used).collect::<Vec<_>>() {
            let is_held =
                matches!(self.slots[used.slot], Slot::Bound(Operand::Var(it)) if it == used.list);
            if is_held && used.reads == used.appends {
                let finished = self.emit(Op::Finish, [Operand::Var(used.list)], self.span);
                self.bind(used.slot, finished);
            }
        }
        Ok(())
    }
}
