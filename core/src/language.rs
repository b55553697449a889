//! Which language a target is, and the way from Python 3 to a module that import time can run.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use kindling_ir::Program;
use kindling_load::rpython::RPythonLibrary;
use kindling_load::{Interpreter, Library, Module, Value};
use kindling_python3::{Reason, Request, Rewritten};
use kindling_source::{Diagnostic, FileId, Severity, Sources, Span};
use kindling_system::{Status, Subject, System};
use serde::Serialize;

use crate::Target;
use crate::translate::import_roots;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    RPython,
    Python3,
}

impl FromStr for Language {
    type Err = String;

    /// Takes Python's major version.
    fn from_str(text: &str) -> Result<Language, String> {
        match text {
            "2" => Ok(Language::RPython),
            "3" => Ok(Language::Python3),
            _ => Err(format!("`{text}` is no version of Python; write 2 for RPython, or 3")),
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Language::RPython { "RPython" } else { "Python 3" })
    }
}

/// The language that a program was taken as.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChosenLanguage {
    pub language: Language,
    /// What in the source decided it. Absent if the caller did.
    pub reason: Option<String>,
    #[serde(skip)]
    rules_out_python3: bool,
}

impl ChosenLanguage {
    pub(crate) fn of(request: Request<'_>, given: Option<Language>) -> ChosenLanguage {
        if let Some(language) = given {
            return ChosenLanguage::given(language);
        }
        let sign = kindling_python3::plain_sign_of_rpython(request);
        ChosenLanguage::because(&sign.unwrap_or_else(|| kindling_python3::choose_language(request)))
    }

    fn given(language: Language) -> ChosenLanguage {
        ChosenLanguage { language, reason: None, rules_out_python3: false }
    }

    fn because(reason: &Reason) -> ChosenLanguage {
        let language = if reason.means_python3() { Language::Python3 } else { Language::RPython };
        ChosenLanguage {
            language,
            reason: Some(reason.to_string()),
            rules_out_python3: reason.rules_out_python3(),
        }
    }

    /// A note for an error, if the program may well have been meant in the other language.
    pub(crate) fn doubt(&self, request: Request<'_>) -> Option<String> {
        if self.language == Language::RPython {
            // A host may not have loaded Python 3's front end, so this does without it.
            let is_sure = self.rules_out_python3 || kindling_python3::imports_for_rpython(request);
            let note =
                format!("this program is taken as {self}; `--python 3` takes it as Python 3");
            return (!is_sure).then_some(note);
        }
        let by_source = ChosenLanguage::of(request, None);
        (by_source.language == Language::RPython)
            .then(|| format!("by its source this program is {by_source}; `--python 2` takes it so"))
    }
}

impl fmt::Display for ChosenLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reason {
            Some(reason) => write!(f, "{}, since {reason}", self.language),
            None => self.language.fmt(f),
        }
    }
}

/// The language of a target that can do without Python 3's front end, for a host that loads that on
/// demand. It must give the answer back as [`Runtime::settled_language`](crate::Runtime::settled_language).
pub fn language_without_python3(target: &Target, system: &dyn System) -> Option<ChosenLanguage> {
    let rpython = ChosenLanguage::given(Language::RPython);
    if target.is_module {
        return None;
    }
    if let Some(language) = target.language {
        return (language == Language::RPython).then_some(rpython);
    }
    // A pipe can be read only once.
    if system.kind(Subject::Path(&target.main)) != Ok(Status::FILE) {
        return None;
    }
    let source = system.read_file(&target.main).ok()?;
    if kindling_built::is_built(&source) {
        return Some(rpython);
    }
    let (roots, library) = (import_roots(target, system), RPythonLibrary::default());
    let request = request(&target.main, Some(&source), &roots, system, &library);
    kindling_python3::plain_sign_of_rpython(request).map(|sign| ChosenLanguage::because(&sign))
}

pub(crate) fn request<'a>(
    main: &'a str,
    source: Option<&'a [u8]>,
    roots: &'a [String],
    system: &'a dyn System,
    library: &RPythonLibrary,
) -> Request<'a> {
    Request { main, source, roots, system, library: library.files() }
}

/// Leads from the RPython that a Python 3 program became back to its source.
pub(crate) struct SourceMap {
    file: FileId,
    line_spans: Vec<Span>,
}

impl SourceMap {
    /// Python's tracebacks are the run time's own work, so no function notes one for the host.
    pub fn apply(&self, program: &mut Program, sources: &Sources) {
        let untraced = program.gc() != kindling_ir::Gc::Refcount;
        program.functions.values_mut().for_each(|function| function.hints.untraced = untraced);
        for origin in program.origins.values_mut().filter(|origin| origin.span.file == self.file) {
            let line = sources.line_and_column(origin.span).map_or(0, |(line, _)| line as usize);
            origin.span = self.line_spans.get(line.wrapping_sub(1)).copied().unwrap_or(Span::NONE);
        }
    }
}

/// Imports the rewritten program.
pub(crate) fn load(
    vm: &mut Interpreter,
    main: &str,
    rewritten: Rewritten,
) -> Result<(Rc<Module>, SourceMap), Vec<Diagnostic>> {
    let Rewritten { text, line_spans, wanted, mut errors, .. } = rewritten;
    if text.is_empty() {
        return Err(errors);
    }
    let (file, module) = (vm.sources.next_file(), Module::new("_python3_program"));
    let loaded =
        vm.importer().run_text(&module, format!("<{main} as RPython>"), text).and_then(|()| {
            for wanted in wanted {
                let names = [wanted.module, wanted.name].map(|name| Value::str(&name));
                if vm.call_library("kindling.python3.compiled.linking", "lacks", &names)?.as_int()
                    == Some(1)
                {
                    match wanted.refusal.severity {
                        Severity::Error => errors.push(wanted.refusal),
                        Severity::Warning => vm.warnings.others.push(wanted.refusal),
                    }
                }
            }
            Ok(())
        });
    errors.sort_by_key(|error| error.span);
    errors.dedup();
    match loaded {
        _ if !errors.is_empty() => Err(errors),
        Ok(()) => Ok((module, SourceMap { file, line_spans })),
        Err(exception) => Err(vec![vm.diagnostic(&exception, Span::NONE)]),
    }
}
