//! What import time reports: warnings, and the message for an exception that nothing catches.

use kindling_source::{Diagnostic, Sources, Span};

use crate::objects::exception::{ErrorDetail, TracebackEntry};
use crate::{Exception, Interpreter, Value};

/// How many entries of a long traceback are shown at each end.
const TRACEBACK_EDGE: usize = 6;

#[derive(Default)]
pub struct ImportWarnings {
    /// Failed imports that the program should not do without, even if it catches the error.
    pub failed_imports: Vec<Diagnostic>,
    /// The warnings from parsing the user's files. Later stages add theirs.
    pub others: Vec<Diagnostic>,
}

impl Interpreter {
    /// `KeyError: 'x'`
    pub fn describe(&mut self, exception: &Exception) -> String {
        let name = exception.class().name();
        match self.str(exception.value()).unwrap_or_default() {
            text if text.is_empty() => name.to_string(),
            text => format!("{name}: {}", String::from_utf8_lossy(&text)),
        }
    }

    /// Points at the innermost line of the user's in the traceback, or else at `fallback`.
    pub fn diagnostic(&mut self, exception: &Exception, fallback: Span) -> Diagnostic {
        let message = match exception.detail() {
            ErrorDetail::Diagnostic(diagnostic) => diagnostic.message.clone(),
            ErrorDetail::Timeout if self.system.is_interrupted() => {
                "interrupted at import time".into()
            }
            ErrorDetail::Timeout => "the time limit passed at import time".to_owned(),
            _ => self.describe(exception),
        };
        let traceback = exception.traceback();
        let mut steps: Vec<&TracebackEntry> =
            traceback.iter().filter(|step| !self.sources.is_builtin(step.span)).collect();
        let span = steps.first().map_or(fallback, |step| step.span);
        let mut diagnostic = Diagnostic::error(span, message);
        if let ErrorDetail::Diagnostic(whole) = exception.detail() {
            diagnostic = (**whole).clone();
        } else if steps.is_empty() {
            // The fault is the library's own, so its lines are all that there is to show.
            steps.extend(traceback.iter());
        } else if !exception.is_timeout() {
            diagnostic = diagnostic.label(span, "raised here, at import time");
        }
        if steps.len() > 1 || steps.first().is_some_and(|step| step.span != diagnostic.span) {
            let (note, outermost) =
                (format_traceback(&self.sources, &steps), steps[steps.len() - 1].span);
            match self.sources.is_builtin(outermost) {
                true => diagnostic.library_notes.push((outermost.file, note)),
                false => diagnostic.notes.push(note),
            }
        }
        let suggestion;
        let detail = match exception.detail() {
            ErrorDetail::NoAttribute(value, name) => {
                suggestion =
                    ErrorDetail::suggest(name, self.attribute_names(value).iter().map(|n| &**n));
                &suggestion
            }
            ErrorDetail::NoName(Value::Dict(globals), locals, name) => {
                let scopes = [globals, &self.modules.builtins.dict];
                let known = scopes.iter().flat_map(|scope| scope.named_items()).map(|item| item.0);
                let known = locals.iter().copied().chain(known);
                suggestion = ErrorDetail::suggest(name, known.map(|known| known.as_str()));
                &suggestion
            }
            detail => detail,
        };
        match detail {
            ErrorDetail::Help(help) => diagnostic.help(help),
            _ => diagnostic,
        }
    }
}

fn format_traceback(sources: &Sources, steps: &[&TracebackEntry]) -> String {
    let mut lines = vec!["Traceback (most recent call last):".to_owned()];
    let hidden = TRACEBACK_EDGE..steps.len().saturating_sub(TRACEBACK_EDGE);
    for (index, step) in steps.iter().rev().enumerate() {
        if hidden.contains(&index) {
            lines.extend((index == hidden.start).then(|| "  ...".to_owned()));
        } else if let Some(file) = sources.file(step.span.file) {
            let (line, _) = file.line_and_column(step.span.start);
            lines.push(format!("  File \"{}\", line {line}, in {}", file.path, step.function));
            lines.push(format!("    {}", file.line(line).trim_start()));
        }
    }
    lines.join("\n")
}
