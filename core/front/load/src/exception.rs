//! Exceptions in flight, and the messages made of those that nothing catches.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

use crate::frame::Frame;
use crate::{Class, Instance, Interpreter, ObjectId, Result, Type, Value};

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
struct Step {
    frame: ObjectId,
    function: Name,
    span: Span,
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

/// How many steps of a long traceback are shown at each end.
const TRACEBACK_EDGE: usize = 6;

impl Exception {
    fn new(instance: Rc<Instance>, detail: Detail) -> Exception {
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

impl Interpreter {
    pub fn error(&self, class: Type, message: impl AsRef<str>) -> Exception {
        self.detailed_error(class, message.as_ref(), Detail::None)
    }

    pub(crate) fn detailed_error(&self, class: Type, message: &str, detail: Detail) -> Exception {
        Exception::new(self.builtin_exception(class, &[Value::str(message)]), detail)
    }

    pub(crate) fn error_with_args(&self, class: Type, args: &[Value]) -> Exception {
        Exception::new(self.builtin_exception(class, args), Detail::None)
    }

    fn builtin_exception(&self, class: Type, args: &[Value]) -> Rc<Instance> {
        let instance = Instance::new(self.class(class), None);
        super::builtins::initialize_exception(&instance, args);
        instance
    }

    pub(crate) fn timeout(&self) -> Exception {
        self.detailed_error(Type::BaseException, "out of time", Detail::Timeout)
    }

    /// An exception that stands for a finished message.
    pub(crate) fn refusal(&self, class: Type, diagnostic: Diagnostic) -> Exception {
        let message = diagnostic.message.clone();
        self.detailed_error(class, &message, Detail::Diagnostic(Box::new(diagnostic)))
    }

    /// What `raise raised, argument` raises.
    pub(crate) fn instantiate_exception(
        &mut self,
        raised: &Value,
        argument: &Value,
    ) -> Result<Exception> {
        let raisable = |class: &Class| class.is_old_style || class.extends(Type::BaseException);
        let value = match (raised, argument) {
            (Value::Class(class), _) if !raisable(class) => raised.clone(),
            (Value::Class(class), Value::Instance(given)) if given.class().is_subclass(class) => {
                argument.clone()
            }
            (Value::Class(_), Value::None) => self.call(raised, &[])?,
            (Value::Class(_), Value::Tuple(args)) => self.call(raised, args)?,
            (Value::Class(_), _) => self.call(raised, std::slice::from_ref(argument))?,
            (_, Value::None) => raised.clone(),
            _ => raise!(self, TypeError, "instance exception may not have a separate value"),
        };
        match value {
            Value::Instance(instance) if raisable(&instance.class()) => {
                Ok(Exception::new(instance, Detail::None))
            }
            _ => {
                let found = self.type_name(&value);
                raise!(self, TypeError, "exceptions must derive from BaseException, not {found}")
            }
        }
    }

    /// `KeyError: 'x'`
    pub fn describe(&mut self, exception: &Exception) -> String {
        let name = exception.0.class.name();
        match self.str(exception.value()).unwrap_or_default() {
            text if text.is_empty() => name.to_string(),
            text => format!("{name}: {}", String::from_utf8_lossy(&text)),
        }
    }

    /// Points at the innermost line of the user's in the traceback, or else at `fallback`.
    pub fn diagnostic(&mut self, exception: &Exception, fallback: Span) -> Diagnostic {
        let message = match &exception.0.detail {
            Detail::Diagnostic(diagnostic) => diagnostic.message.clone(),
            Detail::Timeout if self.system.is_interrupted() => "interrupted at import time".into(),
            Detail::Timeout => "the time limit passed at import time".to_owned(),
            _ => self.describe(exception),
        };
        let traceback = exception.0.traceback.borrow();
        let mut steps: Vec<&Step> =
            traceback.iter().filter(|step| !self.sources.is_builtin(step.span)).collect();
        let span = steps.first().map_or(fallback, |step| step.span);
        let mut diagnostic = Diagnostic::error(span, message);
        if let Detail::Diagnostic(whole) = &exception.0.detail {
            diagnostic = (**whole).clone();
        } else if steps.is_empty() {
            // The fault is the library's own, so its lines are all that there is to show.
            steps.extend(traceback.iter());
        } else if !exception.is_timeout() {
            diagnostic = diagnostic.label(span, "raised here, at import time");
        }
        if steps.len() > 1 || steps.first().is_some_and(|step| step.span != diagnostic.span) {
            diagnostic = diagnostic.note(self.format_traceback(&steps));
        }
        let suggestion;
        let detail = match &exception.0.detail {
            Detail::NoAttribute(value, name) => {
                suggestion =
                    Detail::suggest(name, self.attribute_names(value).iter().map(|n| &**n));
                &suggestion
            }
            detail => detail,
        };
        match detail {
            Detail::Help(help) => diagnostic.help(help),
            _ => diagnostic,
        }
    }

    fn format_traceback(&self, steps: &[&Step]) -> String {
        let mut lines = vec!["Traceback (most recent call last):".to_owned()];
        let hidden = TRACEBACK_EDGE..steps.len().saturating_sub(TRACEBACK_EDGE);
        for (index, step) in steps.iter().rev().enumerate() {
            if hidden.contains(&index) {
                lines.extend((index == hidden.start).then(|| "  ...".to_owned()));
            } else if let Some(file) = self.sources.file(step.span.file) {
                let (line, _) = file.line_and_column(step.span.start);
                lines.push(format!("  File \"{}\", line {line}, in {}", file.path, step.function));
                lines.push(format!("    {}", file.line(line).trim_start()));
            }
        }
        lines.join("\n")
    }
}
