//! The two format languages of Python strings. Import time and translation both parse them here.
//!
//! A format is a slice of units: the bytes of a `str`, or the code points of a `unicode`.

pub mod percent;
pub mod spec;
#[cfg(test)]
mod tests;

/// The part of a format that is still to be parsed.
struct Cursor<'a, T>(&'a [T]);

impl<'a, T: Copy + Into<u32>> Cursor<'a, T> {
    fn next(&mut self) -> Option<u32> {
        self.0.split_off_first().map(|&unit| unit.into())
    }

    fn advance(&mut self, count: usize) -> &'a [T] {
        let taken;
        (taken, self.0) = self.0.split_at(count);
        taken
    }

    /// Consumes the next unit if it is one of `choices`.
    fn take(&mut self, choices: &[u8]) -> Option<u8> {
        let next = u8::try_from((*self.0.first()?).into()).ok()?;
        choices.contains(&next).then(|| {
            self.advance(1);
            next
        })
    }

    /// A decimal number, which saturates at `i64::MAX`.
    fn number(&mut self) -> Option<i64> {
        std::iter::from_fn(|| self.take(b"0123456789"))
            .map(|digit| i64::from(digit - b'0'))
            .reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
    }
}
