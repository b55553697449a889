//! What is accepted, but does not do what a reader of Python 3, or of plain Python, expects.

use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classes::Classes;
use crate::types::ClassId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Warning {
    FloorDivision,
    IgnoredEquality,
    IgnoredHash,
    IgnoredTruth,
    IgnoredText,
    IgnoredHook,
    MayBeUnassigned,
    /// An attribute is read through this class. In the end the warning is dropped, or else the class
    /// is replaced by a subclass that never gets the attribute.
    MayLack(ClassId, Name),
}

impl Warning {
    fn diagnostic(self, span: Span, classes: &Classes) -> Diagnostic {
        let (message, help) = match self {
            Warning::MayLack(class, name) => {
                let lacking = &classes[class].object;
                let message = format!(
                    "this may be an instance of `{}`, which has no `{name}`",
                    lacking.name()
                );
                let warning =
                    Diagnostic::warning(span, message).label(lacking.span, "it is defined here");
                let warning = warning.note("as in RPython, the read raises no `AttributeError`");
                return warning.help("test or assert the class with `isinstance` first");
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
        Diagnostic::warning(span, message).help(help)
    }
}

/// The warnings in the order of the source, each once.
pub(crate) fn warning_diagnostics(
    mut warnings: Vec<(Span, Warning)>,
    classes: &Classes,
) -> Vec<Diagnostic> {
    warnings.sort_by_key(|&(span, _)| span);
    let (mut lacking, mut seen) = (FxHashMap::default(), FxHashSet::default());
    let mut diagnostics = Vec::new();
    for (span, warning) in warnings {
        let warning = match warning {
            Warning::MayLack(class, name) => {
                let found =
                    *lacking.entry((class, name)).or_insert_with(|| classes.lacking(class, name));
                let Some(class) = found else { continue };
                Warning::MayLack(class, name)
            }
            other => other,
        };
        if seen.insert((span, warning)) {
            diagnostics.push(warning.diagnostic(span, classes));
        }
    }
    diagnostics
}
