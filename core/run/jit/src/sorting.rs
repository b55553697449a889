//! The JIT is a file that pages fetch, and Rust makes some KB of code for each type that it sorts.

/// A stable sort, which for any type of item only sorts pairs of a number and an index.
pub fn sort_by_number<T>(items: &mut [T], number: impl FnMut(&T) -> u64) {
    items.sort_by_cached_key(number);
}
