//! How the bytes of a file stand for characters. Only `unicode` literals depend on it.

use kindling_source::{Diagnostic, FileId, Span};

use crate::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// The default, for a file that declares no encoding.
    Utf8,
    Latin1,
    /// Any other encoding. Only its ASCII characters can be decoded.
    Other,
}

/// The encoding, and the offset of the text after any byte order mark.
pub fn detect(file: FileId, source: &[u8]) -> Result<(Encoding, usize)> {
    match source {
        [0xef, 0xbb, 0xbf, ..] => Ok((Encoding::Utf8, 3)),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0xff, 0, _, 0, ..] | [0, 1..=0xff, 0, ..] => {
            let error =
                Diagnostic::error(Span { file, start: 0, end: 0 }, "this file is in UTF-16");
            Err(error.help("save it as UTF-8").into())
        }
        _ => {
            let declared = source.split(|&byte| byte == b'\n').take(2).find_map(declaration);
            Ok((declared.unwrap_or(Encoding::Utf8), 0))
        }
    }
}

/// Reads a comment such as `# -*- coding: latin-1 -*-`.
fn declaration(line: &[u8]) -> Option<Encoding> {
    let comment = line.trim_ascii_start().strip_prefix(b"#")?;
    let at = comment.windows(7).position(|word| word == b"coding:" || word == b"coding=")?;
    let name: Vec<u8> = comment[at + 7..]
        .trim_ascii_start()
        .iter()
        .filter(|byte| !b"-_".contains(byte))
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .map(u8::to_ascii_lowercase)
        .collect();
    Some(match &name[..] {
        b"latin1" | b"latin" | b"l1" | b"iso88591" => Encoding::Latin1,
        _ if name.starts_with(b"utf8") => Encoding::Utf8,
        _ => Encoding::Other,
    })
}
