//! Python's `repr` of a string, for import time and for the messages of a run.

use std::io::Write;

/// The `repr` of a string with these code points.
pub fn quoted(prefix: &str, codes: &[u32]) -> String {
    String::from_utf8_lossy(&quote(prefix, codes)).into_owned()
}

/// The `repr` of a string of bytes or of code points, as ASCII.
pub fn quote<T: Copy + Into<u32>>(prefix: &str, text: &[T]) -> Vec<u8> {
    let has = |ascii: u8| text.iter().any(|&unit| unit.into() == u32::from(ascii));
    let delimiter = if has(b'\'') && !has(b'"') { b'"' } else { b'\'' };
    let mut quoted = [prefix.as_bytes(), &[delimiter]].concat();
    for &unit in text {
        let code: u32 = unit.into();
        // Writing to a vector can't fail.
        let _ = match u8::try_from(code) {
            Ok(byte @ (b'\'' | b'"')) if byte != delimiter => quoted.write_all(&[byte]),
            Ok(byte) => write!(quoted, "{}", byte.escape_ascii()),
            Err(_) if code <= 0xffff => write!(quoted, "\\u{code:04x}"),
            Err(_) => write!(quoted, "\\U{code:08x}"),
        };
    }
    quoted.push(delimiter);
    quoted
}
