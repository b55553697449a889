//! The contract between generated code, the collector, the JIT and the host: the guest's memory, the
//! [services](Service) that it asks for, and the [routines](Routine) of its collector.
//!
//! ```text
//! 0 | cells | transfer buffer | green-key table | image | shadow stack | nursery | old space ...
//! ```
//!
//! Under reference counting, one heap takes the place of the last two.

mod gc;
pub mod interface;
mod service;

pub use gc::{Gc, Routine};
pub use service::Service;

/// The unit in which a WebAssembly memory grows.
pub const PAGE: u32 = 1 << 16;
/// One page short of 4 GiB, so that the end of memory is a 32-bit address too.
pub const MOST_PAGES: u32 = 0xffff;
/// Objects start and end at multiples of this.
pub const ALIGNMENT: u32 = 8;
/// Where an array or a string keeps its length, as a `u32`.
pub const LENGTH_OFFSET: u32 = 4;
/// Where an array's items start.
pub const ITEMS_OFFSET: u32 = 8;
/// Where a `str`, `unicode` or `bytearray` keeps its hash, as a `u32` that is 0 until computed.
pub const HASH_OFFSET: u32 = 8;
/// Where the characters of a `str`, `unicode` or `bytearray` start.
pub const CHARS_OFFSET: u32 = 12;

/// Under reference counting: how far before an object of the heap its count lies, as a `u32`.
pub const COUNT_PREFIX: u32 = 8;

/// Under reference counting: what generated code must know to take a free block by itself.
pub mod blocks {
    /// The first block of each size, up to this many bytes.
    pub const FREE_LISTS: u32 = 0x3800;
    pub const LARGEST_SMALL: u32 = 512;
    /// Where a free block has the next of its list.
    pub const NEXT: u32 = 8;

    /// The word after a count may be an *outline*: this bit, the block's size, and from
    /// [`OUTLINE_SHIFT`] on a bit for each word of the object that is a `ref`. A weak reference and
    /// an object with a finalizer have none.
    pub const OUTLINED: u32 = 1;
    pub const OUTLINE_SHIFT: u32 = 8;
    pub const LARGEST_OUTLINED: u32 = super::COUNT_PREFIX + 4 * (32 - OUTLINE_SHIFT);

    pub const fn free_list(size: u32) -> u32 {
        FREE_LISTS + size / 2
    }
}

/// The most that code may take from the nursery after one check.
pub const NURSERY_RESERVE: u32 = 32 << 10;

/// The four bytes that start an object: its layout in 16 bits, then 16 bits of flags. An object in
/// the nursery starts with no flag set.
pub mod header {
    pub const SIZE: u32 = 4;
    pub const FLAGS_OFFSET: u32 = 2;
    /// An old object that is not remembered: a store of a `ref` into it must call the collector.
    pub const NEEDS_BARRIER: u32 = 1;
    /// Compiled code depends on a quasi-immutable field of this object.
    pub const WATCHED: u32 = 2;
    pub const PREBUILT: u32 = 4;
    /// While the collector asks for `jit_constants`: it has found this object of the heap alive.
    pub const MARKED: u32 = 8;
}

/// The run time's variables: each is the address of a `u32`, unless it says otherwise.
pub mod cell {
    /// The nursery is not kept zeroed. Code may allocate while `top + size <= end`.
    pub const NURSERY_TOP: u32 = 0x100;
    pub const NURSERY_END: u32 = 0x104;
    /// The first free byte of the [shadow stack](super::shadow), which grows upward.
    pub const SHADOW_TOP: u32 = 0x108;
    /// A function that finds the top above this raises `StackOverflow`. There is room for
    /// [`SLACK`](super::shadow::SLACK) more bytes.
    pub const SHADOW_LIMIT: u32 = 0x10c;
    /// The exception in flight, or null. It is a root.
    pub const EXCEPTION: u32 = 0x110;
    /// Counts back edges and recursive calls down. At zero, the guest asks for `poll`.
    pub const COUNTDOWN: u32 = 0x114;
    /// Set by `can_enter_jit` and cleared by the merge point that follows.
    pub const LOOP_HEADER: u32 = 0x118;
    /// An object that starts here is not old.
    pub const NURSERY_START: u32 = 0x11c;
    pub const NURSERY_SIZE: u32 = 0x120;

    /// Set by the host before `setup`: the bytes of the engine's stack that the guest may use.
    pub const STACK_BUDGET: u32 = 0x140;
    /// Set by the host before `setup`: collect at every Nth allocation, or 0.
    pub const GC_STRESS: u32 = 0x144;
    /// Set by the host before `setup`: the pages that the memory may grow to.
    pub const MAX_PAGES: u32 = 0x148;
    /// Set by the host before `setup`: not zero if it wants to hear of each collection.
    pub const WATCH_COLLECTIONS: u32 = 0x14c;
    /// Set by the host before `start`, which lowers `SHADOW_LIMIT` by it: the bytes of the shadow
    /// stack that the engine may have no room for.
    pub const STACK_WITHHELD: u32 = 0x150;
    /// In a profiled run: counts instructions down. Once it is negative, the guest asks for `sample`.
    pub const WORK_LEFT: u32 = 0x154;

