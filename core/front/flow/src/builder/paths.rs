//! Variables, and what becomes of them where control forks and joins.

use kindling_load::Class;
use kindling_syntax::ast::{Binding, Variable};

use super::*;

#[derive(Clone)]
pub enum Slot {
    Unbound,
    /// Assigned on only some of the ways here.
    Doubtful,
    Bound(Operand),
}

/// A block that is still open, set aside until it is known where it goes on.
pub struct Path {
    pub block: Block,
    pub slots: Rc<Vec<Slot>>,
    /// What it carries: an expression's value, a result or an exception.
    pub value: Operand,
}

/// Paths that have met, for as long as that can be undone.
pub struct Join {
    paths: Vec<Path>,
    joined: Path,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leave {
    Break,
    Continue,
    Return,
    Raise,
}

pub enum FrameKind {
    Loop,
    /// With the classes that its clauses name.
    Except(Vec<Rc<Class>>),
    /// Also a `with`.
    Finally,
}

/// A statement that takes in the paths that leave its body early.
pub struct Frame {
    pub kind: FrameKind,
    paths: [Vec<Path>; 4],
}

impl Frame {
    pub fn take(&mut self, how: Leave) -> Vec<Path> {
        std::mem::take(&mut self.paths[how as usize])
    }

    pub fn intercepts(&self, how: Leave) -> bool {
        match self.kind {
            FrameKind::Loop => matches!(how, Leave::Break | Leave::Continue),
            FrameKind::Except(_) => how == Leave::Raise,
            FrameKind::Finally => true,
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

impl Builder<'_> {
    pub(super) fn set_slot(&mut self, slot: usize, contents: Slot) {
        Rc::make_mut(&mut self.slots)[slot] = contents;
    }

    pub(super) fn bind(&mut self, slot: usize, value: Operand) {
        if let Operand::Var(var) = value {
            self.graph.vars[var].name = self.graph.vars[var].name.or(self.slot_name(slot));
        }
        self.set_slot(slot, Slot::Bound(value));
        if let Some(flag) = self.flag_of(slot) {
            self.set_slot(flag, Slot::Bound(Operand::Const(Value::Bool(true))));
        }
    }

    pub(super) fn unbind(&mut self, slot: usize) {
        let Some(flag) = self.flag_of(slot) else { return self.set_slot(slot, Slot::Unbound) };
        let undefined = self.emit(Op::Undefined, [], self.span);
        self.set_slot(slot, Slot::Bound(undefined));
        self.set_slot(flag, Slot::Bound(Operand::Const(Value::Bool(false))));
    }

    /// The slot that says whether this one has been assigned, if that is ever in doubt.
    pub(super) fn flag_of(&self, slot: usize) -> Option<usize> {
        let index = self.lessons.flagged.iter().position(|&flagged| flagged == slot)?;
        Some(self.slots.len() - 2 - index)
    }

    pub(super) fn slot_name(&self, slot: usize) -> Option<Name> {
        let scope = &self.function.code.scope;
        scope.locals.iter().copied().chain(scope.cells.iter().map(|cell| cell.name)).nth(slot)
    }

    /// None for a variable that is not the function's own.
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
    pub(super) fn suspend(&mut self, value: Operand) -> Path {
        Path { block: self.block, slots: self.slots.clone(), value }
    }

    /// A new block, for an exit of the open one to lead to.
    pub(super) fn fork(&mut self, value: Operand) -> Path {
        Path { block: self.graph.add_block(self.span), slots: self.slots.clone(), value }
    }

    pub(super) fn resume(&mut self, path: Path) -> Operand {
        (self.block, self.slots) = (path.block, path.slots);
        path.value
    }

    /// Goes on where all of `paths` meet, and gives what they carry. What differs between them
    /// becomes a parameter.
    pub(super) fn join(&mut self, mut paths: Vec<Path>, span: Span) -> Flow {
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
        let differ = paths.iter().any(|path| !Rc::ptr_eq(&path.slots, &self.slots));
        for slot in (0..self.slots.len()).filter(|_| differ) {
            values.clear();
            values.extend(paths.iter().filter_map(|path| match &path.slots[slot] {
                Slot::Bound(value) => Some(value),
                _ => None,
            }));
            if values.len() == paths.len() {
                let name = self.slot_name(slot);
                if let Some(param) = merge(self, &values, name) {
                    self.set_slot(slot, Slot::Bound(param));
                }
            } else if paths.iter().any(|path| !matches!(path.slots[slot], Slot::Unbound)) {
                self.set_slot(slot, Slot::Doubtful);
            }
        }
        for (path, edge) in paths.iter().zip(edges) {
            self.graph.blocks[path.block].exit = Exit::Jump(edge);
        }
        self.block = block;
        self.last_join = Some(Join { paths, joined: self.suspend(NONE) });
        Ok(value)
    }

    /// The paths of `join` that have a constant in `slot`, and the others, unless there are none of
    /// the first or something has happened since.
    pub(super) fn undo_join(&self, join: Join, slot: usize) -> Option<(Vec<Path>, Vec<Path>)> {
        let is_untouched = join.joined.block == self.block
            && self.graph.blocks[self.block].insts.is_empty()
            && Rc::ptr_eq(&join.joined.slots, &self.slots);
        let is_constant = |path: &Path| matches!(path.slots[slot], Slot::Bound(Operand::Const(_)));
        let (set, others): (Vec<_>, _) = join.paths.into_iter().partition(is_constant);
        (is_untouched && !set.is_empty()).then_some((set, others))
    }

    /// Builds something from where `paths` meet. If control reaches its end, that is added to `ends`.
    pub(super) fn arm(
        &mut self,
        paths: Vec<Path>,
        ends: &mut Vec<Path>,
        build: impl FnOnce(&mut Self) -> Flow,
    ) {
        if let Ok(value) = self.join(paths, self.span).and_then(|_| build(self)) {
            ends.push(self.suspend(value));
        }
    }

    /// Builds a body inside a new frame. Gives the path through its end, if any, and the frame.
    pub(super) fn within(
        &mut self,
        kind: FrameKind,
        build: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> (Vec<Path>, Frame) {
        self.frames.push(Frame { kind, paths: Default::default() });
        let end = build(self).ok().map(|()| self.suspend(NONE));
        (end.into_iter().collect(), self.frames.pop().expect("frames are balanced"))
    }

    pub(super) fn leave(&mut self, how: Leave, value: Operand) -> Unreachable {
        let path = self.suspend(value);
        self.send(how, path);
        Unreachable
    }

    /// Hands `path` to the innermost frame that wants it, or lets it leave the function.
    pub(super) fn send(&mut self, how: Leave, path: Path) {
        if let Some(frame) = self.frames.iter_mut().rfind(|frame| frame.intercepts(how)) {
            return frame.paths[how as usize].push(path);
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
