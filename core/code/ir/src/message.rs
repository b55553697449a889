//! How a program leaves the makings of a message for the host to put together.
//!
//! The first detail of a failed `assert` is a *template*: a prebuilt string of text and
//! placeholders, one for each further detail. Built files hold templates, so their form is fixed.

/// The field of an exception that holds its one argument, if that is a string.
pub const TEXT_FIELD: &str = "$text";
/// The field that holds any other arguments: an object, or a tuple.
pub const ARGUMENTS_FIELD: &str = "$arguments";

/// Starts a placeholder, and stands nowhere else.
const MARK: u8 = 0;

/// What the bits of a detail stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Bool,
    Int,
    Unsigned,
    Float,
    Character,
    Object,
}

/// A conversion of a `%` format, such as `%02x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placeholder {
    pub kind: ValueKind,
    pub code: u8,
    pub width: u8,
    pub pads_with_zeros: bool,
    pub precision: u8,
}

impl Placeholder {
    pub fn push_to(self, template: &mut Vec<u8>) {
        let Placeholder { kind, code, width, pads_with_zeros, precision } = self;
        template.extend([MARK, kind as u8, code, width, pads_with_zeros.into(), precision]);
    }
}

pub fn push_text(template: &mut Vec<u8>, text: impl Iterator<Item = u8>) {
    template.extend(text.filter(|&byte| byte != MARK));
}

/// Takes the text that a template starts with, and the placeholder after that if there is one.
pub fn take<'t>(template: &mut &'t [u8]) -> (&'t [u8], Option<Placeholder>) {
    use ValueKind::*;
    let length = template.iter().position(|&byte| byte == MARK).unwrap_or(template.len());
    let (text, rest) = template.split_at(length);
    let Some((&[_, kind, code, width, zeros, precision], rest)) = rest.split_first_chunk() else {
        return (text, None);
    };
    *template = rest;
    let kind = [Bool, Int, Unsigned, Float, Character, Object].get(usize::from(kind));
    let pads_with_zeros = zeros != 0;
    (text, kind.map(|&kind| Placeholder { kind, code, width, pads_with_zeros, precision }))
}

/// The fields in which an exception of Python 3 has its class's name and its traceback, as text.
pub const CLASS_FIELD: &str = "$class";
pub const FRAMES_FIELD: &str = "$frames";