    /// What one arrival at a loop header or a portal's entry adds to its counter.
    pub const LOOP_INCREMENT: u32 = 0x160;
    pub const ENTRY_INCREMENT: u32 = 0x164;
    /// Not zero while the JIT allocates where no `MemoryError` could be raised. If memory has run
    /// out, the collector then lends from what it keeps back, and sets `IN_DEBT`.
    pub const MUST_ALLOCATE: u32 = 0x168;
    /// Not zero until the next collection. Compiled code that allocates leaves, and none is entered.
    pub const IN_DEBT: u32 = 0x16c;
    /// Counts the arrivals at merge points down, to a turn that the JIT gets though nothing is hot.
    /// While it is negative the interpreter naps: it counts no key, and enters no compiled code.
    pub const ARRIVALS_LEFT: u32 = 0x170;
    /// Set whenever the interpreter enters compiled code.
    pub const HAS_ENTERED: u32 = 0x174;
    /// A `u64`: the instructions of jitcodes that compiled code has stood in for on its way to exits.
    pub const SPARED_STEPS: u32 = 0x178;

    /// Statistics, each a `u64`.
    pub const MINOR_COLLECTIONS: u32 = 0x180;
    pub const MAJOR_COLLECTIONS: u32 = 0x188;
    /// The bytes allocated up to the last minor collection. What lies in the nursery now comes on
    /// top.
    pub const ALLOCATED_BYTES: u32 = 0x190;
    /// Under reference counting: the objects that have been allocated and not freed.
    pub const LIVE_OBJECTS: u32 = 0x198;
    /// Under reference counting: how often the heap was walked to merge its free blocks.
    pub const HEAP_WALKS: u32 = 0x1a0;
    /// How often the collector has compacted the old space.
    pub const COMPACTIONS: u32 = 0x1a8;

    /// Not zero while an object waits for its finalizer. The next word is the run time's own.
    pub const FINALIZERS_DUE: u32 = 0x1d8;

    /// Set by `start` before `setup`: the [type table](super::types), a list that ends in 0 of the
    /// prebuilt objects that can hold a `ref`, and the first address after the image.
    pub const TYPE_TABLE: u32 = 0x1e0;
    pub const PREBUILT_ROOTS: u32 = 0x1e4;
    pub const IMAGE_END: u32 = 0x1e8;
    /// Not zero while finalizers run.
    pub const FINALIZING: u32 = 0x1ec;

    /// The layout of the exception raised last, and the origins that it has passed: how many, and
    /// the first [`TRACEBACK_LIMIT`](super::TRACEBACK_LIMIT) of them.
    pub const TRACEBACK_CLASS: u32 = 0x1f8;
    pub const TRACEBACK_LENGTH: u32 = 0x1fc;
    pub const TRACEBACK: u32 = 0x200;

    /// Where a check that fails leaves its details, in [`DETAIL_SLOTS`](super::DETAIL_SLOTS) of
    /// eight bytes. Until then the first is 0 and the second is -1, which is no length.
    pub const DETAILS: u32 = 0x340;

    /// From here to the [free lists](super::blocks), memory is the collector's own.
    pub const COLLECTOR: u32 = 0x400;

    /// A `u64`: what the host wants of a program that has an [interface](super::interface).
    pub const CALLED: u32 = 0x3c00;
    /// The values of a call to or from the host, in [`MAILBOX_SLOTS`](super::MAILBOX_SLOTS) of eight bytes.
    pub const MAILBOX: u32 = 0x3c08;
}

/// The values of [`cell::CALLED`]: run the entry point, forget a handle, or call an export.
pub const CALLED_MAIN: u32 = 0;
pub const CALLED_RELEASE: u32 = 1;
pub const FIRST_EXPORT: u32 = 2;
pub const MAILBOX_SLOTS: u32 = 64;

pub const TRACEBACK_LIMIT: u32 = 64;
pub const DETAIL_SLOTS: u32 = 16;

/// What the collector knows of each layout: offsets into an entry of four `u32`s.
pub mod types {
    pub const ENTRY_SIZE: u32 = 16;
    /// Where the items start, or the size of an object that has none.
    pub const BASE_SIZE: u32 = 0;
    /// The size of an item, or 0 without items.
    pub const ITEM_SIZE: u32 = 4;
    /// The address of a list that ends in 0: the offsets of its `ref` fields. That of a weak
    /// reference is empty, and the offset of its target comes next.
    pub const REF_OFFSETS: u32 = 8;
    /// A sum of the flags below, and of the bits that its fields have in an [outline](super::blocks).
    pub const TRAITS: u32 = 12;

    pub const REF_FIELDS: u32 = 1;
    pub const REF_ITEMS: u32 = 2;
    pub const WEAK: u32 = 4;
    pub const FINALIZED: u32 = 8;
}

