//! Format specifications, which `format` takes and which follow the colon in a field of
//! `str.format` or of an f-string: `[[fill]align][sign][#][0][width][,][.precision][code]`.

use super::Cursor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FormatSpec {
    /// A `0` before the width makes `0` the default.
    pub fill: Option<u32>,
    /// A `0` before the width makes [`Align::AfterSign`] the default.
    pub align: Option<Align>,
    /// `+`, `-` or a space.
    pub sign: Option<u8>,
    /// `#`
    pub alternate: bool,
    pub width: Option<i64>,
    /// `,`
    pub groups_thousands: bool,
    pub precision: Option<i64>,
    /// Any character, since the type of the value decides which are valid.
    pub code: Option<u32>,
}

/// Each is its symbol when cast to a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Align {
    Left = b'<',
    Right = b'>',
    Center = b'^',
    /// The padding goes between the sign and the digits.
    AfterSign = b'=',
}

impl Align {
    fn from_symbol(symbol: u32) -> Option<Align> {
        let all = [Align::Left, Align::Right, Align::Center, Align::AfterSign];
        all.into_iter().find(|&align| align as u32 == symbol)
    }
}

impl FormatSpec {
    /// None if `text` is malformed.
    pub fn parse<T: Copy + Into<u32>>(text: &[T]) -> Option<FormatSpec> {
        let mut cursor = Cursor(text);
        let start = FormatSpec::before_width(&mut cursor);
        FormatSpec { width: cursor.number(), ..start }.after_width(cursor)
    }

    /// Parses the text on both sides of a width that is not known yet, as in `{x:>{width}.2f}`.
    /// None if the text is malformed, or the gap is not exactly the width.
    pub fn parse_around_width<T: Copy + Into<u32>>(
        before: &[T],
        after: &[T],
    ) -> Option<FormatSpec> {
        let (mut before, mut after) = (Cursor(before), Cursor(after));
        let start = FormatSpec::before_width(&mut before);
        if !before.0.is_empty() || after.number().is_some() {
            return None;
        }
        start.after_width(after)
    }

    fn before_width<T: Copy + Into<u32>>(cursor: &mut Cursor<'_, T>) -> FormatSpec {
        let align_at = |index: usize| Align::from_symbol((*cursor.0.get(index)?).into());
        let (mut fill, mut align) = match (align_at(0), align_at(1)) {
            (_, Some(align)) => (cursor.next(), Some(align)),
            (align, None) => (None, align),
        };
        cursor.advance(align.iter().len());
        let (sign, alternate) = (cursor.take(b"+- "), cursor.take(b"#").is_some());
        if cursor.take(b"0").is_some() {
            fill.get_or_insert(b'0'.into());
            align.get_or_insert(Align::AfterSign);
        }
        FormatSpec { fill, align, sign, alternate, ..FormatSpec::default() }
    }

    fn after_width<T: Copy + Into<u32>>(mut self, mut cursor: Cursor<'_, T>) -> Option<FormatSpec> {
        self.groups_thousands = cursor.take(b",").is_some();
        if cursor.take(b".").is_some() {
            self.precision = Some(cursor.number()?);
        }
        self.code = cursor.next();
        cursor.0.is_empty().then_some(self)
    }
}
