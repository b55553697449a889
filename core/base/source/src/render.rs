//! Diagnostics as users see them: positions resolved, and drawn on their source lines.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use crate::{Diagnostic, FileId, Position, Severity, SourceFile, Sources, Span};

/// A stretch of source. Lines and columns count characters from 1, and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Place {
    #[serde(flatten)]
    pub start: Position,
    pub end_line: u32,
    pub end_column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Remark {
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
}

/// An error or a warning as plain data, with its positions resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Diagnostic"))]
pub struct Report {
    pub severity: Severity,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
    /// Other places that explain the message.
    pub labels: Vec<Remark>,
    pub notes: Vec<String>,
    /// What to write instead.
    pub help: Option<String>,
    /// The whole diagnostic, as the command prints it.
    pub rendered: String,
}

impl Report {
    /// A diagnostic that has no place of its own is put at the start of the file `fallback`.
    pub fn new(diagnostic: &Diagnostic, sources: &Sources, fallback: &str, color: bool) -> Report {
        let start = Position { file: fallback.to_owned(), line: 1, column: 1 };
        let nowhere = Place { start, end_line: 1, end_column: 1 };
        let labels = diagnostic.labels.iter().filter_map(|label| {
            Some(Remark { message: label.text.clone(), place: place(sources, label.span)? })
        });
        Report {
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            place: place(sources, diagnostic.span).unwrap_or(nowhere),
            labels: labels.collect(),
            notes: diagnostic.all_notes().cloned().collect(),
            help: diagnostic.help.clone(),
            rendered: render(diagnostic, sources, fallback, color),
        }
    }
}

pub fn place(sources: &Sources, span: Span) -> Option<Place> {
    let (end_line, end_column) = sources.file(span.file)?.line_and_column(span.end);
    Some(Place { start: sources.position(span)?, end_line, end_column })
}

fn render(diagnostic: &Diagnostic, sources: &Sources, fallback: &str, color: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message));
    if sources.file(diagnostic.span.file).is_none() {
        group = group.element(annotate_snippets::Origin::path(fallback).line(1).char_column(1));
    }
    for id in files_of(diagnostic) {
        if let Some(file) = sources.file(id) {
            group = group.element(snippet(diagnostic, id, file));
        }
    }
    let group = group
        .elements(diagnostic.all_notes().map(|note| Level::NOTE.message(note)))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group]) + "\n"
}

/// Each file once, the diagnostic's own first.
fn files_of(diagnostic: &Diagnostic) -> Vec<FileId> {
    let mut files = vec![diagnostic.span.file];
    for label in &diagnostic.labels {
        if !files.contains(&label.span.file) {
            files.push(label.span.file);
        }
    }
    files
}

fn snippet<'a>(
    diagnostic: &'a Diagnostic,
    id: FileId,
    file: &'a SourceFile,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let spans = diagnostic.labels.iter().map(|label| label.span).chain([diagnostic.span]);
    let (first_line, lines) = lines_of(file, spans.filter(|span| span.file == id));
    let text = text_of(&file.bytes[lines.clone()]);
    let underline = |span: Span| underline(&text, span, lines.start);
    let caption = diagnostic.labels.iter().find(|label| label.span == diagnostic.span);
    let primary = (diagnostic.span.file == id).then(|| {
        let caption = caption.map(|label| label.text.as_str());
        AnnotationKind::Primary.span(underline(diagnostic.span)).label(caption)
    });
    let context = diagnostic
        .labels
        .iter()
        .filter(|&label| label.span.file == id && Some(label) != caption)
        .map(|label| AnnotationKind::Context.span(underline(label.span)).label(&label.text));
    let annotations: Vec<_> = primary.into_iter().chain(context).collect();
    Snippet::source(text).line_start(first_line).path(&file.path).annotations(annotations)
}

/// The number of the first line that a span starts on, and the bytes from there to the last such
/// line. Drawing costs by the line, shown or not, and a file may have millions.
fn lines_of(file: &SourceFile, spans: impl Iterator<Item = Span> + Clone) -> (usize, Range<usize>) {
    let starts = file.line_starts();
    // The end of a file is shown on its last line.
    let last_byte = (file.bytes.len() as u32).saturating_sub(1);
    let lines =
        spans.map(|span| starts.partition_point(|&at| at <= span.start.min(last_byte)).max(1));
    let (first, last) = (lines.clone().min().unwrap_or(1), lines.max().unwrap_or(1));
    let end = starts.get(last).map_or(file.bytes.len(), |&end| end as usize);
    (first, starts[first - 1] as usize..end)
}

/// Puts one `?` for each byte that is not UTF-8, and a line feed for each lone carriage return, so
/// that offsets keep their meaning.
fn text_of(bytes: &[u8]) -> String {
    let byte = |at| if super::ends_line(&bytes[at..]) { b'\n' } else { bytes[at] };
    let bytes: Vec<u8> = (0..bytes.len()).map(byte).collect();
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}

/// The span's first line: all of a long statement would bury the message.
fn underline(text: &str, span: Span, text_offset: usize) -> Range<usize> {
    let start = text.floor_char_boundary((span.start as usize).saturating_sub(text_offset));
    let end = text.ceil_char_boundary((span.end as usize).saturating_sub(text_offset)).max(start);
    start..text[start..end].find(['\r', '\n']).map_or(end, |length| start + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(bytes: &[u8], start: u32, end: u32) -> Report {
        let mut sources = Sources::default();
        let file = sources.add("a.py".to_owned(), bytes.into(), false);
        let diagnostic = Diagnostic::error(Span { file, start, end }, "wrong").help("mend it");
        Report::new(&diagnostic, &sources, "main.py", false)
    }

    #[test]
    fn points_at_the_first_line_of_a_span() {
        let report = report(b"x = 1\ny = f(2,\n  3)\n", 10, 19);
        assert!(report.rendered.contains("--> a.py:2:5"), "{}", report.rendered);
        assert!(report.rendered.contains("2 | y = f(2,\n  |     ^^^^\n"), "{}", report.rendered);
        assert_eq!((report.place.end_line, report.place.end_column), (3, 5));
    }

    #[test]
    fn any_span_of_any_bytes_is_rendered() {
        let bytes = b"\xc3\xa9 = '\xff'\r\n\tz\n";
        for start in 0..bytes.len() as u32 + 2 {
            for end in start..bytes.len() as u32 + 2 {
                assert!(report(bytes, start, end).rendered.starts_with("error: wrong"));
            }
        }
        assert!(report(b"", 0, 0).rendered.contains("a.py"));
    }

    #[test]
    fn a_message_without_a_place_names_the_target() {
        let diagnostic = Diagnostic::error(Span::NONE, "wrong");
        let report = Report::new(&diagnostic, &Sources::default(), "main.py", false);
        assert!(report.rendered.contains("main.py:1:1"), "{}", report.rendered);
    }
}
