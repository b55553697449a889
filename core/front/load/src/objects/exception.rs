//! Exceptions in flight.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

use super::frame::PythonFrame;
use crate::{Class, Instance, ObjectId, Type, Value};

/// A raised Python exception, with its traceback.
#[derive(Clone, Debug)]
pub struct Exception(Rc<Raised>);

#[derive(Debug)]
struct Raised {
    value: Value,
    class: Rc<Class>,
    /// Innermost first.
    traceback: RefCell<Vec<TracebackEntry>>,
    detail: ErrorDetail,
}

#[derive(Debug)]
pub(crate) struct TracebackEntry {
    frame: ObjectId,
    pub function: Name,
    pub span: Span,
}

/// What the report of an uncaught exception needs, beyond the exception itself.
#[derive(Debug)]
pub(crate) enum ErrorDetail {
    None,
    Timeout,
    /// No error: a `yield` is leaving an expression. Its statement stops it.
    Yield,
    Help(String),
    /// The object and the missing name. Most such errors are caught, so a similar name is searched
    /// for only in the report.
    NoAttribute(Value, String),
    /// The globals and the locals that were in scope, and the missing name. Likewise searched late.
    NoName(Value, Vec<Name>, String),
    /// A complete report, which replaces the usual one.
    Diagnostic(Box<Diagnostic>),
}

impl Exception {
    pub(crate) fn new(instance: Rc<Instance>, detail: ErrorDetail) -> Exception {
        let (class, traceback) = (instance.class(), RefCell::default());
        Exception(Rc::new(Raised { value: Value::Instance(instance), class, traceback, detail }))
    }

    /// The instance that was raised.
    pub fn value(&self) -> &Value {
        &self.0.value
    }

    pub fn class(&self) -> Rc<Class> {
        self.0.class.clone()
    }

    pub fn is(&self, builtin: Type) -> bool {
        self.0.class.extends(builtin)
    }

    /// Whether the deadline has passed or the user has interrupted. No `except` or `finally` may
    /// see this.
    pub fn is_timeout(&self) -> bool {
        matches!(self.0.detail, ErrorDetail::Timeout)
    }

    pub(crate) fn detail(&self) -> &ErrorDetail {
        &self.0.detail
    }

    /// Innermost first.
    pub(crate) fn traceback(&self) -> Ref<'_, Vec<TracebackEntry>> {
        self.0.traceback.borrow()
    }

    /// Adds a frame to the traceback, unless a nested expression of the same frame already has.
    #[cold]
    pub(crate) fn passes(&self, frame: &PythonFrame, span: Span) {
        let mut traceback = self.0.traceback.borrow_mut();
        if traceback.last().is_none_or(|step| step.frame != frame.id) {
            traceback.push(TracebackEntry { frame: frame.id, function: frame.name, span });
        }
    }
}

/// The candidate that `wrong` is most likely a misspelling of.
pub fn closest_name<S: AsRef<str>>(
    wrong: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    let (lowered, limit) = (wrong.to_lowercase(), wrong.len() / 3);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let text = candidate.as_ref();
        let near = text != wrong && text.len().abs_diff(wrong.len()) <= limit;
        Some((near.then(|| strsim::osa_distance(&lowered, &text.to_lowercase()))?, candidate))
    });
    let best = scored.filter(|(distance, _)| *distance <= limit).min_by_key(|scored| scored.0);
    best.map(|(_, candidate)| candidate)
}

impl ErrorDetail {
    pub fn suggest<S: AsRef<str>>(
        wrong: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> ErrorDetail {
        closest_name(wrong, candidates).map_or(ErrorDetail::None, |name| {
            ErrorDetail::Help(format!("did you mean `{}`?", name.as_ref()))
        })
    }
}
