//! What is accepted, but does not do what a reader of Python 3, or of plain Python, expects.

use super::Inference;
use super::typed::Operand;
use super::types::Kind;
use crate::sorting::Order;
use crate::source::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Warning {
    FloorDivision,
    IgnoredEquality,
    IgnoredTruth,
    IgnoredText,
    IgnoredHook,
    LeftOperandFirst,
    MayBeUnassigned,
}

impl Warning {
    fn message_and_help(self) -> (&'static str, &'static str) {
        match self {
            Warning::FloorDivision => (
                "`/` on two integers rounds down, as in Python 2",
                "write `//` to say so, or add `from __future__ import division`",
            ),
            Warning::IgnoredEquality => (
                "this compares the identity of instances: `__eq__` is not called at run time",
                "call a method, or write `is` to say so",
            ),
            Warning::IgnoredTruth => (
                "this only tests for None: `__len__` and `__nonzero__` are not called for it",
                "write `len(...) > 0`, or `is not None` to say so",
            ),
            Warning::IgnoredHook => (
                "only subclasses define this attribute, and `__getattr__` is not called for the others",
                "define it in the base class too, or assert the subclass with `isinstance`",
            ),
            Warning::LeftOperandFirst => (
                "this asks the left operand first, even if the right one is of a subclass that overrides the reflected method",
                "call the subclass's method by its name where it must come first",
            ),
            Warning::MayBeUnassigned => (
                "this variable is not assigned on every way that leads here",
                "give it a value before the `if`, the loop or the `try` that assigns it",
            ),
            Warning::IgnoredText => (
                "this gives the class and an address: `__str__` and `__repr__` are not called at run time",
                "call a method that builds the text",
            ),
        }
    }
}

impl Inference<'_> {
    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.interpreter.sources.is_builtin(self.here.span) {
            self.here.warnings.push((self.here.span, warning));
        }
    }

    /// Warns if the value is an instance with one of the special methods that RPython ignores.
    pub(super) fn warn_if_defined(&mut self, value: Operand, methods: &[&str], warning: Warning) {
        let Kind::Instance(class) = value.ty.kind else { return };
        if methods.iter().any(|name| self.types.classes.lookup(class, name).is_some()) {
            self.warn(warning);
        }
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let notes = self.progress.values().flat_map(|body| &body.blocks);
        let mut warnings: Vec<_> = notes.flat_map(|notes| &notes.warnings).copied().collect();
        warnings.order();
        warnings.dedup();
        let diagnostic = |(span, warning): (_, Warning)| {
            let (message, help) = warning.message_and_help();
            Diagnostic::warning(span, message).help(help)
        };
        warnings.into_iter().map(diagnostic).collect()
    }
}
