//! Paths and environment variables as a [`System`](super::System) takes and gives them.
//!
//! To POSIX they are any bytes but zero. Here they are text, in which a byte that is no part of UTF-8
//! stands as a zero and then the character with that byte's value.

/// The text for bytes that hold no zero.
pub fn to_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().flat_map(|&byte| ['\0', byte.into()]));
    }
    text
}

/// The reverse of [`to_text`]. A zero that escapes no byte stays.
pub fn to_bytes(text: &str) -> Vec<u8> {
    let (mut bytes, mut characters) = (Vec::with_capacity(text.len()), text.chars().peekable());
    while let Some(character) = characters.next() {
        match characters.next_if(|next| character == '\0' && ('\u{80}'..='\u{ff}').contains(next)) {
            Some(escaped) => bytes.push(escaped as u8),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}
