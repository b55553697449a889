//! What is accepted, but does not do what a reader of Python 3, or of plain Python, expects.

use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

use crate::Inference;
use crate::classes::Classes;
use crate::typed::Operand;
use crate::types::{ClassId, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Warning {
    FloorDivision,
    IgnoredEquality,
    IgnoredHash,
    IgnoredTruth,
    IgnoredText,
    IgnoredHook,
    MayBeUnassigned,
    /// An attribute is read through this class. It counts only if some subclass never gets it.
    MayLack(ClassId, Name),
}

impl Warning {
    fn diagnostic(self, span: Span, classes: &Classes) -> Option<Diagnostic> {
        let (message, help) = match self {
            Warning::MayLack(class, name) => {
                let lacking = &classes[classes.lacking(class, name)?].object;
                let message = format!(
                    "this may be an instance of `{}`, which has no `{name}`",
                    lacking.name()
                );
                let warning =
                    Diagnostic::warning(span, message).label(lacking.span, "it is defined here");
                let warning = warning.note("as in RPython, the read raises no `AttributeError`");
                return Some(warning.help("test or assert the class with `isinstance` first"));
            }
            Warning::IgnoredHash => (
                "this key counts by its identity: `__eq__` and `__hash__` are not called at run time",
                "use an `r_dict`, which takes an equality and a hash function",
            ),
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
                "this calls no `__getattr__` or `__setattr__` at run time, since that can't be typed",
                "put what is only for import time under `if not we_are_translated():`",
            ),
            Warning::MayBeUnassigned => (
                "this variable is not assigned on every way that leads here",
                "give it a value before the `if`, the loop or the `try` that assigns it",
            ),
            Warning::IgnoredText => (
                "this gives the class and an address: `__str__` and `__repr__` are not called at run time",
                "call a method that builds the text",
            ),
        };
        Some(Diagnostic::warning(span, message).help(help))
    }
}

impl Inference<'_> {
    pub(crate) fn warn(&mut self, warning: Warning) {
        if !self.interpreter.sources.is_builtin(self.here.span) {
            self.here.warnings.push((self.here.span, warning));
        }
    }

    /// Warns if the value is an instance with one of the special methods that RPython ignores.
    pub(crate) fn warn_if_defined(&mut self, value: Operand, methods: &[&str], warning: Warning) {
        let is_instance = matches!(value.ty.kind, Kind::Instance(_));
        if is_instance && methods.iter().any(|name| self.has_method(value, name)) {
            self.warn(warning);
        }
    }

    pub(crate) fn warnings(&self) -> Vec<Diagnostic> {
        let notes = self.progress.values().flat_map(|body| &body.blocks);
        let mut warnings: Vec<_> = notes.flat_map(|notes| &notes.warnings).copied().collect();
        warnings.sort_by_key(|&(span, _)| span);
        let diagnostic =
            |(span, warning): (_, Warning)| warning.diagnostic(span, &self.types.classes);
        let mut warnings: Vec<_> = warnings.into_iter().filter_map(diagnostic).collect();
        warnings.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
        warnings
    }
}
