//! The core counts characters from 1 or bytes from 0. The protocol counts UTF-16 code units from 0.

use kindling_core::Place;
use lsp_types::{Position, Range};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A file's lines, without their endings.
pub struct Lines(Vec<String>);

impl Lines {
    pub fn of(bytes: &[u8]) -> Lines {
        let text = String::from_utf8_lossy(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes));
        Lines(text.replace("\r\n", "\n").split(['\r', '\n']).map(str::to_owned).collect())
    }

    fn characters(&self, line: u32) -> std::str::Chars<'_> {
        self.0.get(line as usize).map_or("", String::as_str).chars()
    }

    fn position(&self, line: u32, column: u32) -> Position {
        let line = line.saturating_sub(1);
        let before = self.characters(line).take(column.saturating_sub(1) as usize);
        Position::new(line, before.map(char::len_utf16).sum::<usize>() as u32)
    }

    pub fn range(&self, place: &Place) -> Range {
        let start = self.position(place.start.line, place.start.column);
        Range::new(start, self.position(place.end_line, place.end_column))
    }

    /// The core's line and column of the character at a position.
    pub fn line_and_column(&self, position: Position) -> (u32, u32) {
        let mut units = 0;
        let before = self.characters(position.line).take_while(|character| {
            units += character.len_utf16();
            units <= position.character as usize
        });
        (position.line.saturating_add(1), before.count() as u32 + 1)
    }
}

pub fn position_of_byte(bytes: &[u8], offset: u32) -> Position {
    let before = Lines::of(bytes.get(..offset as usize).unwrap_or(bytes));
    before.position(before.0.len() as u32, u32::MAX)
}
