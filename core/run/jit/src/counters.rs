//! The JIT's side of the counters by which the interpreter finds what is hot.

use std::cell::Cell;

use kindling_abi::{GREEN_TABLE, GREEN_TABLE_BITS, cell};
use kindling_jitcodes::{ARRIVALS_PER_TICK, HOT, record};

use crate::guest::Guest;
use crate::state::JitState;

/// Counters are halved after so many ticks. A key that has a smaller share of the interpreter's
/// arrivals than about one in 8,000 never gets hot.
const TICKS_PER_DECAY: u32 = 64;
/// If a tick takes less, counting is much of what the interpreter does.
const QUICK_TICK_MS: f64 = 2.0;
/// What an arrival at a merge point costs the interpreter awake, and in a nap. They are too short to time.
const LOOKUP_MS: f64 = 6e-6;
const PASSING_MS: f64 = 2.5e-6;
/// The largest part of a nap that is charged, so that every rest comes to an end.
const MOST_OF_A_NAP: f64 = 0.28;
/// The longest nap of an interpreter that has nothing to gain, in ticks.
const LONGEST_NAP: u32 = 15;
/// A JIT that rests looks at its budget about this often, and after no fewer arrivals than these.
const REST_MS: f64 = 1.0;
const SHORTEST_REST: u32 = 1 << 10;

/// The bit of `cell::ARRIVALS_LEFT` that makes it negative.
pub const NAPPING: u32 = 1 << 31;

/// The time between two ticks.
#[derive(Clone, Copy, Default)]
struct Period {
    started_ms: f64,
    arrivals: u32,
    is_awake: bool,
}

/// Decides, at each tick, whether the interpreter counts or naps until the next.
#[derive(Default)]
pub struct Ticker {
    ticks: Cell<u32>,
    period: Cell<Period>,
    /// The ticks in a row in which nothing was hot and no code was entered.
    idle: Cell<u32>,
}

impl Ticker {
    pub fn tick(&self, jit: &JitState, guest: &mut Guest) {
        let Period { started_ms, arrivals, is_awake } = self.period.get();
        let took_ms = jit.system.now_ms() - started_ms;
        let counting_ms = match is_awake {
            true => (f64::from(arrivals) * LOOKUP_MS).min(took_ms),
            false => (f64::from(arrivals) * PASSING_MS).min(took_ms * MOST_OF_A_NAP),
        };
        jit.with_budget(guest, |budget| budget.counting_ms += counting_ms);
        let mut nap = if is_awake { self.after_counting(jit, guest, took_ms) } else { 0 };
        if must_rest(jit, guest) {
            // A browser's clock may not have moved at all.
            let rest = (f64::from(arrivals) * (REST_MS / took_ms).min(4.0)) as u32;
            nap = nap.max(rest.clamp(SHORTEST_REST, LONGEST_NAP * ARRIVALS_PER_TICK));
        }
        guest.set_word(cell::HAS_ENTERED, 0);
        self.begin(jit, guest, nap);
    }

    /// Gives the arrivals that the interpreter should nap for, if counting has long been in vain.
    fn after_counting(&self, jit: &JitState, guest: &mut Guest, took_ms: f64) -> u32 {
        self.ticks.set(self.ticks.get().wrapping_add(1));
        if self.ticks.get().is_multiple_of(TICKS_PER_DECAY) {
            decay(guest);
        }
        let is_idle = guest.word(cell::HAS_ENTERED) == 0 && took_ms < QUICK_TICK_MS;
        let idle = if is_idle && jit.is_timed() { self.idle.get().saturating_add(1) } else { 0 };
        self.idle.set(idle);
        (idle / 2).min(LONGEST_NAP) * ARRIVALS_PER_TICK
    }

    pub fn rest_if_overdrawn(&self, jit: &JitState, guest: &mut Guest) {
        if must_rest(jit, guest) && self.period.get().is_awake {
            self.begin(jit, guest, SHORTEST_REST);
        }
    }

    /// Starts a nap of so many arrivals, or with 0 a period of counting.
    fn begin(&self, jit: &JitState, guest: &mut Guest, nap: u32) {
        let is_awake = nap == 0;
        let arrivals = if is_awake { ARRIVALS_PER_TICK } else { nap };
        self.period.set(Period { started_ms: jit.system.now_ms(), arrivals, is_awake });
        guest.set_word(cell::ARRIVALS_LEFT, if is_awake { arrivals } else { NAPPING | arrivals });
    }

    pub fn note_hot(&self) {
        self.idle.set(0);
    }
}

fn must_rest(jit: &JitState, guest: &mut Guest) -> bool {
    if jit.with_budget(guest, |budget| budget.starts_rest()) {
        jit.count(|stats| stats.rests += 1);
    }
    jit.budget.get().is_resting
}

/// Tells the interpreter what an arrival adds to a counter. With 0 it looks at no merge point.
pub fn set_increments(jit: &JitState, guest: &mut Guest) {
    let (settings, budget) = (jit.settings.get(), jit.budget.get());
    let has_room = jit.depth.has_room_for_machine() && !guest.is_in_debt();
    for (cell, threshold) in [
        (cell::LOOP_INCREMENT, settings.threshold),
        (cell::ENTRY_INCREMENT, settings.function_threshold),
    ] {
        let increment = increment(threshold, budget.reluctance).filter(|_| has_room);
        // The profiler needs arrivals to be noticed, and so small a count decays before it is hot.
        guest.set_word(cell, increment.unwrap_or((has_room && jit.watch().profile).into()));
    }
}

/// What makes a counter hot at the threshold, times two to the power of `reluctance`.
pub fn increment(threshold: i64, reluctance: u32) -> Option<u32> {
    let threshold = u64::try_from(threshold).ok().filter(|&threshold| threshold > 0)?;
    Some(u64::from(HOT >> reluctance).div_ceil(threshold) as u32)
}

fn decay(guest: &mut Guest) {
    let mut buckets = vec![[0; record::BUCKET_SIZE as usize]; 1 << GREEN_TABLE_BITS];
    guest.engine.read(GREEN_TABLE, buckets.as_flattened_mut());
    for bucket in &mut buckets {
        let count = bucket[record::BUCKET_COUNT as usize..].first_chunk_mut().expect("a word");
        *count = (u32::from_le_bytes(*count) / 2).to_le_bytes();
    }
    guest.engine.write(GREEN_TABLE, buckets.as_flattened());
}
