//! Variables, and their merging where control forks and joins.

use kindling_load::Class;
use kindling_syntax::ast::{Binding, Variable};

use super::*;

/// An unterminated block, set aside until its successor is known.
pub struct OpenPath {
    pub block: Block,
    pub slots: SlotTable,
    /// The value that flows along it: an expression's value, a result or an exception.
    pub value: Operand,
}

/// The most recent join, kept so that a test of a flag can undo it.
pub struct Join {
    paths: Vec<OpenPath>,
    joined: OpenPath,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leave {
    Break,
    Continue,
    Return,
    Raise,
}

pub enum EnclosingKind {
    Loop,
    /// A `try` with `except` clauses, and the classes that they name.
    Except(Vec<Rc<Class>>),
    /// A `try` with `finally`, or a `with`.
    Finally,
}

/// A loop or a `try` that is being built, with the paths that have left its body early, by
/// [`Leave`].
pub struct EnclosingStatement {
    pub kind: EnclosingKind,
    paths: [Vec<OpenPath>; 4],
}

impl EnclosingStatement {
    pub fn take(&mut self, how: Leave) -> Vec<OpenPath> {
        std::mem::take(&mut self.paths[how as usize])
    }

    pub fn intercepts(&self, how: Leave) -> bool {
        match self.kind {
            EnclosingKind::Loop => matches!(how, Leave::Break | Leave::Continue),
            EnclosingKind::Except(_) => how == Leave::Raise,
            EnclosingKind::Finally => true,
        }
    }
}

pub fn same(a: &Operand, b: &Operand) -> bool {
    match (a, b) {
        (Operand::Var(a), Operand::Var(b)) => a == b,
        (Operand::Const(a), Operand::Const(b)) => a.is(b),
        _ => false,
    }
}

impl GraphBuilder<'_> {
    pub(super) fn bind(&mut self, slot: usize, value: Operand) {
        if let Operand::Var(var) = value {
            self.graph.vars[var].name = self.graph.vars[var].name.or(self.slot_name(slot));
        }
        self.slots.set(slot, SlotState::Bound(value));
        if let Some(flag) = self.flag_of(slot) {
            self.slots.set(flag, SlotState::Bound(Operand::Const(Value::Bool(true))));
        }
    }

    pub(super) fn unbind(&mut self, slot: usize) {
        let Some(flag) = self.flag_of(slot) else {
            return self.slots.set(slot, SlotState::Unbound);
        };
        let undefined = self.emit(Op::Undefined, [], self.span);
        self.slots.set(slot, SlotState::Bound(undefined));
        self.slots.set(flag, SlotState::Bound(Operand::Const(Value::Bool(false))));
    }

    /// The slot that says whether this one has been assigned, if that is ever in doubt.
    pub(super) fn flag_of(&self, slot: usize) -> Option<usize> {
        let index = self.findings.flagged.iter().position(|&flagged| flagged == slot)?;
        Some(self.slots.last_slot() - 1 - index)
    }

    pub(super) fn slot_name(&self, slot: usize) -> Option<Name> {
        let scope = &self.function.code.scope;
        match slot.checked_sub(scope.locals.len()) {
            None => Some(scope.locals[slot]),
            Some(cell) => scope.cells.get(cell).map(|cell| cell.name),
        }
    }

    /// The slot of a variable. None for a global, or a variable of the closure.
    pub(super) fn slot_of(&self, variable: Variable) -> Option<usize> {
        let scope = &self.function.code.scope;
        match variable.binding {
            Binding::Local(slot) => Some(slot as usize),
            Binding::Cell(cell) if (cell as usize) < scope.cells.len() => {
                Some(scope.locals.len() + cell as usize)
            }
            _ => None,
        }
    }

    /// Sets the open block aside.
    pub(super) fn suspend(&mut self, value: Operand) -> OpenPath {
        OpenPath { block: self.block, slots: self.slots.clone(), value }
    }

    /// A new block, for an exit of the open one to lead to.
    pub(super) fn fork(&mut self, value: Operand) -> OpenPath {
        OpenPath { block: self.graph.add_block(self.span), slots: self.slots.clone(), value }
    }

    pub(super) fn resume(&mut self, path: OpenPath) -> Operand {
        (self.block, self.slots) = (path.block, path.slots);
        path.value
    }

