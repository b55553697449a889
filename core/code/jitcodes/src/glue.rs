//! What the program's code and the JIT agree on: records in the guest's memory, the hash of a green
//! key, and the functions that lead into and out of traces.

use std::collections::BTreeMap;

use kindling_ir::{DriverId, FuncId, LayoutId, Origin};
use rustc_hash::FxHashMap;

/// Offsets in the JIT's records in the guest's memory.
pub mod record {
    /// An exit: the table slot of its code or 0, how often it was taken, its id, and the instructions
    /// of jitcodes that its piece stands for up to it.
    pub const EXIT_SLOT: u32 = 0;
    pub const EXIT_COUNT: u32 = 4;
    pub const EXIT_ID: u32 = 8;
    pub const EXIT_STEPS: u32 = 12;
    pub const EXIT_SIZE: u32 = 16;
    /// An account: the crossings left until Rust hears of them, its id, and the same countdown for
    /// the calls that could be inlined.
    pub const ACCOUNT_LEFT: u32 = 0;
    pub const ACCOUNT_ID: u32 = 4;
    pub const ACCOUNT_CALLS_LEFT: u32 = 8;
    pub const ACCOUNT_SIZE: u32 = 12;
    /// A bucket of the green-key table.
    pub const BUCKET_COUNT: u32 = 0;
    pub const BUCKET_CELLS: u32 = 4;
    pub const BUCKET_TAG: u32 = 8;
    pub const BUCKET_SIZE: u32 = 16;
    /// A cell in a bucket's chain: the slot of its key's code, how often the key was looked up, and
    /// the key, which is the driver and then the bits of each green.
    pub const CELL_NEXT: u32 = 0;
    pub const CELL_SLOT: u32 = 4;
    pub const CELL_COUNT: u32 = 8;
    pub const CELL_KEY: u32 = 12;
    /// Where the arguments of `invoke` lie: clear of the values of an exit that is being served.
    pub const ARGUMENTS: u32 = kindling_abi::TRANSFER + (kindling_abi::TRANSFER_SLOTS - 256) * 8;
}

/// A counter that reaches this is hot.
pub const HOT: u32 = 1 << 30;
/// The arrivals at merge points between two turns that the JIT gets whether or not anything is hot.
pub const ARRIVALS_PER_TICK: u32 = 1 << 16;

/// Whether `cell::ARRIVALS_LEFT` has run down to zero, or to the end of a nap.
pub fn is_tick(arrivals_left: u32) -> bool {
    arrivals_left.wrapping_sub(1) >= ARRIVALS_PER_TICK
}

pub const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

pub fn hash_seed(driver: DriverId) -> u64 {
    u64::from(driver.as_u32() + 1).wrapping_mul(HASH_FACTOR)
}

/// The address of a key's bucket. Greens hash by address, so a young one will move to another bucket.
pub fn green_bucket(driver: DriverId, greens: &[u64]) -> u32 {
    let mix = |hash: u64, bits: &u64| (hash ^ bits).wrapping_mul(HASH_FACTOR);
    let hash = greens.iter().fold(hash_seed(driver), mix);
    kindling_abi::GREEN_TABLE
        + (hash >> (64 - kindling_abi::GREEN_TABLE_BITS)) as u32 * record::BUCKET_SIZE
}

pub struct Glue {
    /// `(exit, account)`: counts a crossing and goes on at the exit's code, or in Rust.
    pub leave: FuncId,
    /// `()`: asks the host to look at the clock.
    pub poll: FuncId,
    /// The pointer of a function that returns what is in the first slot of the transfer buffer.
    pub finish: u32,
    /// For each driver, the function (and its pointer) that interprets from the merge point whose
    /// values are in the transfer buffer.
    pub resume: BTreeMap<DriverId, (FuncId, u32)>,
    /// The functions that the portals' loops were moved into.
    pub interpreters: Vec<FuncId>,
    /// What `invoke` takes to call a function. A portal, called so, gives its result's bits.
    pub handles: FxHashMap<FuncId, u64>,
    /// An array of `ref`s, for the objects that forcing builds.
    pub holder: LayoutId,
    /// The origins of the requests for `jit_hot` and `jit_exit`, under which a machine may run.
    pub requests: Vec<Origin>,
    /// Whether the program has finalizers.
    pub finalizes: bool,
}