/// The shadow stack holds the roots, in 32-bit words that the collector reads from the top down.
/// An even word is null or an object. An odd word is a marker that hides words below it.
///
/// It also measures recursion: a frame of the engine's stack must take at least one byte of the
/// shadow stack for every [`STACK_RATIO`](shadow::STACK_RATIO) of its own, so one test serves both.
pub mod shadow {
    pub const STACK_RATIO: u32 = 4;
    pub const SLACK: u32 = 256 << 10;

    /// Hides the next `words` words.
    pub const fn skip(words: u32) -> u32 {
        words << 2 | 1
    }

    /// A marker that hides each of the next 30 words whose bit is set, the nearest first.
    pub const fn mask(hidden: u32) -> u32 {
        hidden << 2 | 3
    }

    /// A word that says which of the JIT's modules a frame is of. It lies below every object, so
    /// the collector passes over it. Modules whose numbers are far apart may share one.
    pub const fn token(module: u32) -> u32 {
        2 + 2 * (module % (super::IMAGE / 2 - 1))
    }

    pub const fn is_token(word: u32) -> bool {
        word != 0 && word < super::IMAGE
    }

    /// Takes the words from the top down, and gives those that are no markers and not hidden.
    pub fn visible(mut words: impl Iterator<Item = u32>) -> Vec<u32> {
        let (mut visible, mut hidden) = (Vec::new(), 0);
        while let Some(word) = words.next() {
            match (hidden & 1, word & 3) {
                (1, _) => hidden >>= 1,
                (_, 3) => hidden = word >> 2,
                (_, 1) => words.by_ref().take((word >> 2) as usize).for_each(drop),
                _ => {
                    hidden >>= 1;
                    visible.push(word);
                }
            }
        }
        visible
    }
}

/// Carries values into and out of compiled traces, and arguments from the JIT to the program, in
/// slots of eight bytes. The collector does not see it.
pub const TRANSFER: u32 = 0x4000;
pub const TRANSFER_SLOTS: u32 = 0x1800;

/// Buckets of 16 bytes, found by the hash of a green key: a counter, a chain of cells, and the tag
/// of the key that owns the counter.
pub const GREEN_TABLE: u32 = 0x1_0000;
pub const GREEN_TABLE_BITS: u32 = 13;

pub const IMAGE: u32 = 0x3_0000;

/// The names by which modules are linked.
pub mod link {
    /// The module that everything is imported from. The program imports only [`HOST`]; a trace
    /// imports exports of the program.
    pub const MODULE: &str = "kindling";
    /// `(service: i32, i64, i64, i64, i64) -> i64`. The program exports it again.
    pub const HOST: &str = "host";
    pub const MEMORY: &str = "memory";
    pub const TABLE: &str = "table";
    /// The program's `() -> i64` that sets up the heap, once. It may leave a `MemoryError`.
    pub const START: &str = "start";
    /// The program's `(handle: i64) -> i64` that calls one of its functions. It may leave an exception.
    pub const INVOKE: &str = "invoke";
    /// The handle of the entry point. The other handles are the JIT's.
    pub const MAIN_HANDLE: u64 = 0;
    /// A trace module's `() -> i64`.
    pub const ENTRY: &str = "entry";
    /// A module's name is this and its number: 0 for the program, and from 1 for those of the JIT.
    pub const NAME_PREFIX: &str = "guest";

    /// A module's number, and the offset of an instruction from the module's start.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct CodePlace {
        pub module: u32,
        pub offset: u32,
    }
}

macro_rules! named {
    ($($name:ident)*) => { &[$((stringify!($name), $name)),*] };
}

/// The attributes of the module `_abi`, from which the collector imports.
pub const NAMED: &[(&str, u32)] = {
    use blocks::*;
    use cell::*;
    use header::*;
    use shadow::*;
    use types::*;
    named! {
        LENGTH_OFFSET HASH_OFFSET CHARS_OFFSET FLAGS_OFFSET NEEDS_BARRIER STACK_RATIO SLACK
        NURSERY_TOP NURSERY_END NURSERY_START NURSERY_SIZE SHADOW_TOP SHADOW_LIMIT EXCEPTION
        STACK_BUDGET GC_STRESS MAX_PAGES MINOR_COLLECTIONS MAJOR_COLLECTIONS ALLOCATED_BYTES
        TYPE_TABLE PREBUILT_ROOTS IMAGE_END COLLECTOR WATCH_COLLECTIONS MUST_ALLOCATE IN_DEBT
        ENTRY_SIZE BASE_SIZE ITEM_SIZE REF_OFFSETS TRAITS REF_FIELDS REF_ITEMS WEAK FINALIZED
        COUNT_PREFIX LIVE_OBJECTS HEAP_WALKS FINALIZERS_DUE FINALIZING ITEMS_OFFSET COMPACTIONS
        FREE_LISTS LARGEST_SMALL NEXT OUTLINED OUTLINE_SHIFT LARGEST_OUTLINED
        CALLED CALLED_MAIN CALLED_RELEASE FIRST_EXPORT MAILBOX MAILBOX_SLOTS
    }
};
