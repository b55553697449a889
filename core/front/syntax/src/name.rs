//! Interned identifiers.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

struct Interned {
    hash: u32,
    python_hash: i64,
    text: Rc<str>,
}

/// CPython 2's hash of a string, so that `'a'` and `u'a'` agree.
pub fn hash_text<T: Copy + Into<u32>>(text: &[T]) -> i64 {
    let Some(&first) = text.first() else { return 0 };
    let mut hash = i64::from(first.into()) << 7;
    for &unit in text {
        hash = hash.wrapping_mul(1_000_003) ^ i64::from(unit.into());
    }
    hash ^ text.len() as i64
}

/// An identifier: one word, compared by address. Its hash and its order depend on its text alone.
///
/// Each thread has its own table, which lives as long as the process, so a name is not `Send`.
#[derive(Clone, Copy)]
pub struct Name(&'static Interned, PhantomData<*const ()>);

thread_local! {
    static TABLE: RefCell<FxHashMap<&'static [u8], Name>> = RefCell::default();
}

impl Name {
    pub fn new(text: &str) -> Name {
        TABLE.with_borrow_mut(|table| {
            if let Some(&name) = table.get(text.as_bytes()) {
                return name;
            }
            let hash = FxBuildHasher.hash_one(text) as u32;
            let interned =
                Interned { hash, python_hash: hash_text(text.as_bytes()), text: text.into() };
            let name = Name(Box::leak(Box::new(interned)), PhantomData);
            table.insert(name.as_str().as_bytes(), name);
            name
        })
    }

    /// The name that a Python `str` spells, as in `getattr`.
    pub fn from_bytes(bytes: &[u8]) -> Name {
        // Most names have been seen before, and then need no decoding.
        let known = TABLE.with_borrow(|table| table.get(bytes).copied());
        known.unwrap_or_else(|| Name::new(&String::from_utf8_lossy(bytes)))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        &self.0.text
    }

    /// The [`hash_text`] of its text.
    #[inline]
    pub fn python_hash(self) -> i64 {
        self.0.python_hash
    }

    /// Its text with no copy, so that a key which is made of it can be told by its address.
    #[inline]
    pub fn shared_bytes(self) -> Rc<[u8]> {
        self.0.text.clone().into()
    }
}

/// The [`Name`] of a literal, looked up once for each place that uses it.
#[macro_export]
macro_rules! name {
    ($text:literal) => {{
        thread_local!(static NAME: $crate::Name = $crate::Name::new($text));
        NAME.with(|name| *name)
    }};
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl std::ops::Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> std::cmp::Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

impl std::fmt::Debug for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}
