//! The policies by which a program's memory is managed, and what generated code calls of each.

use std::fmt;
use std::str::FromStr;

/// How a program's memory is managed. It parses from, and prints as, `generational` or `refcount`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(rename = "GcPolicy", rename_all = "lowercase")
)]
pub enum Gc {
    /// A tracing collector with a nursery.
    #[default]
    Generational,
    /// Reference counting. It frees at once, leaves cycles, and runs without the JIT.
    Refcount,
}

impl Gc {
    fn name(self) -> &'static str {
        match self {
            Gc::Generational => "generational",
            Gc::Refcount => "refcount",
        }
    }

    /// The package of `core/lib` that has its routines.
    pub fn package(self) -> &'static str {
        match self {
            Gc::Generational => "kindling.collector",
            Gc::Refcount => "kindling.refcount",
        }
    }

    pub fn routines(self) -> &'static [Routine] {
        use Routine::*;
        match self {
            Gc::Generational => &[
                Setup,
                Reserve,
                Allocate,
                Remember,
                RememberItems,
                CollectMinor,
                Retain,
                AllocateRaw,
                NextToFinalize,
            ],
            Gc::Refcount => &[Setup, Allocate, NextToFinalize, Free, RecountItems, PointWeakly],
        }
    }
}

impl fmt::Display for Gc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Gc {
    type Err = String;

    fn from_str(text: &str) -> Result<Gc, String> {
        let found = [Gc::Generational, Gc::Refcount].into_iter().find(|gc| gc.name() == text);
        found.ok_or_else(|| format!("`{text}` is no GC policy; they are generational and refcount"))
    }
}

macro_rules! routines {
    ($($(#[$doc:meta])* $variant:ident $name:literal $arity:literal,)*) => {
        /// A function of the [policy's package](Gc::package) that generated code calls. Each takes
        /// `int`s, objects as their addresses, gives an `int` and raises nothing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Routine { $($(#[$doc])* $variant,)* }

        impl Routine {
            pub const ALL: &[Routine] = &[$(Routine::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Routine::$variant => $name,)* }
            }

            pub fn arity(self) -> usize {
                match self { $(Routine::$variant => $arity,)* }
            }
        }
    };
}

routines! {
    /// `()`: lays out the stack and the heap. 0 if memory is too small.
    Setup "setup" 0,
    /// `(bytes)`: collects, so that this many, up to `abi::NURSERY_RESERVE`, fit in the nursery.
    /// 0 if memory has run out.
    Reserve "reserve" 1,
    /// `(layout, length)`: a zeroed object of any size and kind, or 0. It may already be old, but
    /// needs no barrier before the next collection. If it is counted, its count is one.
    Allocate "allocate" 2,
    /// `(object)`: the write barrier's slow path.
    Remember "remember" 1,
    /// `(array, index, count)`: the write barrier's slow path for some items of an array.
    RememberItems "remember_items" 3,
    /// `()`: a minor collection, after which every object is old. Only a compaction moves those.
    CollectMinor "collect_minor" 0,
    /// `(old object)`: it must never move, and lives until the collector next asks the JIT
    /// for its constants.
    Retain "retain" 1,
    /// `(bytes)`: zeroed memory outside the heap, for good, or 0. Does not collect.
    AllocateRaw "allocate_raw" 1,
    /// `()`: takes an object from the queue of those whose finalizer is due, or gives 0.
    NextToFinalize "next_to_finalize" 0,
    /// `(object)`: its count has reached zero.
    Free "free" 1,
    /// `(from, to, from_index, to_index, count)`: changes the counts for a copy of `ref`s that follows.
    RecountItems "recount_items" 5,
    /// `(weak reference, target)`: the one is to be cleared when the other dies.
    PointWeakly "point_weakly" 2,
}
