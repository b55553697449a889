//! The formats of the `%` operator: `%[(key)][flags][width][.precision][length]code`.

use std::fmt::{self, Display, Formatter, Write};

use super::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a, T> {
    /// Literal text. `%%` gives a piece of its own.
    Text(&'a [T]),
    Conversion(Conversion<'a, T>),
}

/// One conversion, such as `%-08.3f`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion<'a, T> {
    /// The `name` of `%(name)s`.
    pub key: Option<&'a [T]>,
    pub flags: Flags,
    pub width: Option<Count>,
    pub precision: Option<Count>,
    pub code: Code,
}

/// Displayed as a format spells them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// `-`
    pub left: bool,
    /// `+`
    pub plus: bool,
    /// A space, which stands for the sign of a positive number.
    pub space: bool,
    /// `#`
    pub alternate: bool,
    /// `0`
    pub zero: bool,
}

/// A width or a precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(i64),
    /// `*`: the next value gives it.
    Star,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Str,
    Repr,
    Char,
    /// `d`, `i` or `u`
    Decimal,
    Hex {
        upper: bool,
    },
    Octal,
    /// One of `eEfFgG`.
    Float(u8),
    /// A padded percent sign, as in `%5%`. It takes no value.
    Percent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    /// The format ends before a conversion's code.
    Incomplete,
    /// The format ends before the `)` of a key.
    IncompleteKey,
    UnknownCode(u32),
}

/// The pieces of `format` in order. Nothing follows an error.
pub fn pieces<T: Copy + Into<u32>>(
    format: &[T],
) -> impl Iterator<Item = Result<Piece<'_, T>, Malformed>> {
    let is_percent = |unit: &T| (*unit).into() == u32::from(b'%');
    let mut cursor = Cursor(format);
    std::iter::from_fn(move || {
        Some(match cursor.0 {
            [] => return None,
            [first, second, ..] if is_percent(first) && is_percent(second) => {
                Ok(Piece::Text(&cursor.advance(2)[1..]))
            }
            [first, ..] if is_percent(first) => {
                cursor.advance(1);
                conversion(&mut cursor).map(Piece::Conversion).inspect_err(|_| cursor.0 = &[])
            }
            rest => {
                let length = rest.iter().position(is_percent).unwrap_or(rest.len());
                Ok(Piece::Text(cursor.advance(length)))
            }
        })
    })
}

/// Appends `text` to `format` as literal text.
pub fn push_literal(format: &mut Vec<u8>, text: &[u8]) {
    for &byte in text {
        format.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'%')));
    }
}

/// Parses what follows a `%`.
fn conversion<'a, T: Copy + Into<u32>>(
    cursor: &mut Cursor<'a, T>,
) -> Result<Conversion<'a, T>, Malformed> {
    let key = cursor.take(b"(").map(|_| key(cursor)).transpose()?;
    let mut flags = Flags::default();
    while let Some(flag) = cursor.take(b"-+ #0") {
        *match flag {
            b'-' => &mut flags.left,
            b'+' => &mut flags.plus,
            b' ' => &mut flags.space,
            b'#' => &mut flags.alternate,
            _ => &mut flags.zero,
        } = true;
    }
    let count = |cursor: &mut Cursor<'a, T>| match cursor.take(b"*") {
        Some(_) => Some(Count::Star),
        None => cursor.number().map(Count::Fixed),
    };
    let width = count(cursor);
    let precision = cursor.take(b".").map(|_| count(cursor).unwrap_or(Count::Fixed(0)));
    // C's length modifier is allowed, and means nothing.
    cursor.take(b"hlL");
    let letter = cursor.next().ok_or(Malformed::Incomplete)?;
    let code = Code::from_letter(letter).ok_or(Malformed::UnknownCode(letter))?;
    Ok(Conversion { key, flags, width, precision, code })
}

/// Parses what follows `%(`. Parentheses nest in a key.
fn key<'a, T: Copy + Into<u32>>(cursor: &mut Cursor<'a, T>) -> Result<&'a [T], Malformed> {
    let mut depth = 1;
    let end = cursor.0.iter().position(|&unit| {
        let is = |ascii: u8| i32::from(unit.into() == u32::from(ascii));
        depth += is(b'(') - is(b')');
        depth == 0
    });
    let end = end.ok_or(Malformed::IncompleteKey)?;
    Ok(&cursor.advance(end + 1)[..end])
}

impl Code {
    pub fn from_letter(letter: u32) -> Option<Code> {
        Some(match u8::try_from(letter).ok()? {
            b's' => Code::Str,
            b'r' => Code::Repr,
            b'c' => Code::Char,
            b'd' | b'i' | b'u' => Code::Decimal,
            b'x' => Code::Hex { upper: false },
            b'X' => Code::Hex { upper: true },
            b'o' => Code::Octal,
            letter @ (b'e' | b'E' | b'f' | b'F' | b'g' | b'G') => Code::Float(letter),
            b'%' => Code::Percent,
            _ => return None,
        })
    }

    pub fn letter(self) -> u8 {
        match self {
            Code::Str => b's',
            Code::Repr => b'r',
            Code::Char => b'c',
            Code::Decimal => b'd',
            Code::Hex { upper: false } => b'x',
            Code::Hex { upper: true } => b'X',
            Code::Octal => b'o',
            Code::Float(letter) => letter,
            Code::Percent => b'%',
        }
    }
}

impl Flags {
    pub fn is_empty(self) -> bool {
        self == Flags::default()
    }
}

impl Display for Flags {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let all = [self.left, self.plus, self.space, self.alternate, self.zero];
        let mut set = "-+ #0".chars().zip(all).filter(|&(_, is_set)| is_set);
        set.try_for_each(|(flag, _)| f.write_char(flag))
    }
}
