//! Bytes as a JavaScript string. Each bundler takes a script along, but not each a Wasm file that it names.
//!
//! Base64 would cost a third after compression. Here each byte is one character, and the most frequent
//! bytes are those that UTF-8 writes in one. The string starts with the character of each byte.

use std::cmp::Reverse;

pub fn literal(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "\"\"".into();
    }
    let mut counts = [0usize; 256];
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    let mut by_frequency: Vec<usize> = (0..256).collect();
    by_frequency.sort_by_key(|&byte| Reverse(counts[byte]));
    // No character needs an escape, in a string or in a page's `<script>`.
    let plain = ('!'..='~').filter(|it| !"\"\\<`".contains(*it)).chain('\u{c0}'..);
    let mut characters = [' '; 256];
    by_frequency.into_iter().zip(plain).for_each(|(byte, it)| characters[byte] = it);
    let body = bytes.iter().map(|&byte| characters[usize::from(byte)]);
    ['"'].into_iter().chain(characters).chain(body).chain(['"']).collect()
}
