//! Takes the prebuilt heap out of a program module, to be copied into its memory afterwards. On a
//! page's main thread, Chromium refuses to compile a module of over 8 MB without a promise.

use leb128fmt::{decode_sint_slice, decode_uint_slice};
use wasm_encoder::{Module, SectionId};

const I32_CONST: u8 = 0x41;
const END: u8 = 0x0b;

/// An address, and the bytes that go there.
type Segment<'m> = (u32, &'m [u8]);

/// Reads a length, and then that many bytes.
fn sized<'m>(bytes: &'m [u8], at: &mut usize) -> Option<&'m [u8]> {
    let length = decode_uint_slice::<u32, 32>(bytes, at).ok()? as usize;
    let content = bytes.get(*at..)?.get(..length)?;
    *at += length;
    Some(content)
}

fn segments(section: &[u8]) -> Option<Vec<Segment<'_>>> {
    let at = &mut 0;
    let expect = |at: &mut usize, bytes: &[u8]| {
        section.get(*at..)?.starts_with(bytes).then(|| *at += bytes.len())
    };
    let count = decode_uint_slice::<u32, 32>(section, at).ok()?;
    let segment = |_| {
        expect(at, &[0, I32_CONST])?;
        let address = decode_sint_slice::<i32, 32>(section, at).ok()?.cast_unsigned();
        expect(at, &[END])?;
        Some((address, sized(section, at)?))
    };
    (0..count).map(segment).collect()
}

/// The module without its data, and the data. `None` unless each segment has a constant address.
pub fn split(module: &[u8]) -> Option<(Vec<u8>, Vec<Segment<'_>>)> {
    let mut at = Module::HEADER.len();
    while let Some(&id) = module.get(at) {
        let start = at;
        at += 1;
        let section = sized(module, &mut at)?;
        if id == SectionId::Data as u8 {
            return Some(([&module[..start], &module[at..]].concat(), segments(section)?));
        }
    }
    None
}
