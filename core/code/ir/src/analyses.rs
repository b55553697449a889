//! One context for each function, which holds its CFG, dominators, loops and liveness.
//!
//! Each is computed when it is first asked for, and shared until the function changes. A pass need
//! not announce a change: any mutable access to blocks or instructions counts as one. What a pass
//! has been given stays as it was, so it may walk the old CFG while it rewrites the function.

use std::cell::{Cell, RefCell, RefMut};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use crate::loops::Loops;
use crate::{Block, Cfg, Dominators, Function, Liveness};

/// A part of a function that notes when it is borrowed mutably.
#[derive(Clone, Debug, Default)]
pub struct Tracked<T> {
    value: T,
    has_changed: Cell<bool>,
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.has_changed.set(true);
        &mut self.value
    }
}

#[derive(Clone, Default)]
pub(crate) struct Analyses(RefCell<Results>);

#[derive(Clone, Default)]
struct Results {
    cfg: Option<Rc<Cfg>>,
    dominators: Option<Rc<Dominators>>,
    loops: Option<Result<Rc<Loops>, Block>>,
    liveness: Option<Rc<Liveness>>,
}

impl std::fmt::Debug for Analyses {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Analyses")
    }
}

impl Function {
    pub fn cfg(&self) -> Rc<Cfg> {
        self.results().cfg.get_or_insert_with(|| Rc::new(Cfg::new(self))).clone()
    }

    pub fn dominators(&self) -> Rc<Dominators> {
        let cfg = self.cfg();
        self.results().dominators.get_or_insert_with(|| Rc::new(Dominators::new(&cfg))).clone()
    }

    /// Fails with the first block of a cycle that has several entries.
    pub fn loops(&self) -> Result<Rc<Loops>, Block> {
        let cfg = self.cfg();
        self.results().loops.get_or_insert_with(|| Loops::new(&cfg).map(Rc::new)).clone()
    }

    pub fn liveness(&self) -> Rc<Liveness> {
        let cfg = self.cfg();
        self.results().liveness.get_or_insert_with(|| Rc::new(Liveness::new(self, &cfg))).clone()
    }

    /// The results that still hold.
    fn results(&self) -> RefMut<'_, Results> {
        let mut results = self.analyses.0.borrow_mut();
        let has_new_entry = results.cfg.as_ref().is_some_and(|cfg| cfg.order[0] != self.entry);
        if self.blocks.has_changed.take() || has_new_entry {
            *results = Results::default();
        }
        if self.insts.has_changed.take() {
            results.liveness = None;
        }
        results
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use crate::Terminator;
    use crate::text::testing;

    const TEXT: &str = "
fn main(a: int, b: int) -> int {
    jump next
next:
    c = int_add a, a
    return c
}";

    #[test]
    fn results_are_shared_until_the_function_changes() {
        let mut program = testing::program(TEXT);
        let id = testing::find(&program, "main");
        let function = &mut program.functions[id];
        let (cfg, next) = (function.cfg(), function.cfg().order[1]);
        let &[a, b] = function.params() else { panic!() };
        assert_eq!(function.liveness().live_in(next), [a]);

        let sum = function.blocks.get(next).unwrap().insts[0];
        function.insts[sum].args[1] = b;
        assert_eq!(function.liveness().live_in(next), [a, b]);
        assert!(Rc::ptr_eq(&cfg, &function.cfg()));

        function.blocks[cfg.order[0]].terminator = Terminator::Return(Some(a));
        assert_eq!((cfg.order.len(), function.cfg().order.len()), (2, 1));
    }
}
