//! A comprehension that is written out: `items = []`, then a `for` that only appends to it.
//!
//! As in RPython, what comes out of the loop has a fixed length unless something else resizes it, so
//! it can be stored in a field that is declared `items[*]`.

use kindling_syntax::ast::{Expr, ExprKind};

use super::*;

/// An empty list that only one variable holds.
pub struct WatchedList {
    slot: usize,
    list: Var,
    /// How often the variable was read, and how many of those reads were to call `append`.
    reads: usize,
    appends: usize,
}

impl GraphBuilder<'_> {
    /// Starts to watch the list, if the assignment was `target = []`.
    pub(super) fn note_empty_list(&mut self, target: &Expr, value: &Expr) {
        if let (ExprKind::Variable(variable), ExprKind::List(items)) = (&target.kind, &value.kind)
            && let Some(slot) = self.slot_of(*variable).filter(|_| items.is_empty())
            && let SlotState::Bound(Operand::Var(list)) = self.slots[slot]
        {
            self.watched_lists.retain(|it| it.slot != slot);
            self.watched_lists.push(WatchedList { slot, list, reads: 0, appends: 0 });
        }
    }

    pub(super) fn note_read(&mut self, slot: usize) {
        self.watched_lists.iter_mut().filter(|it| it.slot == slot).for_each(|it| it.reads += 1);
    }

    /// Counts an expression statement of the form `items.append(x)`.
    pub(super) fn note_append(&mut self, statement: &Expr) {
        if let ExprKind::Call(call) = &statement.kind
            && let ExprKind::Attribute(object, name) = &call.callee.kind
            && let ExprKind::Variable(variable) = &object.kind
            && BuiltinMethod::from_name(name) == Some(BuiltinMethod::Append)
            && let Some(slot) = self.slot_of(*variable)
        {
            self.watched_lists
                .iter_mut()
                .filter(|it| it.slot == slot)
                .for_each(|it| it.appends += 1);
        }
    }

    /// Builds a `for` statement, and then finishes the lists that it filled.
    pub(super) fn gather(&mut self, build: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        // A list made outside an enclosing loop is appended to again in its next iteration, so it
        // is not finished here.
        let is_fresh = |it: &&WatchedList| it.reads == 0 && it.list >= self.first_of_round;
        let fresh: Vec<Var> =
            self.watched_lists.iter().filter(is_fresh).map(|it| it.list).collect();
        build(self)?;
        let is_used = |it: &mut WatchedList| it.reads > 0 && fresh.contains(&it.list);
        for used in self.watched_lists.extract_if(.., is_used).collect::<Vec<_>>() {
            let is_held = matches!(self.slots[used.slot], SlotState::Bound(Operand::Var(it)) if it == used.list);
            if is_held && used.reads == used.appends {
                let finished = self.emit(Op::Finish, [Operand::Var(used.list)], self.span);
                self.bind(used.slot, finished);
            }
        }
        Ok(())
    }
}
