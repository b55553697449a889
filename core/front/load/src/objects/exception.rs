//! Exceptions in flight.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

use super::frame::Frame;
use crate::{Class, Instance, ObjectId, Type, Value};

/// A raised Python exception, with its traceback.
#[derive(Clone, Debug)]
pub struct Exception(Rc<Raised>);

#[derive(Debug)]
struct Raised {
    value: Value,
    class: Rc<Class>,
    /// Innermost first.
    traceback: RefCell<Vec<Step>>,
    detail: Detail,
}

#[derive(Debug)]
pub(crate) struct Step {
    frame: ObjectId,
    pub function: Name,
    pub span: Span,
}

/// What a message needs beyond the exception itself.
#[derive(Debug)]
pub(crate) enum Detail {
    None,
    Timeout,
    Help(String),
    /// Most of these are caught, so the search for a similar name is put off.
    NoAttribute(Value, String),
    /// The whole message.
    Diagnostic(Box<Diagnostic>),
}

impl Exception {
    pub(crate) fn new(instance: Rc<Instance>, detail: Detail) -> Exception {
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

    /// The deadline has passed. Nothing may swallow this one.
    pub fn is_timeout(&self) -> bool {
        matches!(self.0.detail, Detail::Timeout)
    }

    pub(crate) fn detail(&self) -> &Detail {
        &self.0.detail
    }

    /// Innermost first.
    pub(crate) fn traceback(&self) -> Ref<'_, Vec<Step>> {
        self.0.traceback.borrow()
    }

    /// Adds a frame to the traceback, unless a smaller part of its code has done so.
    pub(crate) fn passes(&self, frame: &Frame, span: Span) {
        let mut traceback = self.0.traceback.borrow_mut();
        if traceback.last().is_none_or(|step| step.frame != frame.id) {
            traceback.push(Step { frame: frame.id, function: frame.name, span });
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

impl Detail {
    pub fn suggest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Detail {
        closest_name(wrong, candidates)
            .map_or(Detail::None, |name| Detail::Help(format!("did you mean `{}`?", name.as_ref())))
    }
}
