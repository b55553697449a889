//! Source files, positions in them, and the messages that point at those positions.

mod diagnostic;
mod render;

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
pub use diagnostic::{Diagnostic, Severity};
pub use render::{Place, Report, place};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of what the compiler has made up. It belongs to no file.
    pub const NONE: Span = Span { file: FileId(u32::MAX), start: 0, end: 0 };

    /// A place in a file that has no text. It holds the line and the column in place of offsets.
    pub fn without_text(file: FileId, (line, column): (u32, u32)) -> Span {
        Span { file, start: line, end: column }
    }

    /// Whether `other` starts within this span.
    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && (self.start..self.end).contains(&other.start)
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

#[derive(Clone)]
pub struct SourceFile {
    pub path: String,
    pub bytes: Rc<[u8]>,
    /// Part of `core/lib`: messages point at the user's call rather than into it.
    pub builtin: bool,
    /// Whether spans are offsets into the text. A built file keeps only lines and columns.
    pub has_text: bool,
    line_starts: std::cell::OnceCell<Vec<u32>>,
}

/// Whether the first byte is the last of its line.
fn ends_line(bytes: &[u8]) -> bool {
    matches!(bytes, [b'\n' | b'\r', ..]) && !bytes.starts_with(b"\r\n")
}

impl SourceFile {
    /// A byte-order mark is no part of the first line.
    fn first_byte(&self) -> u32 {
        if self.bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let ends = (0..self.bytes.len()).filter(|&at| ends_line(&self.bytes[at..]));
            std::iter::once(self.first_byte()).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line and the column in characters, both counted from 1.
    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let offset = offset.clamp(self.first_byte(), self.bytes.len() as u32);
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        let before = &self.bytes[starts[line - 1] as usize..offset as usize];
        (line as u32, String::from_utf8_lossy(before).chars().count() as u32 + 1)
    }

    /// The text of a line, counted from 1, without its ending.
    pub fn line(&self, line: u32) -> String {
        let starts = self.line_starts();
        let end = starts.get(line as usize).map_or(self.bytes.len(), |&end| end as usize);
        let bytes = &self.bytes[starts[line as usize - 1] as usize..end];
        String::from_utf8_lossy(bytes).trim_end().to_owned()
    }
}

/// A position as users see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Every text that was parsed, `exec` strings included.
#[derive(Clone, Default)]
pub struct Sources {
    files: PrimaryMap<FileId, SourceFile>,
}

impl Sources {
    pub fn add(&mut self, path: String, bytes: Rc<[u8]>, builtin: bool) -> FileId {
        let line_starts = Default::default();
        self.files.push(SourceFile { path, bytes, builtin, has_text: true, line_starts })
    }

    /// The id that the next file will get.
    pub fn next_file(&self) -> FileId {
        self.files.next_key()
    }

    /// A file whose spans are made by [`Span::without_text`].
    pub fn add_without_text(&mut self, path: String, builtin: bool) {
        let id = self.add(path, Rc::default(), builtin);
        self.files[id].has_text = false;
    }

    /// Lets files that were added without text be quoted. Their spans stay as they are.
    pub fn restore_texts(&mut self, texts: Vec<Vec<u8>>) {
        self.files.values_mut().zip(texts).for_each(|(file, text)| file.bytes = text.into());
    }

    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id)
    }

    pub fn is_builtin(&self, span: Span) -> bool {
        self.file(span.file).is_none_or(|file| file.builtin)
    }

    pub fn user_files(&self) -> Vec<FileId> {
        self.files.keys().filter(|&id| !self.files[id].builtin).collect()
    }

    pub fn line_and_column(&self, span: Span) -> Option<(u32, u32)> {
        let file = self.file(span.file)?;
        Some(if file.has_text { file.line_and_column(span.start) } else { (span.start, span.end) })
    }

    pub fn position(&self, span: Span) -> Option<Position> {
        let (line, column) = self.line_and_column(span)?;
        Some(Position { file: self.files[span.file].path.clone(), line, column })
    }
}
