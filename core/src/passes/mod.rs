//! The optimizer of the whole program.

use crate::ir::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Before the JIT takes its snapshot: what it must see stays as it is.
    Shared,
    /// After that: only the compiled program is left to serve.
    Program,
}

/// Hears of each pass once it has run, to time it or to print the program.
pub trait Observer {
    fn after(&mut self, pass: &'static str, program: &Program);
}

impl Observer for () {
    fn after(&mut self, _: &'static str, _: &Program) {}
}

/// The names that [`run`] gives to its observer, in order.
pub fn names(_: Phase) -> impl Iterator<Item = &'static str> {
    std::iter::empty()
}

pub fn run(_: &mut Program, _: Phase, _: &mut dyn Observer) {}