    /// Opens the block where all of `paths` meet, and returns their value. Each variable that
    /// differs between them becomes a parameter.
    pub(super) fn join(&mut self, mut paths: Vec<OpenPath>, span: Span) -> Flow {
        if paths.len() <= 1 {
            return paths.pop().map(|path| self.resume(path)).ok_or(Unreachable);
        }
        let block = self.graph.add_block(span);
        let mut edges: Vec<Edge> = paths.iter().map(|_| block.into()).collect();
        let mut merge = |builder: &mut Self, values: &[&Operand], name| {
            if values[1..].iter().all(|value| same(value, values[0])) {
                return None;
            }
            edges.iter_mut().zip(values).for_each(|(edge, &value)| edge.args.push(value.clone()));
            Some(Operand::Var(builder.graph.add_param(block, VarData { name, span })))
        };

        let mut values: Vec<&Operand> = paths.iter().map(|path| &path.value).collect();
        let value = merge(self, &values, None).unwrap_or_else(|| values[0].clone());
        self.slots = paths[0].slots.clone();
        for slot in SlotTable::unshared(paths.iter().map(|path| &path.slots)) {
            values.clear();
            values.extend(paths.iter().filter_map(|path| match &path.slots[slot] {
                SlotState::Bound(value) => Some(value),
                _ => None,
            }));
            if values.len() == paths.len() {
                let name = self.slot_name(slot);
                if let Some(param) = merge(self, &values, name) {
                    self.slots.set(slot, SlotState::Bound(param));
                }
            } else if paths.iter().any(|path| !matches!(path.slots[slot], SlotState::Unbound)) {
                self.slots.set(slot, SlotState::Doubtful);
            }
        }
        for (path, edge) in paths.iter().zip(edges) {
            self.graph.blocks[path.block].exit = Exit::Jump(edge);
        }
        self.block = block;
        self.last_join = Some(Join { paths, joined: self.suspend(NONE) });
        Ok(value)
    }

    /// Splits the paths of `join` into those with a constant in `slot` and the others. None if
    /// there is no such constant, or anything has been built since the join.
    pub(super) fn undo_join(
        &self,
        join: Join,
        slot: usize,
    ) -> Option<(Vec<OpenPath>, Vec<OpenPath>)> {
        let is_untouched = join.joined.block == self.block
            && self.graph.blocks[self.block].insts.is_empty()
            && join.joined.slots.is(&self.slots);
        let is_constant =
            |path: &OpenPath| matches!(path.slots[slot], SlotState::Bound(Operand::Const(_)));
        let (set, others): (Vec<_>, _) = join.paths.into_iter().partition(is_constant);
        (is_untouched && !set.is_empty()).then_some((set, others))
    }

    /// Builds something from where `paths` meet. If control reaches its end, that is added to `ends`.
    pub(super) fn arm(
        &mut self,
        paths: Vec<OpenPath>,
        ends: &mut Vec<OpenPath>,
        build: impl FnOnce(&mut Self) -> Flow,
    ) {
        if let Ok(value) = self.join(paths, self.span).and_then(|_| build(self)) {
            ends.push(self.suspend(value));
        }
    }

    /// Builds the body of a loop or a `try`. Returns the path through its end, if any, and the
    /// early exits.
    pub(super) fn within(
        &mut self,
        kind: EnclosingKind,
        build: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> (Vec<OpenPath>, EnclosingStatement) {
        self.enclosing.push(EnclosingStatement { kind, paths: Default::default() });
        let end = build(self).ok().map(|()| self.suspend(NONE));
        (end.into_iter().collect(), self.enclosing.pop().expect("it was pushed above"))
    }

    pub(super) fn leave(&mut self, how: Leave, value: Operand) -> Unreachable {
        let path = self.suspend(value);
        self.send(how, path);
        Unreachable
    }

    /// Hands `path` to the innermost enclosing statement that intercepts it, or lets it leave the
    /// function.
    pub(super) fn send(&mut self, how: Leave, path: OpenPath) {
        if let Some(enclosing) =
            self.enclosing.iter_mut().rfind(|enclosing| enclosing.intercepts(how))
        {
            return enclosing.paths[how as usize].push(path);
        }
        let (span, value) = (self.span, self.resume(path));
        let exit = match how {
            Leave::Raise => Exit::Raise(value),
            _ if self.generator.is_none() => Exit::Return(value),
            _ => match self.library("kindling.generators", "FINISHED") {
                Ok(finished) => Exit::Raise(Operand::Const(finished)),
                Err(Unreachable) => return,
            },
        };
        self.terminate(exit, span);
    }
}
