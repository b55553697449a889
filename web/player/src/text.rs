//! Strings that are not valid text, between JavaScript's code units and the guest's bytes.
//!
//! As in Python 3, a byte that is no part of UTF-8 is the lone surrogate U+DC00 plus its value. Any other
//! lone surrogate is its three bytes. **All bytes come back unchanged**, and a string that would not is refused.

use std::ops::RangeInclusive;

const ESCAPES: RangeInclusive<u16> = 0xdc80..=0xdcff;

pub fn encode(units: &[u16]) -> Option<Vec<u8>> {
    Some(to_bytes(units)).filter(|bytes| decode(bytes) == units)
}

pub fn decode(bytes: &[u8]) -> Vec<u16> {
    // Two surrogates side by side would be read as one character.
    Some(to_units(bytes, true))
        .filter(|units| to_bytes(units) == bytes)
        .unwrap_or_else(|| to_units(bytes, false))
}

fn to_bytes(units: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded.map_err(|error| error.unpaired_surrogate()) {
            Ok(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Err(unit) if ESCAPES.contains(&unit) => bytes.push(unit as u8),
            Err(unit) => {
                bytes.extend([0xed, 0x80 | (unit >> 6) as u8 & 63, 0x80 | unit as u8 & 63])
            }
        }
    }
    bytes
}

fn to_units(mut bytes: &[u8], has_surrogates: bool) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(chunk) = bytes.utf8_chunks().next() {
        units.extend(chunk.valid().encode_utf16());
        bytes = match bytes[chunk.valid().len()..] {
            [0xed, high @ 0xa0..=0xbf, low @ 0x80..=0xbf, ref rest @ ..] if has_surrogates => {
                units.push(0xd000 | u16::from(high & 63) << 6 | u16::from(low & 63));
                rest
            }
            [byte, ref rest @ ..] => {
                units.push(0xdc00 | u16::from(byte));
                rest
            }
            [] => &[],
        };
    }
    units
}
