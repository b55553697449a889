//! Finding one string in another, in time linear in their lengths.

/// Comparing a part this short at each position is linear too, and needs no table.
const SHORT_PART: usize = 16;

pub(crate) fn find<T: Eq>(text: &[T], part: &[T]) -> Option<usize> {
    let Some(first) = part.first() else { return Some(0) };
    if part.len() == 1 {
        return text.iter().position(|unit| unit == first);
    }
    if part.len() <= SHORT_PART || part.len() >= text.len() {
        return text.windows(part.len()).position(|window| window[0] == *first && window == part);
    }
    end_of_match(text.iter(), part.iter().collect()).map(|end| end - part.len())
}

pub(crate) fn find_last<T: Eq>(text: &[T], part: &[T]) -> Option<usize> {
    let Some(first) = part.first() else { return Some(text.len()) };
    if part.len() <= SHORT_PART || part.len() >= text.len() {
        return text.windows(part.len()).rposition(|window| window[0] == *first && window == part);
    }
    end_of_match(text.iter().rev(), part.iter().rev().collect()).map(|end| text.len() - end)
}

/// Knuth, Morris and Pratt's search: how many units of the text lead up to the end of the first match.
fn end_of_match<T: Eq + Copy>(mut text: impl Iterator<Item = T>, part: Vec<T>) -> Option<usize> {
    // `borders[n]` is the length of the longest proper suffix of `part[..n]` that starts the part.
    let extend = |borders: &[usize], mut matched: usize, unit: T| {
        while part[matched] != unit {
            if matched == 0 {
                return 0;
            }
            matched = borders[matched];
        }
        matched + 1
    };
    let mut borders = vec![0, 0];
    for (length, &unit) in part.iter().enumerate().skip(1) {
        borders.push(extend(&borders, borders[length], unit));
    }
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = extend(&borders, matched, unit);
        matched == part.len()
    });
    last.map(|last| last + 1)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static COMPARISONS: Cell<usize> = const { Cell::new(0) });

    #[derive(Eq)]
    struct Counted(u8);

    impl PartialEq for Counted {
        fn eq(&self, other: &Counted) -> bool {
            COMPARISONS.set(COMPARISONS.get() + 1);
            self.0 == other.0
        }
    }

    #[test]
    fn near_misses_take_a_linear_number_of_comparisons() {
        let counted = |text: String| text.bytes().map(Counted).collect::<Vec<_>>();
        let text = counted("a".repeat(10_000));
        for (before, after) in [(1000, 0), (500, 500), (0, 1000)] {
            let part = counted("a".repeat(before) + "b" + &"a".repeat(after));
            for search in [find, find_last] {
                COMPARISONS.set(0);
                assert_eq!(search(&text, &part), None);
                assert!(COMPARISONS.get() <= 2 * (text.len() + part.len()));
            }
        }
    }

    #[test]
    fn long_parts_are_found_where_they_first_and_last_stand() {
        // A Fibonacci word, whose parts recur and overlap.
        let (mut text, mut before) = ("ab".to_owned(), "a".to_owned());
        while text.len() < 200 {
            (text, before) = (text.clone() + &before, text);
        }
        for start in 0..100 {
            for part in
                [text[start..start + 40].to_owned(), text[start..start + 20].to_owned() + "b"]
            {
                assert_eq!(find(text.as_bytes(), part.as_bytes()), text.find(&part));
                assert_eq!(find_last(text.as_bytes(), part.as_bytes()), text.rfind(&part));
            }
        }
    }
}
