//! From the bytes of a file to its syntax tree.

use kindling_source::{Diagnostic, FileId, Span};
use kindling_syntax::encoding::{self, Encoding};
use ruff_python_ast::{ModModule, PythonVersion};
use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};
use ruff_text_size::{Ranged, TextRange};

use super::nesting;

/// The newest syntax that is accepted.
pub const SYNTAX: PythonVersion = PythonVersion::PY312;
const MAX_SOURCE: usize = 16 << 20;

pub fn span(file: FileId, range: TextRange) -> Span {
    Span { file, start: range.start().into(), end: range.end().into() }
}

/// The text as Python reads it, with `\n` for each line ending. An error's span is in `bytes`.
pub fn decode(file: FileId, bytes: &[u8]) -> Result<String, Box<Diagnostic>> {
    let at = |offset: usize| Span { file, start: offset as u32, end: offset as u32 };
    if bytes.len() > MAX_SOURCE {
        let message = format!("this file is longer than the limit of {} MB", MAX_SOURCE >> 20);
        return Err(Diagnostic::error(at(0), message).into());
    }
    let (declared, start) = encoding::detect(file, bytes)?;
    let text = match (declared, std::str::from_utf8(&bytes[start..])) {
        (Encoding::Latin1, _) => bytes.iter().copied().map(char::from).collect(),
        (Encoding::Utf8, Ok(text)) => text.to_owned(),
        (Encoding::Other, Ok(text)) if text.is_ascii() => text.to_owned(),
        (Encoding::Utf8, Err(error)) => {
            let error = Diagnostic::error(at(start + error.valid_up_to()), "this is not UTF-8");
            return Err(error.help("save the file as UTF-8").into());
        }
        (Encoding::Other, _) => {
            let error = Diagnostic::error(at(0), "this file's encoding is not supported");
            return Err(error.help("save it as UTF-8, and remove its `coding` comment").into());
        }
    };
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The tree, or the first error of each line that has one.
pub fn parse(file: FileId, text: &str) -> Result<ModModule, Vec<Diagnostic>> {
    let may_be_deep = nesting::check(file, text).map_err(|error| vec![*error])?;
    let parsed =
        parse_unchecked(text, ParseOptions::from(Mode::Module).with_target_version(SYNTAX));
    let invalid = parsed.errors().iter().map(|it| (it.range(), it.error.to_string()));
    let too_new = parsed.unsupported_syntax_errors().iter().map(|it| (it.range(), it.to_string()));
    let mut errors: Vec<_> = invalid.chain(too_new).collect();
    errors.sort_by_key(|(range, _)| range.start());
    errors.dedup_by(|(later, _), (earlier, _)| {
        !text[TextRange::new(earlier.start(), later.start())].contains('\n')
    });
    match parsed.try_into_module() {
        Some(module) if errors.is_empty() => return Ok(module.into_syntax()),
        // Dropping the tree would recurse as deep as it is.
        tree if may_be_deep => std::mem::forget(tree),
        _ => {}
    }
    Err(errors.into_iter().map(|(range, it)| syntax_error(span(file, range), &it)).collect())
}

/// Takes a message of Ruff's, which is a sentence.
pub fn syntax_error(span: Span, message: &str) -> Diagnostic {
    let mut message = message.trim_end_matches('.').to_owned();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    Diagnostic::error(span, message)
}
